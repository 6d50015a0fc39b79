// Each view returns the elements of the main panel.

const MATRIX_SIZE = 40;
const title = (text, about, ...rest) => el("div.bar", {}, el("h2", {}, text), el("span.soft", {}, about), rest);
const section = (heading, about, ...rest) => el("section", {}, el("h3", {}, heading), about && el("p.soft", {}, about), rest);
const first = (relation, column) => data.columns[column]?.[relation.rows[0]];
const goldOf = (row) => String(data.columns.gold[row] ?? "");

function relationEntry(relation, about) {
  const held = first(relation, "held");
  about ??= (held && held !== "both" ? `${held} · ` : "") + shown(relation.rows.length);
  const properties = { href: link("relation", relation.id), title: relation.title };
  return el("a.entry", properties, dot(relation.colour), word(relation.title), el("span.soft", {}, about));
}

const totals = () => `${count(allRows.length, "pair")} in ${count(review.relations.length, "relation")}`;

function mapView() {
  const drawn = data.map.rows.length;
  const part = data.map.sampled ? ` The map shows a sample of ${shown(drawn)} pairs.`
    : drawn < allRows.length ? ` ${count(allRows.length - drawn, "pair")} with no offset are not drawn.` : "";
  const about = "Each dot is a pair, near those with a like offset (t-SNE). Click one to open its relation.";
  return [title("Map", totals()), el("p.soft", {}, about + part), mapPlot()];
}

const listView = () => [title("Relations", totals()), el("div", {}, review.relations.map((r) => relationEntry(r)))];

function renaming(relation) {
  const button = el("button", { onclick() {
    const input = el("input", { value: relation.name, ariaLabel: "New name", dir: "auto" });
    const save = (event) => (event.preventDefault(), rename(relation, input.value.trim()), form.replaceWith(button));
    const form = el("form.bar", { onsubmit: save }, input, el("button", {}, "Save"));
    input.addEventListener("keydown", ({ key }) => key === "Escape" && form.replaceWith(button));
    button.replaceWith(form);
    input.focus();
    input.select();
  } }, "Rename");
  const others = review.relations.filter((other) => other !== relation && other.name);
  const merge = el("select", { ariaLabel: "Merge into", onchange: () => rename(relation, merge.value) },
    el("option", { value: "" }, "Merge into…"), others.map(({ name }) => el("option", { value: name }, name)));
  return el("div.bar", {}, button, others.length > 0 && merge);
}

function relationView(id) {
  const relation = review.of[id];
  if (!relation) return listView();
  const rows = bestFirst(relation.rows);
  const strengths = { strength: "strength", strength_a: "strength in A", strength_b: "in B" };
  const about = [count(rows.length, "pair"), first(relation, "held")].filter(Boolean);
  for (const [column, name] of Object.entries(strengths)) {
    if (typeof first(relation, column) === "number") about.push(`${name} ${first(relation, column).toFixed(2)}`);
  }
  const values = rows.map((row) => scores[row]).filter((score) => score !== null);
  const near = (data.nearest?.[relation.id] ?? []).filter(([other]) => review.of[other] !== relation);
  const arrows = "Some of the best pairs. Left to right is the relation's direction.";
  const charts = [
    data.arrows?.[relation.id].rows.length > 0 && section("From head to tail", arrows, arrowPlot(relation)),
    values.length > 2 && section("Score by rank", "", rankPlot(values, relation.colour)),
    near.length > 0 && section("Nearest relations", "By the cosine of their directions.",
      near.map(([other, cosine]) => relationEntry(review.of[other], cosine.toFixed(2)))),
  ];
  return [
    title([dot(relation.colour), word(relation.title)], about.join(" · "), renaming(relation)),
    keyHelp(),
    el("div.columns", {}, pairTable(rows, false, innerWidth > 1050 ? PAGE : 15), el("div.stack", {}, charts)),
  ];
}

const fold = (text) => text.normalize("NFC").toLowerCase().replaceAll("_", " ").trim();
let rowsByWord = null;

function wordView(text) {
  if (!rowsByWord) {
    const ends = allRows.flatMap((row) => [...new Set([fold(heads[row]), fold(tails[row])])].map((key) => [key, row]));
    rowsByWord = groupBy(ends, ([key]) => key);
  }
  const key = fold(text);
  const groups = groupBy((rowsByWord.get(key) ?? []).map(([, row]) => row), relationOf);
  const similar = [...rowsByWord.keys()].filter((other) => other !== key && other.includes(key));
  similar.sort((a, b) => a.indexOf(key) - b.indexOf(key) || a.length - b.length);
  const offers = similar.slice(0, 12).map((other) => el("button", { onclick: () => (location.hash = link("word", other)) }, word(other)));
  const rows = [...groups.values()].flatMap(bestFirst);
  return [
    title(word(text), groups.size ? `${count(rows.length, "pair")} in ${count(groups.size, "relation")}` : "is in no pair"),
    groups.size > 0 && pairTable(rows, true),
    offers.length > 0 && el("div.bar", {}, el("span.soft", {}, "Words that contain it:"), offers),
  ];
}

