// Makes elements and formats figures. Strings become text nodes, so no user's text is ever markup.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const UNKNOWN = "–";
const count = (number) => (number === null ? UNKNOWN : number.toLocaleString("en"));
const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const percent = (share, digits = 1) =>
  share === null ? UNKNOWN : `${(100 * share).toFixed(digits)}%`;
const percentRange = ([low, high]) => `${percent(low)} to ${percent(high)}`;
const total = (counts) => Object.values(counts).reduce((sum, each) => sum + each, 0);
const folded = (text) => text.normalize().toLowerCase();
const capitalised = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** Makes white space visible. */
const visible = (text) => text.replaceAll(" ", "␣").replaceAll("\n", "↵");

const figure = (label, value, note) =>
  html("div", {}, html("dt", {}, label), html("dd", {}, value), note && html("dd", {}, note));

function entryName({ id, label }) {
  if (id === "NIL") return "Not in the knowledge base";
  return label ? `${label} (${id})` : id;
}

/** A knowledge base's entry. Only a web address becomes a link. */
function entry(link) {
  if (!link) return null;
  const text = entryName(link);
  const away = { href: link.uri, target: "_blank", rel: "noreferrer" };
  return /^https?:\/\//i.test(link.uri ?? "") ? html("a", away, text) : text;
}

function table(headings, rows) {
  const row = ([first, ...others]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, first),
      others.map((cell) => html("td", {}, cell)),
    );
  const head = html(
    "tr",
    {},
    headings.map((text) => html("th", { scope: "col" }, text)),
  );
  return html(
    "div",
    { class: "scrolls" },
    html("table", {}, html("thead", {}, head), html("tbody", {}, rows.map(row))),
  );
}
