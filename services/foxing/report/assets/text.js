// A page's text with what was found and changed in it, and its differences from the reference.

/** A longer difference keeps its own spaces and lines. */
const LONG_DIFFERENCE = 20;
/** Characters shown on each side of a correction. */
const CONTEXT = 20;

/** For each character, the span that covers it. */
function coverage(spans, length) {
  const covering = new Array(length).fill(null);
  for (const span of spans) covering.fill(span, span.start, span.end);
  return covering;
}

/** Cuts the characters from `start` to `end` wherever their covering span changes. */
function* runs(covering, start, end) {
  for (let from = start, to = start + 1; from < end; to += 1) {
    if (to === end || covering[to] !== covering[from]) {
      yield { span: covering[from], from, to };
      from = to;
    }
  }
}

function entityMark(entity, content) {
  const title = entity.link && entryName(entity.link);
  return html("mark", { class: typeClass(entity), "data-type": entity.type, title }, content);
}

const argumentMark = ({ type, role }, content) =>
  html("span", { class: "in-event", "data-note": `${type}: ${role}` }, content);

const correctionMark = ({ original }, content) =>
  html("span", { class: "corrected", "data-note": `Read as “${visible(original)}”` }, content);

/** What was only taken out is marked on a character beside it. */
function withPlace(change, length) {
  const start = Math.min(change.start, length - 1);
  return { ...change, start, end: Math.max(change.end, start + 1) };
}

function markedText(page) {
  const { characters } = page;
  const parts = coverage([...page.lines, ...page.words], characters.length);
  const part = ({ span, from, to }) => {
    const text = characters.slice(from, to).join("");
    if (!span || !text.trim()) return text;
    const attributes = {
      class: isDoubtful(span) && "doubtful",
      title: span.confidence !== null && `Confidence ${percent(span.confidence, 0)}`,
      "data-start": span.start,
      onpointerenter: () => pointAt(span.box),
      onpointerleave: () => pointAt(null),
    };
    return html("span", attributes, text);
  };
  const stated = statedArguments(page);
  const layers = [
    [page.entities, entityMark],
    [stated, argumentMark],
    [page.corrections.map((change) => withPlace(change, characters.length)), correctionMark],
  ].map(([spans, mark]) => ({ covering: coverage(spans, characters.length), mark }));
  // Each layer's marks lie inside those of the layer before it.
  const marks = ([layer, ...inner], start, end) =>
    layer
      ? [...runs(layer.covering, start, end)].map(({ span, from, to }) =>
          span ? layer.mark(span, marks(inner, from, to)) : marks(inner, from, to),
        )
      : [...runs(parts, start, end)].map(part);
  const marked = marks(layers, 0, characters.length);
  const legend = [
    page.words.some(isDoubtful) &&
      `Dotted words have a confidence below ${percent(DOUBTFUL_BELOW, 0)}.`,
    stated.length && "Framed words are part of an event.",
    page.corrections.length && "A green line marks a correction.",
  ].filter(Boolean);
  return [
    characters.length === 0 && html("p", { class: "note" }, "This page has no text."),
    html("div", { id: "text", class: "prose", lang: page.language }, marked),
    legend.length && html("p", { class: "note" }, legend.join(" ")),
  ];
}

/** Joins differences that only a letter or two keep apart, which are hard to read one by one. */
function legible(pieces) {
  const isEdit = (piece) => Array.isArray(piece) && piece[0] === "different";
  const joined = [];
  for (const piece of pieces) {
    const [earlier, between] = joined.slice(-2);
    if (
      isEdit(piece) &&
      isEdit(earlier) &&
      typeof between === "string" &&
      /^\S{1,2}$/u.test(between)
    ) {
      joined.splice(-2, 2, [
        piece[0],
        earlier[1] + between + piece[1],
        earlier[2] + between + piece[2],
      ]);
    } else {
      joined.push(piece);
    }
  }
  return joined;
}

function differences(page) {
  const side = (tag, text) =>
    text && html(tag, {}, text.length > LONG_DIFFERENCE ? text : visible(text));
  const segment = (piece) => {
    if (typeof piece === "string") return piece;
    const [kind, reference, output] = piece;
    if (kind === "unaligned") {
      return html(
        reference ? "del" : "ins",
        { class: kind, title: "Not aligned, so not counted" },
        reference + output,
      );
    }
    return [
      side("del", reference),
      side("ins", output),
      reference.length <= LONG_DIFFERENCE && reference.includes("\n") && html("br"),
    ];
  };
  return [
    html(
      "div",
      { id: "differences", class: "prose", lang: page.language },
      legible(page.differences).map(segment),
    ),
    html(
      "p",
      { class: "note" },
      html("del", {}, "In the reference"),
      " only; ",
      html("ins", {}, "in the output"),
      " only.",
    ),
  ];
}

function entityTable(page) {
  const linked = page.entities.some((entity) => entity.link);
  const row = (entity) => [
    html("mark", { class: typeClass(entity) }, entity.text),
    entity.type,
    percent(entity.confidence, 0),
    ...(linked ? [entry(entity.link), percent(entity.link?.confidence ?? null, 0)] : []),
  ];
  const headings = ["Mention", "Type", "Confidence", ...(linked ? ["Entry", "Its confidence"] : [])];
  return table(headings, page.entities.map(row));
}

function correctionTable({ corrections, characters }) {
  const around = (from, to) => characters.slice(Math.max(from, 0), to).join("");
  const row = ({ start, end, original, corrected, confidence }) => [
    [
      around(start - CONTEXT, start),
      html("del", {}, visible(original)),
      html("ins", {}, visible(corrected)),
      around(end, end + CONTEXT),
    ],
    percent(confidence, 0),
  ];
  return table(["Change", "Confidence"], corrections.map(row));
}
