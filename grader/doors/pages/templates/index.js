// Only one page of rows is in the document at a time, so that a class of thousands stays quick.
const PAGE = 200;
const [table, search, section, count, more] =
  ["students", "search", "section", "count", "more"].map((id) => document.getElementById(id));
const rows = [...table.tBodies[0].rows];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let limit = PAGE;

function show() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const matches = rows.filter((row) =>
    (!section?.value || row.dataset.section === section.value) &&
    words.every((word) => (row.words ??= plain(row.textContent)).includes(word)));
  table.tBodies[0].replaceChildren(...matches.slice(0, limit));
  table.className = "paged";
  count.textContent = `${matches.length} of ${rows.length}`;
  more.hidden = matches.length <= limit;
}

function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  const text = (row) => row.cells[header.cellIndex].textContent;
  const compare = "numeric" in header.dataset
    ? (a, b) => (a || -1) - (b || -1)
    : new Intl.Collator(undefined, { numeric: true }).compare;
  rows.sort((a, b) => sign * compare(text(a), text(b)));
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  show();
}

for (const button of table.tHead.querySelectorAll("button")) {
  button.onclick = () => sortBy(button.parentNode);
}
search.oninput = show;
if (section) section.onchange = show;
more.onclick = () => { limit += 5 * PAGE; show(); };
show();
