// The plots. They are plain elements, so that a screen reader and the keyboard can use them.

const ERROR_EDGES = [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, Infinity];
const CONFIDENCE_EDGES = [0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, Infinity];
const MOST_BARS = 8;

const plot = (id, title, note, body) =>
  html(
    "section",
    { id, class: "card" },
    html("h2", {}, title),
    html("p", { class: "note" }, note),
    body,
  );

function rangeLabel(low, high) {
  const edge = (share) => String(Number((100 * share).toFixed(1)));
  if (high === Infinity) return `${edge(low)}+`;
  return low === 0 ? `<${edge(high)}` : `${edge(low)}–${edge(high)}`;
}

/** How many pages fall in each range of the best measure at hand. */
function distributionPlot(rows, onChoose) {
  const [field, name, edges] =
    [
      ["cer", "Character error rate", ERROR_EDGES],
      ["estimated_cer", "Estimated error rate", ERROR_EDGES],
      ["confidence", "Confidence", CONFIDENCE_EDGES],
    ].find(([candidate]) => rows.some((row) => row[candidate] !== null)) ?? [];
  if (!field) return null;
  const ranges = edges.slice(1).map((high, index) => {
    const low = edges[index];
    const holds = (row) => row[field] !== null && low <= row[field] && row[field] < high;
    const short = rangeLabel(low, high);
    return { holds, short, label: `${name} ${short}%`, pages: rows.filter(holds).length };
  });
  const most = Math.max(...ranges.map((range) => range.pages));
  const columns = ranges.map((range) =>
    html(
      "button",
      {
        type: "button",
        "aria-label": `${range.label}: ${counted(range.pages, "page")}`,
        title: "List these pages",
        disabled: range.pages === 0,
        onclick: () => onChoose(range),
      },
      html("span", {}, count(range.pages)),
      html("span", { class: "column", style: { height: `${(75 * range.pages) / most}%` } }),
      html("span", { class: "tick" }, range.short),
    ),
  );
  const note = "Pages in each range, in per cent.";
  return plot("distribution", name, note, html("div", { class: "histogram" }, columns));
}

function bars(entries) {
  const shown = entries.slice(0, MOST_BARS);
  const most = Math.max(...shown.map((entry) => entry.size));
  const bar = ({ label, size, value }) =>
    html(
      "li",
      {},
      html("span", {}, label),
      html("span", {}, html("span", { class: "bar", style: { width: `${(100 * size) / most}%` } })),
      html("span", {}, value ?? count(size)),
    );
  return html("ol", { class: "bars" }, shown.map(bar));
}

function confusionPlot(confusions) {
  if (!confusions.length) return null;
  const glyph = (text) => (text ? html("code", {}, visible(text)) : html("i", {}, "none"));
  const entries = confusions.map((confusion) => ({
    label: [glyph(confusion.reference), " → ", glyph(confusion.output)],
    size: confusion.count,
  }));
  return plot(
    "confusions",
    "Commonest confusions",
    "What was printed → what was read.",
    bars(entries),
  );
}

function classPlot(classes) {
  const entries = classes
    .filter(({ errors }) => errors)
    .map(({ name, errors, occurrences }) => ({
      label: capitalised(name),
      size: errors,
      value: [count(errors), html("small", {}, percent(errors / occurrences))],
    }));
  if (!entries.length) return null;
  return plot(
    "classes",
    "Errors by class",
    "Misread or lost, and their share.",
    bars(entries),
  );
}

function entityPlot(entities) {
  const entries = Object.entries(entities)
    .map(([type, size]) => ({ label: type, size }))
    .sort((one, other) => other.size - one.size);
  if (!entries.length) return null;
  return plot("entity-types", "Entities", "Mentions of each type.", bars(entries));
}
