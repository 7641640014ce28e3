// Sorts and tints the tables, reads the data, and starts the charts and the gallery.
const COLOURS = [
  "#2f6fde", "#e8702a", "#1a9e77", "#b14fc5", "#d6a100", "#d8436b", "#17a5c4", "#8c6a48", "#7a9a1f", "#6f62d9",
  "#f08fc0", "#0b6e62", "#b0201a", "#8fb8f0", "#4fd05a", "#86357a", "#f2b27a", "#4b6a88", "#c2cc3a", "#ff3df0",
];
const CONTROL_COLOUR = "#8a909c";

// With the five shapes, a hundred rows each have a look of their own.
const lookOf = (n) => ({ colour: COLOURS[n % COLOURS.length], shape: (n + Math.floor(n / COLOURS.length)) % SHAPES.length, dashed: n % 20 >= 10 });

function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const numeric = heading.classList.contains("number");
    const bestFirst = numeric && !heading.textContent.includes("↓") ? "descending" : "ascending";
    const parts = heading.textContent.split(/(?=-syn$)/); // two lines keep the columns narrow
    heading.replaceChildren(el("button", {}, parts.map((part) => el("span", {}, part))));
    heading.onclick = () => {
      const again = heading.getAttribute("aria-sort") === bestFirst;
      const ascending = again !== (bestFirst === "ascending");
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const compare = (a, b) => !numeric ? a.textContent.localeCompare(b.textContent) : a.dataset.value - b.dataset.value;
      const lacks = (row) => numeric && !("value" in row.cells[column].dataset);
      for (const body of table.tBodies) {
        body.append(...[...body.rows].sort((a, b) =>
          lacks(a) - lacks(b) || (ascending ? 1 : -1) * compare(a.cells[column], b.cells[column]) || 0));
      }
    };
  });
}

async function readData() {
  const { dataset, textContent } = $("data");
  if (dataset.encoding === "json") return JSON.parse(textContent);
  const text = atob(textContent);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Tints each number by where it lies from `least`, which is left plain, to `most`.
function shade(cells, least, most) {
  for (const cell of cells) cell.style.setProperty("--shade", `${(100 * (cell.dataset.value - least)) / (most - least) || 0}%`);
}

function startGrids() {
  const cards = [...document.querySelectorAll(".one-grid")];
  for (const card of cards) {
    const cells = [...card.querySelectorAll("[data-value]")];
    const values = cells.map((cell) => +cell.dataset.value);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    shade(cells, ...(+card.querySelector(".best")?.dataset.value === most ? [least, most] : [most, least]));
  }
  return () => cards.forEach((card, n) => (card.hidden = n !== +$("metric").value));
}

// The page keeps its own choices in the history, since a browser brings back a menu's choice but
// not what was drawn for it. Each part gives a function that draws it from the menus.
function start(data, parts) {
  const fields = [...document.querySelectorAll("select[id], input[id]")];
  const held = (field) => (field.type === "checkbox" ? "checked" : "value");
  const remember = () => history.replaceState({
    run: data.created, fields: Object.fromEntries(fields.map((field) => [field.id, field[held(field)]])), gallery: data.gallery,
  }, "");
  if (history.state?.run === data.created) {
    for (const field of fields) field[held(field)] = history.state.fields[field.id];
    Object.assign(data.gallery, history.state.gallery);
  }
  const drawAll = () => {
    const metric = data.metrics[+$("metric").value];
    for (const span of document.querySelectorAll(".metric-name")) span.textContent = metric.name;
    for (const line of document.querySelectorAll(".metric-meaning")) line.replaceChildren(el("b", {}, metric.name), `: ${metric.meaning}`);
    for (const draw of parts) draw();
  };
  $("metric").onchange = drawAll;
  for (const name of ["change", "click", "hashchange"]) addEventListener(name, remember);
  $("search").addEventListener("keyup", remember);
  addEventListener("pagehide", remember);
  drawAll();
}

// A table scrolls in a box of its own, so its headings must also follow the page.
addEventListener("scroll", () => {
  const top = document.querySelector("nav").offsetHeight;
  const places = [...document.querySelectorAll(".scroll")].map((box) => [box, box.getBoundingClientRect()]);
  for (const [box, at] of places) box.style.setProperty("--above", `${at.top < top && top < at.bottom ? top - at.top : 0}px`);
}, { passive: true });

document.querySelectorAll("table:not(.identical, .grid)").forEach(makeSortable);
shade(document.querySelectorAll(".identical [data-value], .spread [data-value]"), 0, 100);
readData().then((data) => {
  data.rows.forEach((row, n) => Object.assign(row, row.control ? { colour: CONTROL_COLOUR, shape: 0 } : lookOf(n)));
  data.systems = data.rows.filter((row) => !row.control);
  data.gallery = { page: 0, hidden: [] };
  const byName = new Map(data.systems.map((row) => [row.name, row]));
  for (const heading of document.querySelectorAll("tbody th")) {
    const row = !heading.closest("#grid") && byName.get(heading.textContent);
    heading.replaceChildren(el("span", row ? { class: "swatch", style: { "--colour": row.colour } } : {}, heading.textContent));
  }
  const headline = data.metrics.find(({ name }) => name === data.headline);
  for (const heading of document.querySelectorAll(".leaderboard thead .number")) {
    if (heading.textContent.replace(" ↓", "") === data.headline) heading.setAttribute("aria-sort", headline.higher ? "descending" : "ascending");
  }
  $("metric").append(...data.metrics.map(({ name }, n) => new Option(name, n, false, name === data.headline)));
  const gallery = startGallery(data, JSON.parse($("thumbnails").textContent));
  start(data, [startGrids(), headline && startCharts(data), $("why") && startWhy(data), gallery].filter(Boolean));
});
