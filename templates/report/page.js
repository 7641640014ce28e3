// Sorts and tints the tables, reads the data, and starts the charts and the gallery.
const COLOURS = ["#2f6fde", "#e8702a", "#1a9e77", "#b14fc5", "#d6a100", "#d8436b", "#17a5c4", "#8c6a48", "#7a9a1f", "#6f62d9"];
const CONTROL_COLOUR = "#8a909c";

function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const numeric = heading.classList.contains("number");
    const bestFirst = numeric && !heading.textContent.includes("↓") ? "descending" : "ascending";
    const parts = heading.textContent.split(/(?=-syn$)/); // two lines keep the columns narrow
    heading.replaceChildren(el("button", { title: "Sort" }, parts.map((part) => el("span", {}, part))));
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

function startGrids(menu) {
  const cards = [...document.querySelectorAll(".one-grid")];
  for (const card of cards) {
    const cells = [...card.querySelectorAll("[data-value]")];
    const values = cells.map((cell) => +cell.dataset.value);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    shade(cells, ...(+card.querySelector(".best")?.dataset.value === most ? [least, most] : [most, least]));
  }
  menu.onchange = () => cards.forEach((card, n) => (card.hidden = n !== menu.selectedIndex));
  addEventListener("pageshow", menu.onchange); // after Back, the menu keeps its choice
}

document.querySelectorAll("table:not(.identical, .grid)").forEach(makeSortable);
shade(document.querySelectorAll(".identical [data-value], .spread [data-value]"), 0, 100);
if ($("grid-metric")) startGrids($("grid-metric"));
readData().then((data) => {
  data.rows.forEach((row, n) => (row.colour = row.control ? CONTROL_COLOUR : COLOURS[n % COLOURS.length]));
  for (const heading of document.querySelectorAll("tbody th")) {
    const row = data.rows.find(({ name, control }) => name === heading.textContent && !control && !heading.closest("#grid"));
    heading.replaceChildren(el("span", row ? { class: "swatch", style: { "--colour": row.colour } } : {}, heading.textContent));
  }
  const headline = data.metrics.find(({ name }) => name === data.headline);
  for (const heading of document.querySelectorAll(".leaderboard thead .number")) {
    if (heading.textContent.replace(" ↓", "") === data.headline) heading.setAttribute("aria-sort", headline.higher ? "descending" : "ascending");
  }
  if (headline) startCharts(data);
  startGallery(data, JSON.parse($("thumbnails").textContent));
});
