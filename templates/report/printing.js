// Paper does not scroll, so a wide table is printed as blocks of columns, each with the rows' names.
const PAPER = 640; // pixels of A4 or Letter, inside the margins and a card

function printedBlocks(table) {
  const trial = el("div", { class: "printed offstage" }, table.cloneNode(true));
  table.after(trial);
  const headings = [...trial.firstChild.tHead.rows[0].cells];
  const widths = headings.map((heading) => heading.getBoundingClientRect().width);
  const labels = Math.max(1, headings.findIndex((heading) => heading.matches(".number, .column")));
  trial.remove();
  const names = [...widths.keys()].slice(0, labels);
  const blocks = [[...names]];
  for (let column = labels; column < widths.length; column++) {
    const wide = [...blocks.at(-1), column].reduce((sum, n) => sum + widths[n], 0) > PAPER;
    if (wide && blocks.at(-1).length > labels) blocks.push([...names]);
    blocks.at(-1).push(column);
  }
  return el("div", { class: "printed" }, blocks.map((columns) => {
    const copy = table.cloneNode(true);
    for (const row of copy.rows) [...row.cells].forEach((cell, n) => columns.includes(n) || cell.remove());
    return copy;
  }));
}

function forPaper(printing) {
  for (const old of document.querySelectorAll(".printed")) old.remove();
  for (const closed of printing ? document.querySelectorAll("details") : []) closed.open = true;
  for (const table of printing ? document.querySelectorAll(".card:not([hidden]) .scroll > table") : []) table.after(printedBlocks(table));
}

addEventListener("beforeprint", () => forPaper(true));
addEventListener("afterprint", () => forPaper(matchMedia("print").matches));
matchMedia("print").addEventListener("change", ({ matches }) => matches === !document.querySelector(".printed") && forPaper(matches));