function matrixView() {
  const byGold = groupBy(allRows.filter(goldOf), goldOf);
  const golds = [...byGold.keys()].sort((a, b) => byGold.get(b).length - byGold.get(a).length).slice(0, MATRIX_SIZE);
  const place = ({ name }) => (golds.includes(name) ? golds.indexOf(name) : golds.length);
  const isLabelling = review.relations.some(({ name }) => byGold.has(name));
  const unused = golds.filter((gold) => isLabelling && review.relations.every(({ name }) => name !== gold));
  const given = [...review.relations, ...unused.map((name) => ({ name, title: name }))].sort((a, b) => place(a) - place(b)).slice(0, MATRIX_SIZE);
  const lines = golds.map((gold) => {
    const cells = groupBy(byGold.get(gold), relationOf);
    return el("tr", {}, el("th", { title: gold }, word(gold)), given.map((relation) => {
      const size = cells.get(relation)?.length;
      if (!size) return el("td.soft", {}, "·");
      const share = size / byGold.get(gold).length;
      const cell = el("a", { href: link("cell", relation.id, gold), title: `${Math.round(100 * share)}% of ${gold}` }, shown(size));
      cell.style.background = `rgb(0 104 170 / ${0.08 + 0.92 * share})`;
      if (share > 0.6) cell.style.color = "#fff";
      return el("td", {}, cell);
    }));
  });
  const cut = Math.max(byGold.size, review.relations.length) > MATRIX_SIZE ? ` Only ${MATRIX_SIZE} of each are shown.` : "";
  const heading = el("tr", {}, el("th"), given.map(({ title }) => el("th", { title }, word(title))));
  return [
    title("Confusion matrix", count(allRows.filter(goldOf).length, "labelled pair")),
    el("p.soft", {}, `Rows are gold labels and columns are answers. Shade is the share of the row. Click a cell to open its pairs.${cut}`),
    el("div.scroll", {}, el("table.matrix", {}, el("thead", {}, heading), el("tbody", {}, lines))),
    metricsTable(),
  ];
}

function cellView(id, gold) {
  const relation = review.of[id];
  if (!relation) return matrixView();
  const rows = leastCertainFirst(relation.rows.filter((row) => goldOf(row) === gold));
  const about = `${count(rows.length, "pair")}, the least certain first`;
  return [title([word(gold), " answered as ", word(relation.title)], about), keyHelp(), pairTable(rows, true)];
}

const uncertainView = () => [title("Least certain first", totals()), keyHelp(), pairTable(leastCertainFirst(allRows), true)];

function changesView() {
  const lines = review.relations.map((relation) => {
    const changes = groupBy(relation.rows, (row) => data.columns.change[row]);
    return el("tr", {}, el("td", {}, relationEntry(relation, "")), el("td", {}, first(relation, "held")),
      ["strength_a", "strength_b"].map((column) => el("td.number", {}, Number(first(relation, column)).toFixed(2))),
      ["kept", "lost", "gained"].map((change) => el("td.number", {}, shown(changes.get(change)?.length ?? 0))));
  });
  const numbers = ["Strength in A", "Strength in B", "Kept", "Lost", "Gained"].map((name) => el("th.number", {}, name));
  const heading = el("tr", {}, el("th", {}, "Relation"), el("th", {}, "Held by"), numbers);
  return [title("From A to B", totals()), el("div.scroll", {}, el("table.plain", {}, el("thead", {}, heading), el("tbody", {}, lines)))];
}

function metricsTable() {
  const names = [...new Set(data.metrics.flatMap(Object.keys))];
  const kind = (name) => (data.metrics.some((run) => typeof run[name] === "number") ? ".number" : "");
  const isFraction = (name) => data.metrics.some((run) => run[name] % 1);
  const cell = (name, value) => (isFraction(name) ? decimals(value) : shown(value));
  const lines = data.metrics.map((run) => el("tr", {}, names.map((name) => el(`td${kind(name)}`, {}, word(cell(name, run[name]))))));
  const heading = el("tr", {}, names.map((name) => el(`th${kind(name)}`, {}, name.replaceAll("_", " "))));
  return names.length > 0 && el("div.scroll", {}, el("table", {}, el("thead", {}, heading), el("tbody", {}, lines)));
}

const scoresView = () => [title("Scores", ""), metricsTable()];
