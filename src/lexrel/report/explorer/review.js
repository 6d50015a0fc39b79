// The review is a list of changes, kept in the browser. Undoing drops the last and replays the rest.

const STORAGE_KEY = `lexrel-review-1-${data.key}`;
const review = { changes: [], marks: [], names: [], relations: [], of: [], unsaved: false };

function loadReview() {
  try {
    review.changes = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    review.changes = [];
  }
  replay();
}

function replay() {
  review.marks = allRows.map((row) => data.columns.review?.[row] ?? "");
  review.names = [...data.names];
  for (const change of review.changes) {
    if ("mark" in change) review.marks[change.row] = change.mark;
    else for (const number of change.numbers) review.names[number] = change.name;
  }
  regroup();
}

// Relations that have the same name are one, so merging is renaming.
function regroup() {
  const numbers = groupBy(data.names.keys(), (number) => review.names[number]);
  review.relations = [...numbers].map(([name, own]) => {
    const id = own.find((number) => data.names[number] === name) ?? own[0];
    return { id, name, title: name || data.noAnswer, numbers: own, colour: data.colours[id], rows: [] };
  });
  for (const relation of review.relations) for (const n of relation.numbers) review.of[n] = relation;
  for (const row of allRows) relationOf(row).rows.push(row);
}

const relationOf = (row) => review.of[data.columns.relation[row]];

function keepReview() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(review.changes));
    review.unsaved = false;
  } catch {
    review.unsaved = true;
  }
}

function markRow(row, mark) {
  review.marks[row] = mark;
  review.changes.push({ row, mark });
  keepReview();
  showMarks();
}

function rename(relation, name) {
  if (!name || name === relation.name) return;
  review.changes.push({ numbers: relation.numbers, name });
  keepReview();
  replay();
  render();
}

function undo() {
  const change = review.changes.pop();
  if (!change) return;
  keepReview();
  replay();
  if ("mark" in change) {
    showMarks();
    document.querySelector(`tr[data-row="${change.row}"]`)?.focus();
  } else render();
}

// As lexrel writes CSV: an apostrophe keeps a spreadsheet from running a word as a formula.
function download() {
  const formula = new RegExp(`^${data.formula}`);
  const cell = (value) => {
    if (typeof value !== "string") return value ?? "";
    const text = formula.test(value) ? `'${value}` : value;
    return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const relation = allRows.map((row) => relationOf(row).name);
  const table = { ...data.columns, relation, review: review.marks };
  const first = ["head", "tail", "relation", "score"];
  const names = [...new Set([...first, ...Object.keys(table)])];
  const lines = [names, ...allRows.map((row) => names.map((name) => table[name][row]))];
  const text = "\ufeff" + lines.map((line) => line.map(cell).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  el("a", { href, download: `${data.verb}-reviewed.csv` }).click();
}
