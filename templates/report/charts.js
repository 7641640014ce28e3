// The charts, drawn as SVG at the width that they have. `m` is a metric's place in `data.metrics`.
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const LETTER = 6.8; // pixels, about, at the charts' font size
const LINE = 15;
const FAITHFULNESS = ["hallucination", "coverage", "chair-s", "chair-i"];

const shorten = (name, most) => ([...name].length > most ? [...name].slice(0, most - 1).join("") + "…" : name);
const nameWidth = (rows, most) => LETTER * Math.max(...rows.map((row) => shorten(row.name, most).length));
const nameText = (row, x, y, most, more = {}) =>
  svg("text", { x, y: y + 4, class: `halo${row.control ? " control" : ""}`, ...more }, shorten(row.name, most));
const dot = (row, cx, cy, r) =>
  svg("circle", { cx, cy, r, stroke: row.colour, "stroke-width": 1.5, fill: row.control ? "var(--card)" : row.colour });

// A function from values to pixels, whose `ticks` are round numbers that span the values.
function scale(values, from, to) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (low === high) [low, high] = [low === 0 ? 0 : low - 1, high + 1];
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const place = (value) => from + ((value / step - first) / (last - first)) * (to - from);
  place.ticks = Array.from({ length: last - first + 1 }, (_, n) => +((first + n) * step).toPrecision(12));
  return place;
}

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
  const step = Math.max(24, Math.min(42, 330 / rows.length));
  const [left, bottom] = [nameWidth(rows, 17) + 8, step * rows.length];
  const x = scale([0, ...rows.flatMap((row) => row.scores[m]).filter((v) => v != null)], left, holder.clientWidth - 44);
  const bars = rows.map((row, n) => {
    const [score, low, high] = row.scores[m];
    const y = step * (n + 0.5);
    return svg("g", {},
      svg("title", {}, `${row.name}: ${score.toFixed(2)}${low == null ? "" : ` (${low.toFixed(2)} to ${high.toFixed(2)})`}`),
      nameText(row, left - 8, y, 17, { "text-anchor": "end" }),
      svg("rect", { x: Math.min(x(0), x(score)), y: y - step / 4, width: Math.abs(x(score) - x(0)), height: step / 2, rx: 2, fill: row.colour, opacity: row.control ? 0.45 : 0.85 }),
      low != null && svg("path", { d: `M${x(low)} ${y - 4}v8m0-4H${x(high)}m0-4v8`, stroke: "var(--ink)", fill: "none" }),
      svg("text", { class: "halo", x: x(Math.max(0, score, high ?? 0)) + 6, y: y + 4 }, score.toFixed(1)));
  });
  draw(holder, bottom + 22, `${data.metrics[m].name} of each system`, xGrid(x, 0, bottom), bars);
}

// The nearest spot for a label that covers no earlier label and no point.
function freeSpot(x, y, width, taken, right, bottom) {
  const clear = ([a, b]) => a >= 30 && a + width <= right && b > 0 && b < bottom - 4 &&
    taken.every(([c, d, other]) => a > c + other || c > a + width || Math.abs(b - d) >= LINE - 2);
  const spots = [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5].flatMap((n) => [[x + 10, y + n * LINE], [x - 10 - width, y + n * LINE]]);
  const spot = spots.find(clear);
  if (spot) taken.push([...spot, width]);
  return spot;
}

