// The run as a whole: its totals, its engines side by side, and what made it.

const MEASURES = [
  { field: "cer", title: "CER", scale: 100, unit: "%", lowerIsBetter: true },
  {
    field: "entity_survival",
    title: "Entity survival",
    scale: 100,
    unit: "%",
    lowerIsBetter: false,
  },
  { field: "cpu_seconds", title: "CPU time a page", scale: 1, unit: " s", lowerIsBetter: true },
];

function headline({ items, done, failed }) {
  if (!items) return "No pages yet";
  return `${counted(done, "page")} done${failed ? `, ${count(failed)} failed` : ""}`;
}

function estimateNote({ estimated, done, estimated_cer_interval: interval }) {
  const pages = estimated < done && `on ${counted(estimated, "page")}`;
  return [interval && percentRange(interval), pages].filter(Boolean).join(", ");
}

function totals(summary) {
  const { flags, scored, cer_interval: interval } = summary;
  const anchored = summary.method === "anchored";
  const label = (name) => (anchored ? `${name}, anchored` : name);
  const [mentions, events] = [total(summary.entities), total(summary.events)];
  const types = (counts) => counted(Object.keys(counts).length, "type");
  const { replaced = 0, kept_existing: kept = 0 } = summary.reread;
  const errors = scored && [
    figure(
      label("Character errors"),
      percent(summary.cer, 2),
      interval
        ? `95% interval ${percentRange(interval)}`
        : `${count(summary.character_edits)} in ${count(summary.reference_characters)}`,
    ),
    figure(
      label("Word errors"),
      percent(summary.wer),
      `Bag of words ${percent(summary.bag_of_words_error)}`,
    ),
    anchored &&
      figure(
        "Characters left out",
        count(summary.unaligned_reference),
        `Of the reference; ${count(summary.unaligned_output)} of the output`,
      ),
    figure("Pages scored", count(scored), `Profile: ${summary.profile}`),
  ];
  return [
    errors,
    summary.estimated_cer !== null &&
      figure("Estimated CER", percent(summary.estimated_cer), estimateNote(summary)),
    summary.confidence !== null &&
      figure("Confidence", percent(summary.confidence), "The engine's own"),
    figure("Words", count(summary.words), counted(summary.characters, "character")),
    mentions &&
      figure(
        "Entities",
        count(mentions),
        summary.linked + summary.nil ? `${count(summary.linked)} linked` : types(summary.entities),
      ),
    events && figure("Events", count(events), types(summary.events)),
    summary.corrections &&
      figure("Corrections", count(summary.corrections), "The originals are kept"),
    replaced + kept &&
      figure("Pages read again", count(replaced + kept), `${count(replaced)} came out better`),
    (flags.unread || flags.blank) &&
      figure("Unread pages", count(flags.unread ?? 0), `And ${count(flags.blank ?? 0)} blank`),
  ];
}

function measureCell(measured, { scale, unit, lowerIsBetter }) {
  if (!measured) return UNKNOWN;
  const { value, difference, interval } = measured;
  const text = (value * scale).toFixed(2) + unit;
  if (difference === null) return text;
  const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number * scale).toFixed(2);
  const clear = interval && (interval[0] > 0 || interval[1] < 0);
  const verdict = !clear ? "" : difference < 0 === lowerIsBetter ? "better" : "worse";
  const range = interval ? ` (${signed(interval[0])} to ${signed(interval[1])})` : "";
  return [
    text,
    html("span", { class: `interval ${verdict}` }, `${signed(difference)}${range} ${verdict}`),
  ];
}

const otherReport = ({ folder }) =>
  `${folder.split("/").map(encodeURIComponent).join("/")}/report.html`;

/** The pages on which an engine differs most from the first. */
function furthestApart(result, first, rows) {
  if (!result.furthest_apart.length) return null;
  const line = ({ name, edits, first_edits: firstEdits }) => {
    const page = pageLink(rows.find((row) => row.name === name));
    return [
      name,
      html("a", { href: page }, counted(firstEdits, "error")),
      html("a", { href: otherReport(result) + page }, counted(edits, "error")),
    ];
  };
  const tally = `${counted(result.pages_better, "page")} and worse on ${count(result.pages_worse)}`;
  return html(
    "details",
    {},
    html("summary", {}, `${result.engine} is better on ${tally}`),
    table(["Furthest apart", first.engine, result.engine], result.furthest_apart.map(line)),
  );
}

function comparisonTable({ pages, engines }, rows) {
  const measures = MEASURES.filter(({ field }) => engines.some((engine) => engine[field]));
  const lines = engines.map((result, index) => [
    index ? html("a", { href: otherReport(result) }, result.engine) : result.engine,
    count(result.failed),
    ...measures.map((measure) => measureCell(result[measure.field], measure)),
  ]);
  const note =
    `On the ${counted(pages, "page")} that every engine finished. Below each figure is its difference ` +
    `from ${engines[0].engine}, with a 95% interval. The rest of this report is of ${engines[0].engine}.`;
  const places = engines.map((result) => furthestApart(result, engines[0], rows));
  const headings = ["Engine", "Failed", ...measures.map(({ title }) => title)];
  return [html("p", { class: "note" }, note), table(headings, lines), places];
}

function provenanceTable(makers) {
  const row = (maker) => [
    maker.stage,
    `${maker.component || "foxing"} ${maker.version}`,
    maker.model,
    Object.entries({ ...maker.settings, ...(maker.seed !== null && { seed: maker.seed }) })
      .map(([name, value]) => `${name}=${value}`)
      .join(", "),
    maker.cpu_seconds.toFixed(2),
  ];
  return table(["Stage", "By", "Model", "Settings", "CPU seconds"], makers.map(row));
}

function showOverview(summary, rows, list) {
  byId("headline").textContent = headline(summary);
  show(byId("totals"), totals(summary));
  const errorPlots = [confusionPlot(summary.confusions), classPlot(summary.errors_by_class)];
  show(
    byId("plots"),
    distributionPlot(rows, (range) => list.limitTo(range)),
    errorPlots,
    entityPlot(summary.entities),
  );
  byId("comparison").hidden = !summary.comparison;
  if (summary.comparison) fill(byId("comparison"), {}, comparisonTable(summary.comparison, rows));
  byId("made").hidden = !summary.provenance.length;
  fill(byId("made"), {}, [provenanceTable(summary.provenance)]);
}
