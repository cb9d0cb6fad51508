// One page: its figures, its scan, and its text in several views.

let chosenView = "Text";

/** Called by a page's script as it loads. */
function foxingPage(page) {
  document.currentScript.page = page;
}

/** Null if the page's file is missing. */
function loadPage({ key }) {
  const embedded = byId(`data-${key}`);
  if (embedded) return Promise.resolve(JSON.parse(embedded.textContent));
  return new Promise((resolve) => {
    const finish = ({ target }) => {
      target.remove();
      resolve(target.page ?? null);
    };
    const src = `report/${key.slice(0, 2)}/${key}.js`;
    document.head.append(html("script", { src, onload: finish, onerror: finish }));
  });
}

function unpacked(page) {
  const span = ([start, end, confidence, box]) => ({ start, end, confidence, box });
  // Spans count code points, where JavaScript's strings count UTF-16 units.
  return {
    ...page,
    characters: [...page.text],
    lines: page.lines.map(span),
    words: page.words.map(span),
  };
}

function textPanel(page) {
  const views = {
    Text: markedText,
    Differences: page.differences && differences,
    Entities: page.entities.length && entityTable,
    Events: page.events.length && eventTable,
    Corrections: page.corrections.length && correctionTable,
    Details: page.provenance.length && (({ provenance }) => provenanceTable(provenance)),
  };
  const names = Object.keys(views).filter((name) => views[name]);
  const pane = html("div", { class: "pane", tabindex: 0 });
  const open = (name) => {
    buttons.forEach((button, index) => (button.ariaPressed = names[index] === name));
    show(pane, views[name](page));
  };
  const buttons = names.map((name) =>
    html("button", { type: "button", onclick: () => open((chosenView = name)) }, name),
  );
  open(names.includes(chosenView) ? chosenView : names[0]);
  const switcher = html(
    "div",
    { class: "toolbar views", role: "group", "aria-label": "View" },
    buttons,
  );
  return html("section", { id: "reading", class: "card" }, switcher, pane);
}

/** Find the text of a box that the reader has clicked on the scan. */
function revealText({ target }) {
  if (!target.dataset.start) return;
  const text = byId("reading").querySelector(`[data-start="${Number(target.dataset.start)}"]`);
  text?.scrollIntoView({ block: "nearest" });
  text?.animate({ backgroundColor: ["gold", "transparent"] }, 1500);
}

function pageFigures(row) {
  const known = COLUMNS.filter(({ field }) => field !== "name" && row[field] !== null);
  return html(
    "dl",
    { class: "figures small" },
    known.map(({ title, cell }) => figure(title, cell(row))),
  );
}

function estimateNotices({ note, reread, other }) {
  const outcomes = {
    replaced: `The scan was read again, which replaced OCR with an estimated CER of ${percent(other)}.`,
    kept_existing: `The scan was read again, at an estimated CER of ${percent(other)}. The existing OCR was kept.`,
  };
  return [note && `About the estimated CER: ${note}`, outcomes[reread]].filter(Boolean);
}

function pageBody(row, page) {
  const notice = (text) => html("p", { class: "notice" }, text);
  if (row.status === "failed") return notice(row.error);
  if (!page)
    return notice("This page's data is missing. Keep the folder named report beside this file.");
  const scan = scanPanel(page);
  scan?.addEventListener("click", revealText);
  return [
    row.status === "unread" && notice("The page has ink on it, but no text came back."),
    page.flags.includes("no_reference") &&
      notice("The page has no reference, so it is not scored."),
    estimateNotices(page.estimate).map(notice),
    page.warnings.map(notice),
    html("div", { class: "panels" }, scan, textPanel(page)),
  ];
}

async function showPage(row, neighbours) {
  const page = row.status === "failed" ? null : await loadPage(row);
  if (location.hash !== pageLink(row)) return;
  const index = neighbours.indexOf(row);
  for (const [id, neighbour] of [
    ["previous", neighbours[index - 1]],
    ["next", neighbours[index + 1]],
  ]) {
    byId(id).removeAttribute("href");
    if (neighbour) byId(id).href = pageLink(neighbour);
  }
  byId("page-name").textContent = row.name;
  show(byId("page-body"), pageFigures(row), pageBody(row, page && unpacked(page)));
  byId("overview").hidden = true;
  byId("page").hidden = false;
  byId("page-name").focus();
}
