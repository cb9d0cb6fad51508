// A page's text with its entities, and its differences from the reference.

/** A longer difference keeps its own spaces and lines. */
const LONG_DIFFERENCE = 20;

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
  const pieces = [...runs(coverage(page.entities, characters.length), 0, characters.length)];
  const marked = pieces.map(({ span: entity, from, to }) => {
    const content = [...runs(parts, from, to)].map(part);
    return entity
      ? html("mark", { class: typeClass(entity), "data-type": entity.type }, content)
      : content;
  });
  return [
    characters.length === 0 && html("p", { class: "note" }, "This page has no text."),
    html("div", { id: "text", class: "prose", lang: page.language }, marked),
    page.words.some(isDoubtful) &&
      html(
        "p",
        { class: "note" },
        `Dotted words have a confidence below ${percent(DOUBTFUL_BELOW, 0)}.`,
      ),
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
  const row = (entity) => [
    html("mark", { class: typeClass(entity) }, entity.text),
    entity.type,
    percent(entity.confidence, 0),
  ];
  return table(["Mention", "Type", "Confidence"], page.entities.map(row));
}
