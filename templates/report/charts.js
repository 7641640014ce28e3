// The charts, as SVG. Each is a function from a frame (a width, and the most letters of a name) to
// its parts. `m` is a metric's place in `data.metrics`.
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const LINE = 15;
const CROWD = 8; // with more rows than this, names no longer fit beside their points
const MOST_ROWS = 24; // beyond so many, a chart has only the best systems
const FAITHFULNESS = ["fact-precision", "fact-recall", "hallucination", "coverage", "CHAIR-s", "CHAIR-i"];
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0", "M-.9-.9h1.8v1.8h-1.8z", "M0-1.2L1.15 .9H-1.15z", "M0-1.25L1.25 0 0 1.25-1.25 0z", "M0 1.2L1.15-.9H-1.15z",
];

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12.5px ${getComputedStyle(document.body).fontFamily}`;
const widthOf = (text) => ruler.measureText(text).width;

// A long name keeps its start and the words that tell it from the others. No two come out alike.
function shortNames(names, most) {
  const parts = new Map(names.map((name) => [name, name.match(/[\p{L}\p{N}.]+|./gsu)]));
  const short = names.map((name) => {
    if ([...name].length <= most) return name;
    const own = parts.get(name);
    const kept = new Set([0, ...names.map((other) => own.findIndex((part, n) => part !== parts.get(other)[n]))]);
    // A lone mark between two kept words is no longer than the dots would be.
    const stays = (n) => kept.has(n) || (own[n].length === 1 && kept.has(n - 1) && kept.has(n + 1));
    const written = () => own.map((part, n) => (stays(n) ? part : "…")).join("").replace(/…(?:[^\p{L}\p{N}]?…)+/gu, "…");
    for (const n of [...kept].filter((at) => at > 0).flatMap((at) => [at - 1, at - 2]).concat([...own.keys()])) {
      if (n >= 0 && !kept.has(n) && kept.add(n) && written().length > most) kept.delete(n);
    }
    const letters = [...written()];
    return letters.length > 1.5 * most ? `${letters.slice(0, most / 2).join("")}…${letters.slice(-most / 2).join("")}` : written();
  });
  return new Map(names.map((name, n) => [name, short.filter((other) => other === short[n]).length > 1 ? name : short[n]]));
}

// The rows, each with the `label` that this frame has room for; and the widest of those.
function labelled(rows, frame) {
  const names = shortNames(rows.map((row) => row.name), frame.letters);
  return [rows.map((row) => ({ ...row, label: names.get(row.name) })), Math.max(...[...names.values()].map(widthOf))];
}

const nameText = (row, x, y, more = {}) => svg("text", { x, y: y + 4, class: `halo${row.control ? " control" : ""}`, ...more }, row.label);
const dot = (row, x, y, size) => svg("path", {
  d: SHAPES[row.shape], transform: `translate(${x} ${y}) scale(${size})`,
  stroke: row.colour, "stroke-width": 1.3 / size, fill: row.control ? "var(--card)" : row.colour,
});

// A function from values to pixels, whose `ticks` are round numbers among the values.
function scale(values, from, to) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = (most - least) / 12 || 1;
  const [low, high] = [least >= 0 ? Math.max(0, least - margin) : least - margin, most + margin / 3];
  const rough = (high - low) / Math.min(6, Math.max(2, Math.abs(to - from) / 36));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const [first, last] = [Math.ceil(low / step), Math.floor(high / step)];
  const place = (value) => from + ((value - low) / (high - low)) * (to - from);
  place.ticks = Array.from({ length: last - first + 1 }, (_, n) => +((first + n) * step).toPrecision(12));
  return place;
}

// Moves labels up and down, keeping their order, until no two overlap.
function separate(labels, top, bottom) {
  labels.sort((a, b) => a.y - b.y);
  const pairs = labels.flatMap((a, n) => labels.slice(n + 1).filter((b) => a.left < b.right && b.left < a.right).map((b) => [a, b]));
  for (let round = 0; round < 200; round++) {
    for (const [a, b] of pairs) {
      const push = Math.max(0, LINE - (b.y - a.y)) / 2;
      [a.y, b.y] = [Math.max(top, a.y - push), Math.min(bottom, b.y + push)];
    }
  }
}

const known = (values) => values.flat().filter((value) => value != null);
const plotHeight = (rows) => Math.max(270, 21 * rows.length);
const measureOf = (metric) => `${metric.name}${metric.higher ? "" : " (lower is better)"}`;
const leader = (row, x1, y1, x2, y2) => svg("line", { x1, y1, x2, y2, stroke: row.colour, "stroke-dasharray": "1 2" });
const xTitle = (text, x, y) => svg("text", { class: "tick", x, y, "text-anchor": "middle" }, text);
const yTitle = (text, y) => svg("text", { class: "tick", transform: `translate(9 ${y}) rotate(-90)`, "text-anchor": "middle" }, text);

const xGrid = (x, top, bottom) => x.ticks.flatMap((tick) => [
  svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom }), xTitle(String(tick), x(tick), bottom + 16),
]);
const yGrid = (y, left, right) => y.ticks.flatMap((tick) => [
  svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
  svg("text", { class: "tick", x: left - 7, y: y(tick) + 4, "text-anchor": "end" }, String(tick)),
]);

// The best systems by this metric, and then the controls.
function leading(data, m, controls) {
  const sign = data.metrics[m].higher ? -1 : 1;
  const rows = data.rows.filter((row) => row.scores[m][0] != null).sort((a, b) => sign * (a.scores[m][0] - b.scores[m][0]));
  return [...rows.filter((row) => !row.control).slice(0, MOST_ROWS), ...rows.filter((row) => row.control && controls)];
}

function intervalChart(frame, data, m) {
  const [rows, names] = labelled(leading(data, m, true), frame);
  const step = Math.min(60, (plotHeight(rows) + 10) / rows.length);
  const [left, right, bottom] = [names + 8, Math.max(frame.width, names + 170) - 38, step * rows.length];
  const x = scale([0, ...known(rows.map((row) => row.scores[m]))], left, right);
  const bars = rows.map((row, n) => {
    const [score, low, high] = row.scores[m];
    const y = step * (n + 0.5);
    return svg("g", {},
      svg("title", {}, `${row.name}: ${score.toFixed(2)}${low == null ? "" : ` (${low.toFixed(2)} to ${high.toFixed(2)})`}`),
      nameText(row, left - 8, y, { "text-anchor": "end" }),
      svg("rect", { x: Math.min(x(0), x(score)), y: y - step / 4, width: Math.abs(x(score) - x(0)), height: step / 2, rx: 2, fill: row.colour, opacity: row.control ? 0.45 : 0.85 }),
      low != null && svg("path", { d: `M${x(low)} ${y - 4}v8m0-4H${x(high)}m0-4v8`, stroke: "var(--ink)", fill: "none" }),
      svg("text", { class: "halo", x: x(Math.max(0, score, high ?? 0)) + 6, y: y + 4 }, score.toFixed(1)));
  });
  return [right + 38, bottom + 38, xGrid(x, 0, bottom), bars, xTitle(measureOf(data.metrics[m]), (left + right) / 2, bottom + 34)];
}

// `against` is a metric's place, or -1 for the length of the texts.
function scatterChart(frame, data, m, against, controls) {
  const across = (row) => (against < 0 ? [row.words] : row.scores[against]);
  const [rows, names] = labelled(leading(data, m, controls).filter((row) => across(row)[0] != null), frame);
  if (!rows.length) return null;
  const crowded = rows.length > CROWD || names > frame.width / 3;
  const width = Math.max(frame.width, crowded ? names + 190 : 0);
  const [left, right, top, bottom] = [48, width - (crowded ? names + 22 : 6), 4, plotHeight(rows)];
  const x = scale(known(rows.map(across)), left + 8, right - 8);
  const y = scale(known(rows.map((row) => row.scores[m])), bottom, top);
  const labels = rows.map((row) => {
    const [at, room] = [crowded ? right : x(across(row)[0]), widthOf(row.label) + 12];
    const before = !crowded && at + room > right;
    return { row, at, before, y: y(row.scores[m][0]), left: at - (before ? room : 6), right: at + (before ? 6 : room) };
  });
  separate(labels, top, bottom - 6);
  const points = labels.map(({ row, at, before, y: labelY }) => {
    const [[a, aLow, aHigh], [b, bLow, bHigh]] = [across(row), row.scores[m]];
    const end = at + (before ? -11 : 11);
    const whiskers = (aLow == null ? "" : `M${x(aLow)} ${y(b)}H${x(aHigh)}`) + (bLow == null ? "" : `M${x(a)} ${y(bLow)}V${y(bHigh)}`);
    return svg("g", { class: "series" },
      svg("title", {}, `${row.name}: ${b.toFixed(2)} at ${a.toFixed(2)}`),
      svg("path", { d: whiskers, stroke: row.colour, opacity: 0.35 }),
      leader(row, x(a), y(b), end, labelY), dot(row, x(a), y(b), 4.5), crowded && dot(row, end, labelY, 3.5),
      nameText(row, end + 9 * crowded, labelY, { "text-anchor": before ? "end" : "start" }));
  });
  return [width, bottom + 38, xGrid(x, top, bottom), yGrid(y, left, right), points,
    xTitle(against < 0 ? "words per text" : measureOf(data.metrics[against]), (left + right) / 2, bottom + 35), yTitle(measureOf(data.metrics[m]), bottom / 2)];
}

// A plot of plots.py, with these of its lines.
function lineChart(frame, plot, lines) {
  const [rows, names] = labelled(lines.filter((line) => line.points.some(Boolean)), frame);
  if (!rows.length) return null;
  const width = Math.max(frame.width, names + 200);
  const [left, right, bottom] = [48, width - names - 26, plotHeight(rows)];
  const x = (n) => left + ((right - left) * (n + 0.4)) / (plot.ticks.length - 0.4);
  const y = scale(known(rows.flatMap((row) => row.points)), bottom, 4);
  const placed = rows.map((row, nth) => {
    const aside = row.points.some((point) => point?.[1] != null) ? 4 * (nth - (rows.length - 1) / 2) : 0; // so that no whisker hides another
    const points = row.points.flatMap((point, n) => (point ? [[x(n) + aside, y(point[0]), point]] : []));
    return { row, points, y: points.at(-1)[1], left: 0, right: 1 };
  });
  separate(placed, 4, bottom);
  const series = placed.map(({ row, points, y: labelY }) => svg("g", { class: "series" },
    svg("polyline", { points: points.map(([a, b]) => `${a},${b}`).join(" "), fill: "none", stroke: row.colour, "stroke-width": row.control ? 1.25 : 1.8, "stroke-dasharray": row.control ? "2 3" : row.dashed && "7 3" }),
    leader(row, ...points.at(-1).slice(0, 2), right + 14, labelY), dot(row, right + 14, labelY, 3.5),
    points.map(([a, b, [score, low, high]]) => [
      low != null && svg("path", { d: `M${a} ${y(low)}V${y(high)}`, stroke: row.colour, opacity: 0.5 }),
      fill(dot(row, a, b, 3.2), {}, [svg("title", {}, `${row.name}: ${score.toFixed(2)}`)]),
    ]),
    nameText(row, right + 23, labelY)));
  const longest = Math.max(...plot.ticks.map(widthOf));
  const below = longest + 6 > x(1) - x(0) ? longest + 10 : 20; // names that would touch stand upright
  const ticks = plot.ticks.map((tick, n) => svg("text", below > 20
    ? { transform: `translate(${x(n) + 4} ${bottom + 8}) rotate(-90)`, "text-anchor": "end" } : { x: x(n), y: bottom + 18, "text-anchor": "middle" }, tick));
  return [width, bottom + below + 20, yGrid(y, left, right), ticks, series, xTitle(plot.across, (left + right) / 2, bottom + below + 16), yTitle(plot.measure, bottom / 2)];
}

function significanceMatrix(holder, data, m) {
  const tests = new Map(data.tests[m].flatMap(([a, b, ...test]) => [[`${a} ${b}`, test], [`${b} ${a}`, test]]));
  const tested = new Set(data.tests[m].flatMap(([a, b]) => [a, b]));
  const columns = [...data.rows.keys()].filter((n) => tested.has(n));
  const names = shortNames(columns.map((n) => data.rows[n].name), 26);
  const cell = (a, b) => {
    if (!tests.has(`${a} ${b}`)) return el("td");
    const [p, significant] = tests.get(`${a} ${b}`);
    const gap = data.rows[a].scores[m][0] - data.rows[b].scores[m][0];
    return el("td", { class: significant && (gap > 0 === data.metrics[m].higher ? "better" : "worse") },
      `${gap < 0 ? "−" : "+"}${Math.abs(gap).toFixed(1)}`, el("small", {}, p < 0.001 ? "<0.001" : p.toFixed(3)));
  };
  holder.replaceChildren(el("table", { class: columns.length > CROWD + 3 && "crowded", style: { "--columns": columns.length + 1, "--share": `${85 / columns.length}%` } },
    el("thead", {}, el("tr", {}, el("th"), columns.map((n) => el("th", { scope: "col", class: "column", title: data.rows[n].name }, el("span", {}, names.get(data.rows[n].name)))))),
    el("tbody", {}, columns.filter((n) => !data.rows[n].control).map((a) =>
      el("tr", {}, el("th", { scope: "row" }, el("span", {}, data.rows[a].name)), columns.map((b) => cell(a, b)))))));
}

// A chart that needs more room than its card has is shown smaller.
function showChart(id, { heading, title, file, caption, make }) {
  const holder = $(id);
  const [width, height, ...parts] = make({ width: holder.clientWidth, letters: holder.clientWidth < 420 ? 18 : 32 }) ?? [];
  const shrink = Math.min(1, holder.clientWidth / width);
  $(`${id}-title`).textContent = heading;
  $(`${id}-caption`).textContent = caption;
  holder.replaceChildren(width ? svg("svg", { width: shrink * width, height: shrink * height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title }, ...parts) : "No scores.");
  $(`${id}-title`).nextElementSibling.onclick = () => width && saveChart(title, caption, file, make);
}

// For a paper: light, with its title and whole names. It has no style sheet, so each part carries its look.
function saveChart(title, caption, file, make) {
  const [inner, height, ...parts] = make({ width: 720, letters: Infinity });
  const width = Math.max(inner, 1.25 * widthOf(title), widthOf(caption)) + 24;
  const chart = svg("svg", { width, height: height + 74, viewBox: `0 0 ${width} ${height + 74}` },
    svg("rect", { width, height: height + 74, fill: "#fff" }),
    svg("text", { x: 12, y: 24, style: { "font-size": "15px" } }, title),
    svg("g", { transform: "translate(12 42)" }, ...parts),
    svg("text", { class: "tick", x: 12, y: height + 62 }, caption));
  const stage = document.body.appendChild(el("div", { class: "chart light offstage" }, chart));
  for (const part of chart.querySelectorAll("text, line, path, polyline")) {
    const look = getComputedStyle(part);
    const fonts = part.tagName === "text" ? ["paint-order", "font-family", "font-size", "font-style"] : [];
    for (const name of ["fill", "stroke", "stroke-width", ...fonts]) part.setAttribute(name, look.getPropertyValue(name));
  }
  stage.remove();
  el("a", { href: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(chart))}`, download: `${file}.svg` }).click();
}

