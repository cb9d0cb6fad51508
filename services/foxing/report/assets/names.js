// The index of entities. The mentions of one entry, or a name's OCR variants, stand in one row.

const MATCHES_SHOWN = 50;

/** Shows the first of `entries` whose words hold what the reader has typed. */
function lookUp({ input, output, entries, words, headings, line, noun }) {
  const searchable = entries.map((each) => folded(words(each).join("\n")));
  const draw = () => {
    const sought = folded(input.value.trim());
    const chosen = entries.filter((_, index) => searchable[index].includes(sought));
    const shown = chosen.slice(0, MATCHES_SHOWN);
    show(
      output,
      table(headings, shown.map(line)),
      html("p", { class: "note" }, `${count(shown.length)} of ${counted(chosen.length, noun)}`),
    );
  };
  input.addEventListener("input", draw);
  draw();
}

function showNames(names, rowsByName) {
  const linked = names.some(([, , , , link]) => link);
  const toPage = (name, page) =>
    html("a", { href: pageLink(rowsByName.get(page)), "aria-label": `${name} in ${page}` }, page);
  const line = ([type, [[commonest], ...variants], mentions, pages, link]) => [
    commonest,
    type,
    count(mentions),
    ...(linked ? [entry(link)] : []),
    variants.map(([spelling, times]) => `${spelling} (${count(times)})`).join(", "),
    pages.map((page, at) => [at ? ", " : "", toPage(commonest, page)]),
  ];
  byId("names").hidden = !names.length;
  lookUp({
    input: byId("find-name"),
    output: byId("name-list"),
    entries: names,
    words: ([, spellings, , , link]) => [...spellings.map(([text]) => text), link?.id, link?.label],
    headings: ["Name", "Type", "Mentions", ...(linked ? ["Entry"] : []), "Also as", "First pages"],
    line,
    noun: "name",
  });
}
