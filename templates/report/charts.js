// The charts, drawn as SVG at the width that they have. `m` is a metric's place in `data.metrics`.
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const LINE = 15;
const CROWD = 8; // with more rows than this, names no longer fit beside their points
const FAITHFULNESS = ["fact-precision", "fact-recall", "hallucination", "coverage", "CHAIR-s", "CHAIR-i"];

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12.5px ${getComputedStyle(document.body).fontFamily}`;

// Cut in the middle, since like systems' names tend to differ at the end.
function shorten(name, most) {
  const letters = [...name];
  return letters.length > most ? `${letters.slice(0, most - 6).join("")}…${letters.slice(-5).join("")}` : name;
}

const mostLetters = (holder) => (holder.clientWidth < 420 ? 17 : 26);
const nameWidth = (rows, most) => Math.max(...rows.map((row) => ruler.measureText(shorten(row.name, most)).width));
const nameText = (row, x, y, most, more = {}) =>
  svg("text", { x, y: y + 4, class: `halo${row.control ? " control" : ""}`, ...more }, shorten(row.name, most));
const dot = (row, cx, cy, r) =>
  svg("circle", { cx, cy, r, stroke: row.colour, "stroke-width": 1.5, fill: row.control ? "var(--card)" : row.colour });

// A function from values to pixels, whose `ticks` are round numbers among the values.
function scale(values, from, to) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = (most - least) / 12 || 1;
  const [low, high] = [least >= 0 ? Math.max(0, least - margin) : least - margin, most + margin / 3];
  const rough = (high - low) / 6;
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

const plotHeight = (data) => Math.max(270, 21 * data.rows.length);
const leader = (row, x1, y1, x2, y2) => svg("line", { x1, y1, x2, y2, stroke: row.colour, "stroke-dasharray": "1 2" });

const xGrid = (x, top, bottom) => x.ticks.flatMap((tick) => [
  svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom }),
  svg("text", { class: "tick", x: x(tick), y: bottom + 16, "text-anchor": "middle" }, String(tick)),
]);
const yGrid = (y, left, right) => y.ticks.flatMap((tick) => [
  svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
  svg("text", { class: "tick", x: left - 7, y: y(tick) + 4, "text-anchor": "end" }, String(tick)),
]);

function draw(holder, height, label, ...parts) {
  const width = holder.clientWidth;
  holder.replaceChildren(svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, ...parts));
}

function intervalChart(holder, data, m) {
  const sign = data.metrics[m].higher ? -1 : 1;
  const rows = data.rows.filter((row) => row.scores[m][0] != null)
    .sort((a, b) => a.control - b.control || sign * (a.scores[m][0] - b.scores[m][0]));
  const step = Math.min(60, (plotHeight(data) + 30) / rows.length);
  const most = mostLetters(holder);
  const [left, bottom] = [nameWidth(rows, most) + 8, step * rows.length];
  const x = scale([0, ...rows.flatMap((row) => row.scores[m]).filter((v) => v != null)], left, holder.clientWidth - 34);
  const bars = rows.map((row, n) => {
    const [score, low, high] = row.scores[m];
    const y = step * (n + 0.5);
    return svg("g", {},
      svg("title", {}, `${row.name}: ${score.toFixed(2)}${low == null ? "" : ` (${low.toFixed(2)} to ${high.toFixed(2)})`}`),
      nameText(row, left - 8, y, most, { "text-anchor": "end" }),
      svg("rect", { x: Math.min(x(0), x(score)), y: y - step / 4, width: Math.abs(x(score) - x(0)), height: step / 2, rx: 2, fill: row.colour, opacity: row.control ? 0.45 : 0.85 }),
      low != null && svg("path", { d: `M${x(low)} ${y - 4}v8m0-4H${x(high)}m0-4v8`, stroke: "var(--ink)", fill: "none" }),
      svg("text", { class: "halo", x: x(Math.max(0, score, high ?? 0)) + 6, y: y + 4 }, score.toFixed(1)));
  });
  draw(holder, bottom + 22, `${data.metrics[m].name} of each system`, xGrid(x, 0, bottom), bars);
}

// `against` is a metric's place, or -1 for the length of the texts.
function scatterChart(holder, data, m, against, controls) {
  const across = (row) => (against < 0 ? [row.words] : row.scores[against]);
  const rows = data.rows.filter((row) => (controls || !row.control) && row.scores[m][0] != null && across(row)[0] != null);
  if (!rows.length) return holder.replaceChildren();
  const [most, crowded] = [mostLetters(holder), rows.length > CROWD];
  const [left, right, top, bottom] = [44, holder.clientWidth - (crowded ? nameWidth(rows, most) + 12 : 6), 4, plotHeight(data)];
  const known = (values) => values.flat().filter((value) => value != null);
  const x = scale(known(rows.map(across)), left + 8, right - 8);
  const y = scale(known(rows.map((row) => row.scores[m])), bottom, top);
  const titleOf = (metric) => `${metric.name}${metric.higher ? "" : " (lower is better)"}`;
  const xTitle = against < 0 ? "words per text" : titleOf(data.metrics[against]);
  const labels = rows.map((row) => {
    const [at, width] = [crowded ? right : x(across(row)[0]), nameWidth([row], most) + 12];
    const before = !crowded && at + width > right;
    return { row, at, before, y: y(row.scores[m][0]), left: at - (before ? width : 6), right: at + (before ? 6 : width) };
  });
  separate(labels, top, bottom - 6);
  const points = labels.map(({ row, at, before, y: labelY }) => {
    const [[a, aLow, aHigh], [b, bLow, bHigh]] = [across(row), row.scores[m]];
    const end = at + (before ? -11 : 11);
    const whiskers = (aLow == null ? "" : `M${x(aLow)} ${y(b)}H${x(aHigh)}`) + (bLow == null ? "" : `M${x(a)} ${y(bLow)}V${y(bHigh)}`);
    return svg("g", { class: "series" },
      svg("title", {}, `${row.name}: ${b.toFixed(2)} at ${a.toFixed(2)}`),
      svg("path", { d: whiskers, stroke: row.colour, opacity: 0.35 }),
      leader(row, x(a), y(b), end, labelY), dot(row, x(a), y(b), 4.5),
      nameText(row, end, labelY, most, { "text-anchor": before ? "end" : "start" }));
  });
  draw(holder, bottom + 38, `${data.metrics[m].name} against ${xTitle}`, xGrid(x, top, bottom), yGrid(y, left, right), points,
    svg("text", { class: "tick", x: (left + right) / 2, y: bottom + 35, "text-anchor": "middle" }, xTitle),
    svg("text", { class: "tick", transform: `translate(8 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, titleOf(data.metrics[m])));
}

