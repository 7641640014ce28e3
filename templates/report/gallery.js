// The gallery. Only one page of items is in the document at a time, however long the run.
const PAGE = 20;
const FAULTS = { u: "Not supported", c: "Contradicted" };

function markedText({ text, marks }) {
  const letters = [...text]; // marks count characters, as Python does, not UTF-16 units
  const piece = (start, end) => letters.slice(start, end).join("");
  const marked = marks.map(([start, end, kind], n) => [
    piece(n ? marks[n - 1][1] : 0, start), el("mark", { class: kind, title: FAULTS[kind] }, piece(start, end)),
  ]);
  return [...marked.flat(), piece(marks.at(-1)?.[1] ?? 0)];
}

function outputView(row, output, m) {
  const text = output.error ? el("span", { class: "failed" }, output.error)
    : output.text.trim() ? markedText(output) : el("i", { class: "soft" }, "empty");
  return el("div", { class: "output" },
    el("span", { class: "name swatch", style: { "--colour": row.colour } }, row.name),
    el("div", { class: "said" },
      el("span", { class: "text", dir: "auto" }, text),
      output.missing && el("div", { class: "missing" }, el("span", { class: "label" }, "Not stated"), factsView(output.missing))),
    el("span", { class: "score" }, output.scores[m]?.toFixed(1),
      output.rating != null && el("small", {}, `rated ${output.rating.toFixed(1)}`)));
}

function itemView(item, rows, shown, m) {
  const { link, size } = item.photo;
  const missing = "This photo is not inside the report, and cannot be shown from here.";
  return el("article", { class: `card item${item.facts ? "" : " bare"}` },
    el("div", {},
      el("p", { class: "id" }, item.id),
      link && el("a", { href: link, target: "_blank" }, photoView(item.thumbnail ?? link, item.size ?? size, item.boxes, missing)),
      item.facts && factsView(item.facts)),
    el("div", {},
      el("div", { class: "outputs" }, shown.map((n) => outputView(rows[n], item.outputs[n], m))),
      item.references.length > 0 && el("div", {}, el("p", { class: "label" }, "References"), referencesView(item.references))));
}

// For each order, how early an item comes. Items without a value come last.
function urgency(order, item, a, b, m, higher) {
  const [one, other] = [item.outputs[a], item.outputs[b]];
  const good = (output) => (higher ? 1 : -1) * (output.scores[m] ?? NaN);
  const value = {
    input: () => 0,
    best: () => good(one),
    worst: () => -good(one),
    differ: () => Math.abs(good(one) - good(other)),
    ahead: () => good(one) - good(other),
    failed: () => item.outputs.filter((output) => output.error).length,
  }[order]();
  return Number.isNaN(value) ? -Number.MAX_VALUE : value;
}

function startGallery(data, thumbnails) {
  const systems = data.rows.filter((row) => !row.control);
  const hidden = new Set();
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const paired = () => ["differ", "ahead"].includes($("order").value);
  const shown = () => paired() ? [...new Set([+$("first").value, +$("second").value])]
    : [...systems.keys()].filter((n) => !hidden.has(n));
  let found = [];
  let page = 0;

  data.items.forEach((item, n) => (item.thumbnail = thumbnails[n]));

  function matches(item, words, visible) {
    item.own ??= fold([item.id, ...item.references, ...(item.facts ?? []).flat()].join(" "));
    return words.every((word) => item.own.includes(word) ||
      visible.some((n) => (item.outputs[n].folded ??= fold(item.outputs[n].text)).includes(word)));
  }

  function show(to) {
    page = to;
    const pages = Math.ceil(found.length / PAGE);
    const m = +$("item-metric").value;
    $("items").replaceChildren(...found.slice(page * PAGE, (page + 1) * PAGE).map((item) => itemView(item, systems, shown(), m)));
    $("found").textContent = `${found.length.toLocaleString("en")} of ${data.items.length.toLocaleString("en")} items.`;
    $("page").textContent = `Page ${page + 1} of ${pages}`;
    $("pager").hidden = pages < 2;
    $("previous").disabled = page === 0;
    $("next").disabled = page >= pages - 1;
  }

  function select() {
    const [order, a, b, m] = [$("order").value, +$("first").value, +$("second").value, +$("item-metric").value];
    const words = fold($("search").value).split(/\s+/).filter(Boolean);
    const visible = shown();
    $("first").parentNode.hidden = ["input", "failed"].includes(order);
    $("second").parentNode.hidden = !paired();
    $("shown").hidden = paired() || systems.length < 2;
    found = data.items.filter((item) => !words.length || matches(item, words, visible))
      .map((item) => [urgency(order, item, a, b, m, data.metrics[m]?.higher), item])
      .sort(([x], [y]) => y - x).map(([, item]) => item);
    show(0);
  }

  $("first").append(...systems.map((row, n) => new Option(row.name, n)));
  $("second").append(...systems.map((row, n) => new Option(row.name, n, false, n === 1)));
  $("item-metric").append(...data.metrics.map(({ name }, n) => new Option(name, n, false, name === data.headline)));
  $("shown").append(...systems.map((row, n) => el("button", {
    class: "swatch", style: { "--colour": row.colour }, "aria-pressed": "true",
    onclick: ({ currentTarget }) => {
      if (!hidden.delete(n)) hidden.add(n);
      currentTarget.setAttribute("aria-pressed", !hidden.has(n));
      select();
    },
  }, row.name)));
  for (const id of ["order", "first", "second", "item-metric"]) $(id).onchange = select;
  $("search").oninput = select;
  $("boxes")?.addEventListener("change", ({ target }) => $("items").classList.toggle("no-boxes", !target.checked));
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    $(id).onclick = () => {
      show(page + step);
      $("found").scrollIntoView();
    };
  }
  select();
}
