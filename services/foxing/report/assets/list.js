// The work list: the pages, worst first. Only a screenful is ever in the document, however long the run.

const ROWS_SHOWN = 100;
const STATUSES = { failed: "Failed", unread: "Unread", done: "Done", blank: "Blank" };
const STATUS_ORDER = Object.keys(STATUSES);
const byName = new Intl.Collator("en", { numeric: true }).compare;

const pageLink = (row) => `#${row.key}`;
const statusBadge = (row) => html("span", { class: `badge ${row.status}` }, STATUSES[row.status]);

/** Without references, what reading again would repair counts before the rate of errors. */
const goesByGain = (rows) =>
  rows.some((row) => row.gain) && rows.every((row) => row.character_edits === null);

function orderNote(rows) {
  const has = (field) => rows.some((row) => row[field] !== null);
  const [, measure] = [
    [goesByGain(rows), "by how many characters reading the scan again would repair"],
    [has("cer"), "by their errors against the reference"],
    [has("estimated_cer"), "by their estimated errors"],
    [has("confidence"), "by the engine's confidence"],
    [true, "by name"],
  ].find(([applies]) => applies);
  return `Failed and unread pages come first, then the others ${measure}.`;
}

/** Failed, then unread; then by gain, errors, estimated errors or confidence; blank pages last. */
function badness(row, byGain) {
  const status = row.status === "blank" && row.character_edits ? "done" : row.status;
  // Text where the reference has none has errors, but no rate.
  const errors = row.cer ?? (row.character_edits ? Number.MAX_VALUE : (row.estimated_cer ?? -1));
  return [-STATUS_ORDER.indexOf(status), byGain ? (row.gain ?? 0) : 0, errors, -(row.confidence ?? 1)];
}

function worstFirst(rows) {
  const byGain = goesByGain(rows);
  return rows
    .map((row) => ({ row, by: badness(row, byGain) }))
    .sort((one, other) => other.by.map((value, at) => value - one.by[at]).find(Boolean) ?? 0)
    .map(({ row }, rank) => Object.assign(row, { rank }));
}

const COLUMNS = [
  {
    field: "name",
    title: "Page",
    ascending: true,
    cell: (row) => [
      html("a", { href: pageLink(row) }, row.name),
      row.error && html("span", { class: "cause" }, row.error),
    ],
  },
  { field: "rank", title: "Status", ascending: true, cell: statusBadge },
  { field: "cer", title: "CER", cell: (row) => percent(row.cer, 2) },
  { field: "wer", title: "WER", cell: (row) => percent(row.wer) },
  {
    field: "estimated_cer",
    title: "Estimated CER",
    cell: (row) => [
      percent(row.estimated_cer),
      row.interval &&
        html("span", { class: "interval", title: "90% interval" }, percentRange(row.interval)),
    ],
  },
  { field: "gain", title: "Repairable", cell: (row) => count(row.gain) },
  {
    field: "confidence",
    title: "Confidence",
    ascending: true,
    cell: (row) => percent(row.confidence),
  },
  { field: "words", title: "Words", cell: (row) => count(row.words) },
  { field: "entities", title: "Entities", cell: (row) => count(row.entities) },
  { field: "events", title: "Events", cell: (row) => count(row.events) },
  { field: "corrections", title: "Corrections", cell: (row) => count(row.corrections) },
  { field: "date", title: "Published", ascending: true, cell: (row) => row.date ?? UNKNOWN },
];