function bucketChart(holder, data, m, controls) {
  const rows = data.rows.filter((row) => (controls || !row.control) && row.buckets[m].some((score) => score != null));
  if (!rows.length) return holder.replaceChildren();
  const most = mostLetters(holder);
  const [left, right, bottom] = [30, holder.clientWidth - nameWidth(rows, most) - 16, plotHeight(data)];
  const x = (n) => left + ((right - left) * (n + 0.4)) / (data.buckets.length - 0.4);
  const y = scale(rows.flatMap((row) => row.buckets[m]).filter((score) => score != null), bottom, 4);
  const lines = rows.map((row) => {
    const points = row.buckets[m].flatMap((score, n) => (score == null ? [] : [[x(n), y(score), score]]));
    return { row, points, y: points.at(-1)[1], left: 0, right: 1 };
  });
  separate(lines, 4, bottom);
  const series = lines.map(({ row, points, y: labelY }) => svg("g", { class: "series" },
    svg("polyline", { points: points.map(([a, b]) => `${a},${b}`).join(" "), fill: "none", stroke: row.colour, "stroke-width": row.control ? 1.25 : 2, "stroke-dasharray": row.control && "4 3" }),
    leader(row, ...points.at(-1).slice(0, 2), right + 10, labelY),
    points.map(([a, b, score]) => fill(dot(row, a, b, 3), {}, [svg("title", {}, `${row.name}: ${score.toFixed(2)}`)])),
    nameText(row, right + 14, labelY, most)));
  const ticks = data.buckets.map(([label, size], n) => [
    svg("text", { x: x(n), y: bottom + 18, "text-anchor": "middle" }, label),
    svg("text", { class: "tick", x: x(n), y: bottom + 33, "text-anchor": "middle" }, `n=${size}`),
  ]);
  draw(holder, bottom + 38, `${data.metrics[m].name} by ${data.bucketsBy}`, yGrid(y, left, right), ticks, series);
}