function startCharts(data) {
  const names = data.metrics.map((metric) => metric.name);
  // Rule-based systems often all hallucinate 0, so a measure that tells them apart comes first.
  const varies = (name) => new Set(data.systems.map((row) => row.scores[names.indexOf(name)][0])).size > 1;
  const measured = FAITHFULNESS.filter((name) => names.includes(name) && name !== data.headline);
  const faithful = measured.find(varies) ?? measured[0];
  const whiskers = data.intervals ? "Whiskers are 95% intervals. " : "";
  const best = data.systems.length > MOST_ROWS ? `These are the ${MOST_ROWS} best systems. ` : "";
  const named = (heading) => ({ heading, title: `${heading}, on ${data.count}`, file: heading.toLowerCase().replace(/[^\p{L}\p{N}_+.]+/gu, "-") });
  const showPlot = (id, plot, lines, more = "") =>
    showChart(id, { ...named(`${names[+$("metric").value]} by ${plot.across}`), caption: `${plot.caption} ${more}`, make: (frame) => lineChart(frame, plot, lines) });
  $("against").append(new Option("length", -1), ...names.map((name, n) => new Option(name, n, false, name === faithful)));
  const draw = () => {
    const [m, against, controls] = [+$("metric").value, +$("against").value, $("with-controls").checked];
    const other = against < 0 ? "length" : names[against];
    showChart("intervals", { ...named(`${names[m]} by system`), caption: whiskers + best, make: (frame) => intervalChart(frame, data, m) });
    showChart("scatter", {
      ...named(`${names[m]} against ${other}`),
      ...(FAITHFULNESS.includes(other) && !FAITHFULNESS.includes(names[m]) && { heading: "Quality against faithfulness" }),
      caption: (against < 0 ? "" : `Best is ${data.metrics[m].higher ? "top" : "bottom"} ${data.metrics[against].higher ? "right" : "left"}. `) + whiskers + best,
      make: (frame) => scatterChart(frame, data, m, against, controls),
    });
    if (against >= 0) $("scatter-caption").append(`${other}: ${data.metrics[against].meaning}`);
    if ($("buckets")) {
      const rows = leading(data, m, controls);
      const lines = data.bySize[m].series.filter((line) => rows.includes(data.rows[line.row]));
      showPlot("buckets", data.bySize[m], lines.map((line) => ({ ...data.rows[line.row], points: line.points })), best);
    }
    data.sweeps.forEach((plots, n) => showPlot(`sweep-${n}`, plots[m], plots[m].series.map((line, nth) => ({ ...line, ...lookOf(nth) }))));
    if ($("matrix")) significanceMatrix($("matrix"), data, m);
  };
  $("against").onchange = $("with-controls").onchange = draw;
  let width = $("intervals").clientWidth;
  addEventListener("resize", () => width !== (width = $("intervals").clientWidth) && !matchMedia("print").matches && draw());
  return draw;
}
