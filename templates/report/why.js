// Why one system beats another: their scores by group, and the phrases that part them, after compare-mt.
const LONGEST_PHRASE = 4;
const PHRASES_SHOWN = 12;

const numberCell = (value, text, more = {}) => el("td", { class: "number", "data-value": value, ...more }, value == null ? "–" : text);
const tableOf = (headings, rows) => el("table", {},
  el("thead", {}, el("tr", {}, headings.map((text, n) => el("th", { scope: "col", class: n > 0 && "number" }, text)))),
  el("tbody", {}, rows.map(([first, ...cells]) => el("tr", {}, el("th", { scope: "row" }, el("span", {}, first)), cells))));

function breakdownTable(name, groups, scores, higher) {
  const gaps = groups.map((_, n) => (scores.length > 1 && scores.every((own) => own[n] != null) ? scores[0][n] - scores[1][n] : null));
  // The largest gap among the larger groups, so that one odd item does not flatten every bar.
  const widest = Math.max(...gaps.slice(0, 20).map(Math.abs));
  const gapCell = (gap) => numberCell(gap, `${gap < 0 ? "−" : "+"}${Math.abs(gap).toFixed(1)}`, {
    class: `number ${gap > 0 === higher ? "ahead" : "behind"}`, style: { "--shade": `${Math.min(100, (100 * Math.abs(gap)) / widest) || 0}%` },
  });
  const table = tableOf([name[0].toUpperCase() + name.slice(1), "Items", ...(scores.length > 1 ? ["A", "B", "A − B"] : ["Score"])],
    groups.map(([label, size], n) => [
      label, numberCell(size, size.toLocaleString("en")), ...scores.map((own) => numberCell(own[n], own[n]?.toFixed(1))), scores.length > 1 && gapCell(gaps[n]),
    ]));
  makeSortable(table);
  return table;
}

// As `wordsOf`, but "Anna's" and "1.5" stay whole.
const wholeWordsOf = (text) => (text.match(new RegExp(`(?:${WORD.source})(?:['’]\\p{L}+|(?<=\\d)[.,]\\d+)*`, "gu")) ?? []).map(fold);

function phrasesOf(text) {
  const [words, found] = [wholeWordsOf(text), new Set()];
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= Math.min(words.length, start + LONGEST_PHRASE); end++) found.add(words.slice(start, end).join(" "));
  }
  return found;
}

// For each phrase, the number of items whose text has it: in the first system, and in the second.
function phraseCounts(items, systems, kind) {
  const counts = new Map();
  for (const item of items) {
    item.spacedReferences ??= item.references.map((text) => ` ${wholeWordsOf(text).join(" ")} `).join("|");
    systems.forEach((system, side) => {
      for (const phrase of phrasesOf(item.outputs[system].text)) {
        if (kind !== "all" && item.spacedReferences.includes(` ${phrase} `) !== (kind === "matched")) continue;
        if (!counts.has(phrase)) counts.set(phrase, [0, 0]);
        counts.get(phrase)[side] += 1;
      }
    });
  }
  return [...counts];
}

// By the gap over its noise. Of "is a" and "is a pub" in much the same texts, only one is listed.
function typicalPhrases(counts, side) {
  const strength = ([, own]) => (own[side] - own[1 - side]) / Math.sqrt(own[0] + own[1]);
  const ranked = counts.filter((entry) => strength(entry) > 0).sort((a, b) => strength(b) - strength(a) || b[0].length - a[0].length);
  const shown = [];
  for (const [phrase, own] of ranked) {
    const repeats = ([other, theirs]) => (` ${other} `.includes(` ${phrase} `) || ` ${phrase} `.includes(` ${other} `)) &&
      Math.min(own[side], theirs[side]) > 0.7 * Math.max(own[side], theirs[side]);
    if (!shown.some(repeats) && shown.push([phrase, own]) === PHRASES_SHOWN) break;
  }
  return shown;
}

function startWhy(data) {
  const chosen = () => [+$("why-first").value, +$("why-second").value].slice(0, data.systems.length);
  const read = (phrase, side) => {
    [$("first").value, $("second").value] = side ? chosen().reverse() : chosen();
    [$("order").value, $("search").value] = ["ahead", `"${phrase}"`];
    $("search").oninput();
    $("gallery").scrollIntoView();
  };
  let counted = "";
  const drawPhrases = () => {
    const wanted = `${chosen()} ${$("phrase-kind").value}`;
    if (counted === (counted = wanted)) return;
    const counts = phraseCounts(data.items, chosen(), $("phrase-kind").value);
    ["phrases-first", "phrases-second"].forEach((id, side) => {
      const rows = typicalPhrases(counts, side).map(([phrase, own]) => [
        el("button", { onclick: () => read(phrase, side) }, phrase), ...own.map((count) => numberCell(count, count.toLocaleString("en"))),
      ]);
      const heading = `More in ${"AB"[side]}, ${data.systems[chosen()[side]].name}`;
      $(id).replaceChildren(rows.length ? tableOf([heading, "A", "B"], rows) : el("p", { class: "soft" }, `${heading}: none.`));
    });
  };
  const draw = () => {
    const m = +$("metric").value;
    document.querySelectorAll(".breakdown").forEach((holder, n) => holder.replaceChildren(
      breakdownTable(holder.dataset.by, data.breakdowns[n], chosen().map((at) => data.systems[at].groups[n][m]), data.metrics[m].higher)));
    if ($("phrases")) drawPhrases();
  };
  $("why-first").append(...data.systems.map((row, n) => new Option(row.name, n)));
  $("why-second").append(...data.systems.map((row, n) => new Option(row.name, n, false, n === 1)));
  $("why").onchange = draw;
  return draw;
}
