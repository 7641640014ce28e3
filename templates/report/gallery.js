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
  const said = el("span", { class: "text", dir: "auto" }, text);
  const units = (count) => [...output.text].slice(0, count).join("").length;
  const spans = (output.spans ?? []).map(([start, end, kind, count, raters]) => {
    markStretches(said, [[units(start), units(end)]], { class: "span", title: kind });
    return el("li", {}, el("i", {}, kind), " ", el("bdi", {}, output.text.slice(units(start), units(end))), ` · ${count} of ${raters}`);
  });
  return el("div", { class: "output" },
    el("span", { class: "name swatch", style: { "--colour": row.colour } }, row.name),
    el("div", { class: "said" }, said,
      output.missing && el("div", { class: "missing" }, el("span", { class: "label" }, "Not stated"), factsView(output.missing)),
      spans.length > 0 && el("div", { class: "missing spans" }, el("span", { class: "label" }, "Marked by raters"), el("ul", { class: "facts" }, spans))),
    el("span", { class: "score" }, output.scores[m]?.toFixed(1),
      (output.ratings ?? []).map(([name, score, raters]) => el("small", {}, `${name} ${score}, by ${raters}`))));
}

// A report is mailed without its photos, so it links to none. The original is shown if it is there.
function photoOf(item) {
  const { link, size } = item.photo;
  const view = (source) => photoView(source, item.size ?? size, item.boxes, "This photo is not inside the report.");
  const enlarge = () => {
    const large = view(item.thumbnail ?? link);
    const [width, height] = item.size ?? size ?? [4, 3];
    const original = el("img", { src: link, onload: () => (large.querySelector("img").src = original.src) });
    fill($("enlarged"), { class: $("items").className, style: { "--ratio": width / height } }, []).replaceChildren(large);
    $("enlarged").showModal();
  };
  return item.thumbnail ? el("button", { class: "enlarge", title: "Enlarge", onclick: enlarge }, view(item.thumbnail)) : view(link);
}

function itemView(item, rows, shown, m, terms) {
  const view = el("article", { class: `card item${item.facts ? "" : " bare"}` },
    el("div", {}, el("p", { class: "id" }, item.id), item.photo.link && photoOf(item), item.facts && factsView(item.facts)),
    el("div", {},
      el("div", { class: "outputs" }, shown.map((n) => outputView(rows[n], item.outputs[n], m))),
      item.references.length > 0 && el("div", {}, el("p", { class: "label" }, "References"), referencesView(item.references))));
  for (const field of terms.length ? view.querySelectorAll(".id, .text, .facts li") : []) markStretches(field, hitsIn(field.textContent, terms), { class: "hit" });
  return view;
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
  const { systems, gallery } = data;
  const paired = () => ["differ", "ahead"].includes($("order").value);
  const shown = () => paired() ? [...new Set([+$("first").value, +$("second").value])]
    : [...systems.keys()].filter((n) => !gallery.hidden.includes(n));
  let [found, terms] = [[], []];

  data.items.forEach((item, n) => (item.thumbnail = thumbnails[n]));

  function matches(item, visible) {
    item.own ??= [item.id, ...item.references, ...(item.facts ?? []).map((fact) => fact.join(" "))].map(spaced).join("|");
    return terms.every((term) => item.own.includes(term) || visible.some((n) => spacedText(item.outputs[n]).includes(term)));
  }

  function show(to) {
    const pages = Math.ceil(found.length / PAGE);
    const page = (gallery.page = Math.max(0, Math.min(to, pages - 1)));
    const m = +$("metric").value;
    $("items").replaceChildren(...found.slice(page * PAGE, (page + 1) * PAGE).map((item) => itemView(item, systems, shown(), m, terms)));
    $("found").textContent = `${found.length.toLocaleString("en")} of ${data.items.length.toLocaleString("en")} items.`;
    $("page").textContent = `Page ${page + 1} of ${pages}`;
    $("pager").hidden = pages < 2;
    $("previous").disabled = page === 0;
    $("next").disabled = page >= pages - 1;
  }

  function select(page) {
    const [order, a, b, m] = [$("order").value, +$("first").value, +$("second").value, +$("metric").value];
    const [visible, query] = [shown(), $("search").value.trim()];
    terms = searchTerms(data.items.some(({ id }) => id === query) ? `"${query.replaceAll('"', " ")}"` : query);
    $("first").parentNode.hidden = ["input", "failed"].includes(order);
    $("second").parentNode.hidden = !paired();
    $("shown").hidden = paired() || systems.length < 2;
    [...$("shown").children].forEach((chip, n) => chip.setAttribute("aria-pressed", !gallery.hidden.includes(n)));
    $("items").classList.toggle("no-boxes", $("boxes")?.checked === false);
    found = data.items.filter((item) => !query || item.id === query || (terms.length > 0 && matches(item, visible)))
      .map((item) => [item.id === query ? Number.MAX_VALUE : urgency(order, item, a, b, m, data.metrics[m]?.higher), item])
      .sort(([x], [y]) => y - x).map(([, item]) => item);
    show(page);
  }

  $("first").append(...systems.map((row, n) => new Option(row.name, n)));
  $("second").append(...systems.map((row, n) => new Option(row.name, n, false, n === 1)));
  $("shown").append(...systems.map((row, n) => el("button", {
    class: "swatch", style: { "--colour": row.colour },
    onclick: () => {
      gallery.hidden = gallery.hidden.includes(n) ? gallery.hidden.filter((other) => other !== n) : [...gallery.hidden, n];
      select(0);
    },
  }, row.name)));
  $("order").onchange = $("first").onchange = $("second").onchange = $("search").oninput = () => select(0);
  $("boxes")?.addEventListener("change", () => select(gallery.page));
  $("enlarged").onclick = () => $("enlarged").close();
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    $(id).onclick = () => {
      show(gallery.page + step);
      $("found").scrollIntoView();
    };
  }
  return () => select(gallery.page);
}
