// The index of entities. A name's OCR variants stand in its row.

const NAMES_SHOWN = 50;

function showNames(names, rows) {
  const rowsByName = new Map(rows.map((row) => [row.name, row]));
  const line = ([type, [[commonest], ...variants], mentions, pages]) => [
    commonest,
    type,
    count(mentions),
    variants.map(([spelling, times]) => `${spelling} (${count(times)})`).join(", "),
    pages.map((page, at) => [
      at ? ", " : "",
      html("a", { href: pageLink(rowsByName.get(page)), "aria-label": `${commonest} in ${page}` }, page),
    ]),
  ];
  const draw = () => {
    const sought = byId("find-name").value.trim().normalize().toLowerCase();
    const chosen = names.filter(([, spellings]) =>
      spellings.some(([spelling]) => spelling.normalize().toLowerCase().includes(sought)),
    );
    const shown = chosen.slice(0, NAMES_SHOWN);
    show(
      byId("name-list"),
      table(["Name", "Type", "Mentions", "Also read as", "First pages"], shown.map(line)),
      html("p", { class: "note" }, `${count(shown.length)} of ${counted(chosen.length, "name")}`),
    );
  };
  byId("names").hidden = !names.length;
  byId("find-name").addEventListener("input", draw);
  draw();
}
