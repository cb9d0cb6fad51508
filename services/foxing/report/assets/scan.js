// A page's scan, with its boxes drawn over it.

const DOUBTFUL_BELOW = 0.8;
const LAYERS = ["regions", "lines", "words", "entities", "events"];
const KNOWN_TYPES = ["PER", "LOC", "ORG"];

/** The reader's choices, which hold from page to page. */
const shownLayers = new Set(["lines", "entities", "events"]);

const isDoubtful = (span) => span.confidence !== null && span.confidence < DOUBTFUL_BELOW;
const typeClass = ({ type }) => (KNOWN_TYPES.includes(type) ? type.toLowerCase() : "other");

function shapeOf([x, y, right, bottom]) {
  return { x, y, width: Math.max(right - x, 0), height: Math.max(bottom - y, 0) };
}

function rectangle(box, kind, title, start = null) {
  return (
    box &&
    svg("rect", { ...shapeOf(box), class: kind, "data-start": start }, svg("title", {}, title))
  );
}

function layerShapes(page) {
  const span = (part) => {
    const sureness = part.confidence === null ? "" : ` (${percent(part.confidence, 0)})`;
    const title = page.characters.slice(part.start, part.end).join("") + sureness;
    return rectangle(part.box, isDoubtful(part) && "doubtful", title, part.start);
  };
  const placed = (part, kind, title) =>
    part.boxes
      .filter((box) => box.page === 0)
      .map(({ left, top, right, bottom }) =>
        rectangle([left, top, right, bottom], kind, title, part.start),
      );
  return {
    regions: page.regions.map((box, index) => rectangle(box, null, `Region ${index + 1}`)),
    lines: page.lines.map(span),
    words: page.words.map(span),
    entities: page.entities.flatMap((entity) =>
      placed(entity, typeClass(entity), `${entity.type}: ${entity.text}`),
    ),
    events: statedArguments(page).flatMap((part) =>
      placed(part, null, `${part.type}, ${part.role}: ${part.text}`),
    ),
  };
}

/** Null if there is neither a scan nor a box to draw. */
function scanPanel(page) {
  const shapes = layerShapes(page);
  const present = LAYERS.filter((name) => shapes[name].some(Boolean));
  if (!page.size || !(page.preview || present.length)) return null;
  const [width, height] = page.size;
  const layers = Object.fromEntries(
    present.map((name) => [name, svg("g", { class: name }, shapes[name])]),
  );
  const toggle = (name) => {
    const apply = (on) => {
      shownLayers[on ? "add" : "delete"](name);
      layers[name].classList.toggle("off", !on);
    };
    apply(shownLayers.has(name));
    const onchange = (event) => apply(event.target.checked);
    const input = html("input", { type: "checkbox", checked: shownLayers.has(name), onchange });
    return html("label", {}, input, capitalised(name));
  };
  const image =
    page.preview &&
    svg("image", {
      href: `data:image/jpeg;base64,${page.preview}`,
      width,
      height,
      preserveAspectRatio: "none",
    });
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The page with its boxes" },
    image,
    Object.values(layers),
    svg("rect", { id: "pointer" }),
  );
  const zoom = html("input", {
    type: "checkbox",
    onchange: () => drawing.classList.toggle("zoomed"),
  });
  const title = html("h2", {}, page.preview ? "Scan" : "Layout");
  return html(
    "section",
    { id: "scan", class: "card" },
    html("div", { class: "toolbar" }, title, present.map(toggle), html("label", {}, zoom, "Zoom")),
    html("div", { class: "pane", tabindex: 0 }, drawing),
  );
}

/** Outline one box on the scan and scroll to it, or outline none. */
function pointAt(box) {
  const pointer = byId("pointer");
  if (!pointer) return;
  fill(pointer, shapeOf(box ?? [0, 0, 0, 0]), []);
  if (!box) return;
  // Only the scan's pane may move. If the window did, the word would slip from under the mouse.
  const pane = pointer.closest(".pane");
  const [inner, outer] = [pointer, pane].map((element) => element.getBoundingClientRect());
  const beyond = (low, high) =>
    Math.min(inner[low] - outer[low] - 40, 0) || Math.max(inner[high] - outer[high] + 40, 0);
  pane.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}
