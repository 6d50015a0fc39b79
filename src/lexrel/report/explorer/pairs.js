// The table of pairs, with accepting and rejecting.

const PAGE = 100;
const evidenceColumns = Object.keys(data.columns).filter((name) => /^evidence_\d+$/.test(name));
const NOTED = { gold: "Gold", change: "Change", fit_a: "Fit in A", fit_b: "Fit in B" };
const notedColumns = Object.keys(NOTED).filter((name) => name in data.columns);
const scoreOf = (row) => scores[row] ?? Number.MAX_VALUE;
const bestFirst = (rows) => [...rows].sort((a, b) => scoreOf(b) - scoreOf(a));
const leastCertainFirst = (rows) => [...rows].sort((a, b) => scoreOf(a) - scoreOf(b));
const decimals = (value) => (typeof value === "number" ? value.toFixed(3) : shown(value));

function pairRow(row, rank, withRelation) {
  const button = (kind, mark, sign, title) => {
    const onclick = () => markRow(row, review.marks[row] === mark ? "" : mark);
    return el(`button.${kind}`, { onclick, title, ariaLabel: title, tabIndex: -1 }, sign);
  };
  const searched = (text) => el("a", { href: link("word", text), tabIndex: -1 }, word(text));
  const quotes = evidenceColumns.map((name) => data.columns[name][row]).filter(Boolean);
  const relation = relationOf(row);
  const line = el("tr", { tabIndex: 0, className: review.marks[row] },
    el("td.number.soft", {}, rank),
    el("td.pair", {}, el("span.words", {}, searched(heads[row]), " → ", searched(tails[row]))),
    withRelation && el("td.relation", {}, el("a", { href: link("relation", relation.id), tabIndex: -1 }, word(relation.title))),
    notedColumns.map((name) => el(`td.soft.${name}`, {}, word(decimals(data.columns[name][row])))),
    el("td.number.soft", {}, row < data.examples ? "example" : decimals(scores[row])),
    el("td.number", {}, button("accept", "accepted", "✓", "Accept (A)"), button("reject", "rejected", "✕", "Reject (R)")));
  line.dataset.row = row;
  const evidence = el("td", { colSpan: 9 }, quotes.map((quote) => el("blockquote", { dir: "auto" }, quote)));
  return el("tbody", {}, line, quotes.length > 0 && el("tr", {}, el("td"), evidence));
}

function pairTable(rows, withRelation = false, size = PAGE) {
  const heading = el("tr", {},
    el("th.number", {}, "#"), el("th", {}, "Pair"), withRelation && el("th", {}, "Relation"),
    notedColumns.map((name) => el(`th.${name}`, {}, NOTED[name])),
    el("th.number", {}, "Score"), el("th.number", {}, "Review"));
  const table = el("table.pairs", {}, el("thead", {}, heading));
  const more = el("button.more", { onclick: () => extend(PAGE) });
  function extend(by) {
    const done = table.tBodies.length;
    table.append(...rows.slice(done, done + by).map((row, n) => pairRow(row, done + n + 1, withRelation)));
    more.hidden = table.tBodies.length === rows.length;
    more.textContent = `Show more (${shown(rows.length - table.tBodies.length)} left)`;
  }
  extend(size);
  return el("div.scroll", {}, table, more);
}

function keyHelp() {
  const keys = { "↓": "next", A: "accept", R: "reject", C: "clear", U: "undo" };
  return el("p.soft.keys", {}, Object.entries(keys).map(([key, what]) => [el("kbd", {}, key), ` ${what}\u2003`]));
}

function showMarks() {
  for (const line of document.querySelectorAll("tr[data-row]")) line.className = review.marks[line.dataset.row];
  const totals = ["accepted", "rejected"].map((mark) => [review.marks.filter((m) => m === mark).length, mark]);
  const tally = totals.filter(([total]) => total).map(([total, mark]) => `${shown(total)} ${mark}`);
  if (review.unsaved) tally.push("this browser cannot keep your work: download it");
  document.getElementById("tally").textContent = tally.join(", ");
  document.getElementById("undo").disabled = !review.changes.length;
}

function moveFocus(step) {
  const current = document.activeElement.closest("tr[data-row]");
  if (step > 0 && current && !current.parentNode.nextSibling) current.closest(".scroll").querySelector(".more").click();
  const lines = [...document.querySelectorAll("tr[data-row]")];
  lines[current ? lines.indexOf(current) + step : 0]?.focus();
}

function markFocused(mark) {
  const line = document.activeElement.closest("tr[data-row]");
  if (line) markRow(Number(line.dataset.row), mark);
  moveFocus(1);
}
