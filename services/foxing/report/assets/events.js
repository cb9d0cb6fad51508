// Events: those of the whole run, and those of one page.

/** Its standard form, and how the text has it where that differs. */
function argumentLabel({ role, text, value }) {
  const differs = value && text && folded(value) !== folded(text);
  return html(
    "span",
    { class: "argument" },
    html("small", {}, role),
    " ",
    value || text,
    differs && ` (“${text}”)`,
    value && !text && html("small", {}, " (assumed)"),
    " ",
  );
}

function showEvents(events, summary, rowsByName) {
  const dated = events.some(([, date]) => date);
  const line = ([page, date, type, parts]) => [
    type,
    parts.map(([role, text, value]) => argumentLabel({ role, text, value })),
    ...(dated ? [date ?? UNKNOWN] : []),
    html("a", { href: pageLink(rowsByName.get(page)), "aria-label": `${type} in ${page}` }, page),
  ];
  byId("events").hidden = !events.length;
  if (events.length < total(summary.events))
    byId("events-note").textContent = `The first ${count(events.length)}. All are in events.csv.`;
  lookUp({
    input: byId("find-event"),
    output: byId("event-list"),
    entries: events,
    words: (event) => event.flat(2),
    headings: ["Type", "Arguments", ...(dated ? ["Published"] : []), "Page"],
    line,
    noun: "event",
  });
}

function eventTable(page) {
  const row = (event) => [
    event.type,
    event.arguments.map(argumentLabel),
    percent(event.confidence, 0),
  ];
  return table(["Event", "Arguments", "Confidence"], page.events.map(row));
}

/** The arguments that the text states, each with its event's type. */
const statedArguments = (page) =>
  page.events.flatMap(({ type, arguments: parts }) =>
    parts.filter(({ end }) => end !== null).map((part) => ({ ...part, type })),
  );
