// The address after # names the view, so the browser's back button and reloading work.

const isClassified = ["classify", "evaluate", "thesaurus"].includes(data.verb);
const matrixTab = data.judged && ["matrix", "Confusion matrix"];
const uncertainTab = ["uncertain", "Least certain"];
const tabs = [
  "held" in data.columns && "change" in data.columns && ["changes", "Differences"],
  ...(isClassified ? [matrixTab, uncertainTab] : []),
  data.map && ["map", "Map"],
  ["list", "Relations"],
  ...(isClassified ? [] : [matrixTab, uncertainTab]),
  data.metrics.length > 0 && !data.judged && ["scores", "Scores"],
].filter(Boolean);
const views = {
  map: mapView, list: listView, matrix: matrixView, uncertain: uncertainView, changes: changesView,
  scores: scoresView, relation: relationView, word: wordView, cell: cellView,
};
const [main, search] = [document.querySelector("main"), document.getElementById("search")];

function route() {
  const [name, ...rest] = location.hash.slice(1).split("/").map(decodeURIComponent);
  if (rest.length ? Object.hasOwn(views, name) : tabs.some(([tab]) => tab === name)) return [name, ...rest];
  return data.names.length === 1 && !isClassified ? ["relation", 0] : [tabs[0][0]];
}

function render() {
  const [name, ...rest] = route();
  removePlots();
  main.replaceChildren(...views[name](...rest).filter(Boolean));
  document.getElementById("tabs").replaceChildren(...tabs.map(([tab, text]) => el("a.entry", { href: link(tab) }, text)));
  document.getElementById("relations").replaceChildren(...review.relations.map((r) => relationEntry(r)));
  const here = name === "relation" ? link(name, review.of[rest[0]]?.id) : link(name);
  for (const entry of document.querySelectorAll("aside a")) if (entry.hash === here) entry.ariaCurrent = "page";
  const sought = name === "word" ? rest[0] : "";
  if (search.value.trim() !== sought) search.value = sought;
  showMarks();
}

search.oninput = () => {
  const text = search.value.trim();
  history[route()[0] === "word" ? "replaceState" : "pushState"](null, "", text ? link("word", text) : "#");
  render();
};

const keys = {
  a: () => markFocused("accepted"), r: () => markFocused("rejected"), c: () => markFocused(""),
  j: () => moveFocus(1), k: () => moveFocus(-1), arrowdown: () => moveFocus(1), arrowup: () => moveFocus(-1),
  u: undo, "/": () => search.focus(),
};

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.target.matches("input, select") && !(event.target === search && key === "arrowdown")) return;
  const held = event.ctrlKey || event.metaKey || event.altKey;
  const action = held ? key === "z" && !event.shiftKey && undo : keys[key];
  if (action && (document.querySelector("tr[data-row]") || !key.startsWith("arrow"))) {
    event.preventDefault();
    action();
  }
});
addEventListener("hashchange", () => (render(), main.scrollTo(0, 0)));
addEventListener("storage", ({ key }) => key === STORAGE_KEY && (loadReview(), render()));
addEventListener("beforeunload", (event) => review.unsaved && event.preventDefault());
matchMedia("(prefers-color-scheme: dark)").onchange = render;
document.getElementById("undo").onclick = undo;
document.getElementById("download").onclick = download;

loadReview();
render();
