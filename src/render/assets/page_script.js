"use strict";

const holds = (selector) => (row) => row.firstChild.querySelector(selector) !== null;
const stateTests = {
  all: () => true,
  violation: holds(".violation"),
  serious: holds(".violation, .hazard"),
  odd: holds(".violation, .hazard, .note"),
  unrun: holds(".skipped, .blocked"),
  differing: (row) =>
    new Set([...row.firstChild.querySelectorAll(".cell")].map((cell) => cell.className)).size > 1,
};

for (const board of document.querySelectorAll(".board")) {
  const [search, state, group, count] = board.querySelector(".filters").children;
  const sections = [...board.querySelectorAll("section")];
  const rows = [...board.querySelectorAll(".row")];
  const titleOf = (section) => section.firstChild.textContent;

  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = row.textContent.toLowerCase();
      row.hidden = !(
        stateTests[state.value](row) &&
        [titleOf(row.parentNode), ""].includes(group.value) &&
        words.every((word) => text.includes(word))
      );
    }
    for (const section of sections) section.hidden = !section.querySelector(".row:not([hidden])");
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  };

  for (const title of new Set(sections.map(titleOf))) group.add(new Option(title, title));
  search.parentNode.addEventListener("input", filter);
  search.parentNode.hidden = false;
  filter();
}
