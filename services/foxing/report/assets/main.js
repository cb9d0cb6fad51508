// Reads the run's data, and shows the overview or the page that the address names.

function readRows(fields) {
  const blocks = [...document.querySelectorAll("script.rows")];
  const rows = blocks.flatMap((block) => JSON.parse(block.textContent));
  return rows.map((values) =>
    Object.fromEntries(fields.map((field, index) => [field, values[index] ?? null])),
  );
}

function turnPages(event) {
  const elsewhere = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (elsewhere || byId("page").hidden) return;
  // In a pane the arrows scroll.
  const arrows = event.target.closest(".pane") ? {} : { ArrowLeft: "previous", ArrowRight: "next" };
  if (event.key === "Escape") location.hash = "";
  else if (event.key in arrows) byId(arrows[event.key]).click();
}

document.addEventListener("DOMContentLoaded", () => {
  const { title, summary, fields, names, events } = JSON.parse(byId("run").textContent);
  const rows = readRows(fields);
  const rowsByLink = new Map(rows.map((row) => [pageLink(row), row]));
  const list = new PageList(rows);
  let opened = null;
  const route = () => {
    const row = rowsByLink.get(location.hash);
    document.title = `${row?.name ?? title} · Foxing`;
    if (row) {
      showPage(row, list.chosen);
    } else {
      byId("page").hidden = true;
      byId("overview").hidden = false;
      list.returnTo(opened);
    }
    opened = row;
  };
  byId("run-title").textContent = title;
  showOverview(summary, rows, list);
  const rowsByName = new Map(rows.map((row) => [row.name, row]));
  showNames(names, rowsByName);
  showEvents(events, summary, rowsByName);
  addEventListener("hashchange", route);
  addEventListener("keydown", turnPages);
  route();
});
