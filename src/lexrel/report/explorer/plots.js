// Bokeh draws the marks and handles panning and zooming. Words are laid over it as plain elements.

let plotViews = [];

function removePlots() {
  for (const view of plotViews) view.then((shown) => shown.remove());
  plotViews = [];
}

const range = (start, end) => new Bokeh.Range1d({ start, end });

function figure(box, options) {
  const plot = Bokeh.Plotting.figure({
    tools: [], toolbar_location: null, sizing_mode: "stretch_both", min_border: 0, context_menu: null,
    background_fill_color: null, border_fill_color: null, outline_line_color: null, ...options,
  });
  const holder = el("div");
  box.prepend(holder);
  // The box is in the page by the time that this runs.
  plotViews.push(Promise.resolve().then(() => Bokeh.Plotting.show(plot, holder)));
  return plot;
}

const bare = { x_axis_type: null, y_axis_type: null };

function toScreen(box, plot) {
  const [width, height, { x_range: xs, y_range: ys }] = [box.clientWidth, box.clientHeight, plot];
  return (x, y) => [
    ((x - xs.start) / (xs.end - xs.start)) * width,
    ((ys.end - y) / (ys.end - ys.start)) * height,
  ];
}

// Each label takes the first of its spots that is free, or is hidden. A spot is a shift in its sizes.
function placeLabels(box, plot, labels) {
  const most = box.matches(".map") ? (box.clientWidth * box.clientHeight) / PIXELS_A_LABEL : Infinity;
  const [screen, taken, width, height] = [toScreen(box, plot), [], box.clientWidth, box.clientHeight];
  for (const label of labels) label.size ??= [label.element.offsetWidth, label.element.offsetHeight];
  for (const { element, x, y, spots, size: [w, h] } of labels) {
    const [left, top] = screen(x, y);
    const inside = left >= 0 && left <= width && top >= 0 && top <= height;
    const spot = inside && taken.length < most && spots
      .map(([dx, dy]) => [Math.max(2, Math.min(left + dx * w, width - w - 2)), top + dy * h])
      .find(([a, b]) => b >= 0 && b + h <= height &&
        taken.every(([c, d, e]) => a + w + 2 < c || c + e + 2 < a || Math.abs(b - d) >= h - 2));
    element.style.visibility = spot ? "" : "hidden";
    if (spot) {
      element.style.transform = `translate(${Math.round(spot[0])}px, ${Math.round(spot[1])}px)`;
      taken.push([...spot, w]);
    }
  }
}

function keepPlaced(box, plot, labels, onResize = () => {}) {
  box.append(...labels.map((label) => label.element));
  let waiting = false;
  const place = () => {
    if (!waiting) requestAnimationFrame(() => ((waiting = false), placeLabels(box, plot, labels)));
    waiting = true;
  };
  for (const axis of [plot.x_range, plot.y_range]) axis.change.connect(place);
  new ResizeObserver(() => box.isConnected && (onResize(), placeLabels(box, plot, labels))).observe(box);
}

const MAP_LABELS = 300;
const PIXELS_A_LABEL = 13000;

