// Users' words enter the page only as text nodes and property values.

const data = JSON.parse(document.getElementById("data").textContent);
const { head: heads, tail: tails, score: scores } = data.columns;
const allRows = heads.map((_, row) => row);

function el(kind, properties = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

const word = (text) => el("bdi", {}, text);
const pairText = (row) => [word(heads[row]), " → ", word(tails[row])];
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const link = (...parts) => "#" + parts.map((part) => encodeURIComponent(part)).join("/");
const themed = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function shown(value) {
  if (typeof value !== "number") return String(value ?? "");
  return Number.isInteger(value) ? value.toLocaleString("en") : value.toFixed(3);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function dot(colour) {
  const element = el("span.dot");
  element.style.background = colour;
  return element;
}