/** As the CSV files of a run: a spreadsheet opens it as it is, and no text becomes a formula. */
function saveList(rows) {
  const fields = ["name", "status", "error", ...COLUMNS.slice(2).map(({ field }) => field)];
  const cell = (value) =>
    typeof value === "string"
      ? `"${value.replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`
      : (value ?? "");
  const lines = [fields, ...rows.map((row) => fields.map((field) => row[field]))];
  const text = lines.map((line) => `${line.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...text], { type: "text/csv" }));
  html("a", { href, download: "work-list.csv" }).click();
}

class PageList {
  #rows;
  #columns;
  #order = { field: "rank", ascending: true };
  #range = null;
  #first = 0;
  /** The rows that pass the filters, in the chosen order. */
  chosen = [];

  constructor(rows) {
    this.#rows = worstFirst(rows);
    this.#columns = COLUMNS.filter(({ field }) => rows.some((row) => row[field] !== null));
    const options = Object.entries(STATUSES).map(([value, title]) => {
      const pages = rows.filter((row) => row.status === value).length;
      return pages && html("option", { value }, `${title} (${count(pages)})`);
    });
    show(byId("status"), html("option", { value: "" }, "Any"), options);
    show(
      byId("list").tHead,
      html(
        "tr",
        {},
        this.#columns.map((column) => this.#heading(column)),
      ),
    );
    byId("list-note").textContent = orderNote(rows);
    byId("save-list").addEventListener("click", () => saveList(this.chosen));
    byId("find").addEventListener("input", () => this.#choose());
    byId("status").addEventListener("change", () => this.#choose());
    byId("clear-range").addEventListener("click", () => this.limitTo(null));
    byId("earlier").addEventListener("click", () => this.#draw(this.#first - ROWS_SHOWN));
    byId("later").addEventListener("click", () => this.#draw(this.#first + ROWS_SHOWN));
    this.#choose();
  }

  limitTo(range) {
    this.#range = range;
    Object.assign(byId("clear-range"), { hidden: !range, textContent: `${range?.label} ×` });
    this.#choose();
    byId(range ? "clear-range" : "find").focus();
  }

  /** Bring a row into view, as the reader comes back from its page. */
  returnTo(row) {
    const index = this.chosen.indexOf(row);
    if (index < 0) return;
    this.#draw(index - (index % ROWS_SHOWN));
    byId("list").tBodies[0].rows[index % ROWS_SHOWN].querySelector("a").focus();
  }

  #heading({ field, title, ascending = false }) {
    const sort = () => {
      const again = this.#order.field === field;
      this.#order = { field, ascending: again ? !this.#order.ascending : ascending };
      this.#choose();
    };
    return html("th", { scope: "col" }, html("button", { type: "button", onclick: sort }, title));
  }

  #choose() {
    const sought = folded(byId("find").value.trim());
    const status = byId("status").value;
    const { field, ascending } = this.#order;
    const compare = ["name", "date"].includes(field) ? byName : (one, other) => one - other;
    this.chosen = this.#rows
      .filter((row) => !status || row.status === status)
      .filter((row) => !this.#range || this.#range.holds(row))
      .filter((row) => folded([row.name, row.error, row.date].join("\n")).includes(sought))
      .sort(({ [field]: one }, { [field]: other }) => {
        if (one === null || other === null) return (one === null) - (other === null);
        return ascending ? compare(one, other) : compare(other, one);
      });
    byId("list")
      .querySelectorAll("thead th")
      .forEach((heading, index) => {
        const direction = ascending ? "ascending" : "descending";
        heading.ariaSort = this.#columns[index].field === field ? direction : null;
      });
    this.#draw(0);
  }

  #draw(first) {
    this.#first = first;
    const rows = this.chosen.slice(first, first + ROWS_SHOWN);
    const cells = (row) => this.#columns.map(({ cell }) => html("td", {}, cell(row)));
    show(
      byId("list").tBodies[0],
      rows.map((row) => html("tr", {}, cells(row))),
    );
    byId("shown").value = rows.length
      ? `${count(first + 1)}–${count(first + rows.length)} of ${count(this.chosen.length)}`
      : "No page matches.";
    byId("earlier").disabled = first === 0;
    byId("later").disabled = first + ROWS_SHOWN >= this.chosen.length;
    byId("earlier").hidden = byId("later").hidden = this.chosen.length <= ROWS_SHOWN;
  }
}