function mapPlot() {
  const { rows, x, y, anchors } = data.map;
  const box = el("div.plot.map");
  const wheel = new Bokeh.WheelZoomTool();
  const plot = figure(box, {
    ...bare, x_range: range(-0.05, 1.05), y_range: range(-0.05, 1.05), tools: [new Bokeh.PanTool(), wheel],
  });
  plot.toolbar.active_scroll = wheel;
  const size = rows.length > 3000 ? 3.5 : rows.length > 500 ? 5 : 8;
  const kept = [...rows.keys()].filter((point) => review.marks[rows[point]] !== "rejected");
  for (const [colour, points] of groupBy(kept, (point) => relationOf(rows[point]).colour)) {
    const [xs, ys] = [points.map((p) => x[p]), points.map((p) => y[p])];
    plot.scatter({ x: xs, y: ys, size, fill_color: colour, fill_alpha: 0.8, line_color: null });
  }

  const spots = [[-0.5, -1.3], [-0.5, 0.3], [0.06, -0.5], [-1.06, -0.5], [-0.5, -0.5]];
  const largest = review.relations.filter(({ id }) => anchors[id]).sort((a, b) => b.rows.length - a.rows.length);
  const labels = largest.slice(0, MAP_LABELS).map((relation) => {
    const brief = relation.title.length > 20 ? relation.title.replace(/ \(.*….*\)/, "") : relation.title;
    const element = el("span.label", { dir: "auto" }, brief);
    element.style.borderColor = relation.colour;
    return { element, relation, spots, x: anchors[relation.id][0], y: anchors[relation.id][1] };
  });
  keepPlaced(box, plot, labels);

  const under = ({ clientX, clientY }) => {
    const label = labels.find(({ element }) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const inside = left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
      return inside && !element.style.visibility;
    });
    if (label) return { relation: label.relation };
    const [corner, screen] = [box.getBoundingClientRect(), toScreen(box, plot)];
    let [nearest, least] = [null, 14];
    for (const point of kept) {
      const [left, top] = screen(x[point], y[point]);
      const gap = Math.hypot(corner.left + left - clientX, corner.top + top - clientY);
      if (gap < least) [nearest, least] = [rows[point], gap];
    }
    return nearest === null ? null : { relation: relationOf(nearest), row: nearest };
  };
  const tip = el("div.tip", { hidden: true });
  let pressed = null;
  box.onpointermove = (event) => {
    const found = event.buttons ? null : under(event);
    tip.hidden = !found;
    if (!found) return;
    const pair = "row" in found ? el("b", {}, pairText(found.row)) : count(found.relation.rows.length, "pair");
    tip.replaceChildren(pair, el("br"), word(found.relation.title));
    const { left, top, width } = box.getBoundingClientRect();
    const across = Math.min(event.clientX - left + 12, width - tip.offsetWidth - 4);
    tip.style.transform = `translate(${across}px, ${Math.max(event.clientY - top - 52, 0)}px)`;
  };
  box.onpointerleave = () => (tip.hidden = true);
  box.addEventListener("pointerdown", (event) => (pressed = event.isPrimary ? event : null), true);
  box.addEventListener("pointerup", (event) => {
    const still = pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < 5;
    const found = still && !event.target.closest(".zoom") && under(event);
    if (found) location.hash = link("relation", found.relation.id);
  }, true);

  const zoom = (text, ariaLabel, factor) => el("button", { ariaLabel, onclick() {
    for (const axis of [plot.x_range, plot.y_range]) {
      const [middle, half] = factor ? [(axis.start + axis.end) / 2, (axis.end - axis.start) * factor / 2] : [0.5, 0.55];
      axis.setv({ start: middle - half, end: middle + half });
    }
  } }, text);
  box.append(tip, el("div.zoom", {}, zoom("+", "Zoom in", 0.6), zoom("−", "Zoom out", 1 / 0.6), zoom("Fit", "Show all")));
  return box;
}

function arrowPlot(relation) {
  const { rows, places } = data.arrows[relation.id];
  const box = el("div.plot.arrows");
  const [x0, y0, x1, y1] = [0, 1, 2, 3].map((column) => places.map((place) => place[column]));
  const [low, high] = [Math.min(...y0, ...y1), Math.max(...y0, ...y1)];
  const margin = (high - low) * 0.06 || 1;
  const plot = figure(box, { ...bare, x_range: range(0, 1), y_range: range(low - margin, high + margin) });
  const color = relation.colour;
  plot.segment({ x0, y0, x1, y1, color, line_width: 1.5 });
  plot.scatter({ x: x0, y: y0, size: 4, color });
  const tips = plot.scatter({ x: x1, y: y1, angle: x1.map(() => 0), marker: "triangle", size: 8, color });
  const labels = rows.flatMap((row, n) => [
    [heads[row], x0[n], y0[n], x0[n] <= x1[n]],
    [tails[row], x1[n], y1[n], x0[n] > x1[n]],
  ].map(([text, x, y, before]) => {
    const element = el("span.label", { dir: "auto" }, text);
    element.style.padding = "0 8px";
    return { element, x, y, spots: [[before ? -1 : 0, -0.5]] };
  }));
  keepPlaced(box, plot, labels, () => {
    const [least, most] = [Math.min(...x0, ...x1), Math.max(...x0, ...x1)];
    const share = Math.min(100 / box.clientWidth, 0.3);
    const room = ((most - least || 1) * share) / (1 - 2 * share);
    plot.x_range.setv({ start: least - room, end: most + room });
    const screen = toScreen(box, plot);
    const angle = rows.map((_, n) => {
      const [[a, b], [c, d]] = [screen(x0[n], y0[n]), screen(x1[n], y1[n])];
      return Math.atan2(b - d, c - a) - Math.PI / 2;
    });
    tips.data_source.data = { ...tips.data_source.data, angle };
  });
  return box;
}

function rankPlot(values, color) {
  const box = el("div.plot.ranks");
  const plot = figure(box, { min_border: 10 });
  const ranks = values.map((_, n) => n + 1).filter((rank) => (rank - 1) % Math.ceil(values.length / 1000) === 0);
  plot.line({ x: ranks, y: ranks.map((rank) => values[rank - 1]), color, line_width: 2 });
  for (const axis of [...plot.below, ...plot.left]) {
    axis.setv({
      axis_line_color: null, major_tick_line_color: null, minor_tick_line_color: null,
      major_label_text_color: themed("soft"), major_label_text_font: "system-ui",
    });
    axis.ticker.desired_num_ticks = 4;
  }
  plot.below[0].ticker.min_interval = 1;
  for (const grid of plot.center) grid.grid_line_color = themed("line");
  return box;
}