function significanceMatrix(holder, data, m) {
  const tests = new Map(data.tests[m].flatMap(([a, b, ...test]) => [[`${a} ${b}`, test], [`${b} ${a}`, test]]));
  const columns = [...data.rows.keys()].filter((n) => data.tests[m].some(([a, b]) => a === n || b === n));
  const cell = (a, b) => {
    if (!tests.has(`${a} ${b}`)) return el("td");
    const [p, significant] = tests.get(`${a} ${b}`);
    const gap = data.rows[a].scores[m][0] - data.rows[b].scores[m][0];
    return el("td", { class: significant && (gap > 0 === data.metrics[m].higher ? "better" : "worse") },
      `${gap < 0 ? "−" : "+"}${Math.abs(gap).toFixed(1)}`, el("small", {}, p < 0.001 ? "<0.001" : p.toFixed(3)));
  };
  holder.replaceChildren(el("table", { class: columns.length > CROWD + 3 && "crowded", style: { "--columns": columns.length + 1, "--share": `${85 / columns.length}%` } },
    el("thead", {}, el("tr", {}, el("th"), columns.map((n) => el("th", { scope: "col", class: "column", title: data.rows[n].name }, el("span", {}, shorten(data.rows[n].name, 26)))))),
    el("tbody", {}, columns.filter((n) => !data.rows[n].control).map((a) =>
      el("tr", {}, el("th", { scope: "row" }, el("span", {}, data.rows[a].name)), columns.map((b) => cell(a, b)))))));
}

// A chart as a file of its own, for a paper. It has no style sheet, so each part carries its look.
function saveChart(holder) {
  const chart = holder.firstChild;
  if (!chart) return;
  const copy = chart.cloneNode(true);
  const parts = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((part, n) => {
    const look = getComputedStyle(part);
    for (const name of ["fill", "stroke", "stroke-width", "paint-order", "font-family", "font-size", "font-style"]) {
      parts[n].setAttribute(name, look.getPropertyValue(name));
    }
  });
  copy.style.background = getComputedStyle(holder.parentNode).backgroundColor;
  const href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  el("a", { href, download: `${holder.id}.svg` }).click();
}

function startCharts(data) {
  const names = data.metrics.map((metric) => metric.name);
  // Rule-based systems often all hallucinate 0, so a measure that tells them apart comes first.
  const varies = (name) => new Set(data.rows.filter((row) => !row.control).map((row) => row.scores[names.indexOf(name)][0])).size > 1;
  const measured = FAITHFULNESS.filter((name) => names.includes(name) && name !== data.headline);
  const faithful = measured.find(varies) ?? measured[0];
  $("metric").append(...names.map((name, n) => new Option(name, n, false, name === data.headline)));
  $("against").append(new Option("length", -1), ...names.map((name, n) => new Option(name, n, false, name === faithful)));
  const redraw = () => {
    const [m, against] = [+$("metric").value, +$("against").value];
    const other = against < 0 ? "length" : names[against];
    for (const span of document.querySelectorAll(".metric-name")) span.textContent = names[m];
    const trade = FAITHFULNESS.includes(other) && !FAITHFULNESS.includes(names[m]);
    $("scatter-title").textContent = trade ? "Quality against faithfulness" : `${names[m]} against ${other}`;
    $("scatter-caption").textContent = against >= 0
      ? `Best is ${data.metrics[m].higher ? "top" : "bottom"} ${data.metrics[against].higher ? "right" : "left"}. Whiskers are 95% intervals.`
      : `Whiskers are 95% intervals.${faithful ? "" : " Faithfulness needs photos or triples, and a metric such as hallucination."}`;
    intervalChart($("intervals"), data, m);
    scatterChart($("scatter"), data, m, against, $("with-controls").checked);
    if ($("buckets")) bucketChart($("buckets"), data, m, $("with-controls").checked);
    if ($("matrix")) significanceMatrix($("matrix"), data, m);
  };
  $("metric").onchange = $("against").onchange = $("with-controls").onchange = redraw;
  for (const button of document.querySelectorAll(".save")) button.onclick = () => saveChart(button.parentNode.nextElementSibling);
  let width = $("intervals").clientWidth;
  addEventListener("resize", () => width !== (width = $("intervals").clientWidth) && redraw());
  redraw();
}