// `against` is a metric's place, or -1 for the length of the texts.
function scatterChart(holder, data, m, against) {
  const across = (row) => (against < 0 ? [row.words] : row.scores[against]);
  const rows = data.rows.filter((row) => row.scores[m][0] != null && across(row)[0] != null);
  const [left, right, top, bottom] = [46, holder.clientWidth - 12, 8, 270];
  const known = (values) => values.flat().filter((value) => value != null);
  const x = scale(known(rows.map(across)), left + 10, right - 10);
  const y = scale(known(rows.map((row) => row.scores[m])), bottom - 6, top);
  const taken = rows.map((row) => [x(across(row)[0]) - 5, y(row.scores[m][0]), 10]);
  const titleOf = (metric) => `${metric.name}${metric.higher ? "" : " (lower is better)"}`;
  const xTitle = against < 0 ? "words a text" : titleOf(data.metrics[against]);
  const points = rows.map((row) => {
    const [[a, aLow, aHigh], [b, bLow, bHigh]] = [across(row), row.scores[m]];
    const width = nameWidth([row], 20);
    const spot = freeSpot(x(a), y(b), width, taken, right + 12, bottom);
    const before = spot && spot[0] < x(a);
    const end = spot && spot[0] + (before ? width : 0);
    const whiskers = (aLow == null ? "" : `M${x(aLow)} ${y(b)}H${x(aHigh)}`) + (bLow == null ? "" : `M${x(a)} ${y(bLow)}V${y(bHigh)}`);
    return svg("g", { class: "series" },
      svg("title", {}, `${row.name}: ${b.toFixed(2)} at ${a.toFixed(2)}`),
      svg("path", { d: whiskers, stroke: row.colour, opacity: 0.45 }),
      spot && spot[1] !== y(b) && svg("line", { x1: x(a), y1: y(b), x2: end, y2: spot[1], stroke: row.colour, "stroke-dasharray": "1 2" }),
      dot(row, x(a), y(b), 5),
      spot && nameText(row, end, spot[1], 20, { "text-anchor": before ? "end" : "start" }));
  });
  draw(holder, bottom + 38, `${data.metrics[m].name} against ${xTitle}`, xGrid(x, top, bottom), yGrid(y, left, right), points,
    svg("text", { class: "tick", x: (left + right) / 2, y: bottom + 35, "text-anchor": "middle" }, xTitle),
    svg("text", { class: "tick", transform: `translate(8 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, titleOf(data.metrics[m])));
}

function bucketChart(holder, data, m) {
  const rows = data.rows.filter((row) => row.buckets[m].some((score) => score != null));
  if (!rows.length) return holder.replaceChildren();
  const most = holder.clientWidth < 420 ? 12 : 20;
  const [left, right, bottom] = [34, holder.clientWidth - nameWidth(rows, most) - 16, Math.max(270, LINE * (rows.length + 1))];
  const x = (n) => left + ((right - left) * (n + 0.5)) / (data.buckets.length - 0.35);
  const y = scale(rows.flatMap((row) => row.buckets[m]).filter((score) => score != null), bottom, 8);
  const lines = rows.map((row) => {
    const points = row.buckets[m].flatMap((score, n) => (score == null ? [] : [[x(n), y(score), score]]));
    return { row, points, label: points.at(-1)[1] };
  }).sort((a, b) => a.label - b.label);
  // Push the names apart, downwards and then back up from the bottom edge.
  lines.forEach((line, n) => (line.label = Math.max(line.label, n ? lines[n - 1].label + LINE : 0)));
  lines.reduceRight((limit, line) => (line.label = Math.min(line.label, limit)) - LINE, bottom);
  const series = lines.map(({ row, points, label }) => svg("g", { class: "series" },
    svg("polyline", { points: points.map(([a, b]) => `${a},${b}`).join(" "), fill: "none", stroke: row.colour, "stroke-width": row.control ? 1.25 : 2, "stroke-dasharray": row.control && "4 3" }),
    svg("line", { x1: points.at(-1)[0], y1: points.at(-1)[1], x2: right + 10, y2: label, stroke: row.colour, "stroke-dasharray": "1 2" }),
    points.map(([a, b, score]) => fill(dot(row, a, b, 3), {}, [svg("title", {}, `${row.name}: ${score.toFixed(2)}`)])),
    nameText(row, right + 14, label, most)));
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
  holder.replaceChildren(el("table", {},
    el("thead", {}, el("tr", {}, el("th"), columns.map((n) => el("th", { scope: "col", title: data.rows[n].name }, shorten(data.rows[n].name, 18))))),
    el("tbody", {}, columns.filter((n) => !data.rows[n].control).map((a) =>
      el("tr", {}, el("th", { scope: "row" }, el("span", {}, data.rows[a].name)), columns.map((b) => cell(a, b)))))));
}

function startCharts(data) {
  const names = data.metrics.map((metric) => metric.name);
  const faithful = FAITHFULNESS.find((name) => names.includes(name) && name !== data.headline);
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
    scatterChart($("scatter"), data, m, against);
    if ($("buckets")) bucketChart($("buckets"), data, m);
    if ($("matrix")) significanceMatrix($("matrix"), data, m);
  };
  $("metric").onchange = $("against").onchange = redraw;
  let width = $("intervals").clientWidth;
  addEventListener("resize", () => width !== (width = $("intervals").clientWidth) && redraw());
  redraw();
}
