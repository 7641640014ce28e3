// The ways to answer a question. Each takes its unit, its criterion, and `answer`, which saves.
// It gives its `view`; `draw`, to show what is saved; `keys`, by name; and a `hint` on those.
const key = (name) => el("kbd", {}, name);
const textView = (text) => el("p", { class: "text", dir: "auto" }, text.trim() ? text : el("i", { class: "soft" }, "no text"));
const endsView = ({ labels }) => labels.length === 2 && el("div", { class: "ends" }, labels.map((label) => el("span", { dir: "auto" }, label)));

// Each option is a score, its key or null, and what its button says.
function choiceAsk(unit, options, answer) {
  const buttons = options.map(([score, , ...said]) => el("button", { class: "button", onclick: () => answer({ score }) }, said));
  return {
    view: el("div", { class: `scores${options.length > 7 ? " many" : ""}` }, buttons),
    draw: () => buttons.forEach((button, n) => button.setAttribute("aria-pressed", unit.score === options[n][0])),
    keys: Object.fromEntries(options.filter(([, name]) => name).map(([score, name]) => [name, () => answer({ score })])),
  };
}

function scaleAsk(unit, criterion, answer) {
  const { lowest, highest, labels } = criterion;
  const points = Array.from({ length: highest - lowest + 1 }, (_, n) => lowest + n);
  const byDigit = lowest >= 0 && highest <= 9; // else the 1 of 10 or of -1 would rate a text
  const named = labels.length === points.length;
  const ask = choiceAsk(unit, points.map((score, n) => [score, byDigit && String(score), el("b", {}, String(score)), named && ` ${labels[n]}`]), answer);
  return { ...ask, view: [ask.view, !named && endsView(criterion)], hint: byDigit ? [key(lowest), "–", key(highest), " rate ·"] : [] };
}

function preferenceAsk(unit, { ties }, answer) {
  const options = [[1, "a", el("b", {}, "A")], [0, "t", el("b", {}, "Tie")], [-1, "b", el("b", {}, "B")]].filter(([score]) => score || ties);
  return { ...choiceAsk(unit, options, answer), hint: [...options.flatMap(([, name]) => [key(name.toUpperCase()), " "]), "answer ·"] };
}

// A finger that scrolls may move a slider, so nothing is saved until it is confirmed.
function sliderAsk(unit, criterion, answer) {
  const { lowest, highest, question } = criterion;
  const range = el("input", { type: "range", min: lowest, max: highest, "aria-label": question, tabindex: -1 });
  const number = el("input", { class: "number", inputmode: lowest < 0 ? "text" : "numeric", placeholder: "?", autocomplete: "off", "aria-label": question });
  const score = () => (/^-?\d+$/.test(number.value) && number.value >= lowest && number.value <= highest ? +number.value : null);
  const save = () => score() != null && answer({ score: score() });
  const button = el("button", { class: "button", onclick: save });
  const view = el("div", { class: "slider" }, range, number, button, endsView(criterion));
  const draw = () => {
    const saved = score() != null && score() === unit.score;
    view.classList.toggle("unset", score() == null);
    range.value = score() ?? (lowest + highest) / 2;
    fill(button, { "aria-pressed": String(saved) }, []).textContent = saved ? "Saved" : "Save";
    button.disabled = score() == null;
  };
  const type = (digit) => () => {
    if (document.activeElement !== number) {
      number.focus({ preventScroll: true });
      number.select();
    }
    number.setRangeText(digit, number.selectionStart, number.selectionEnd, "end");
    draw();
  };
  number.value = unit.score ?? "";
  number.oninput = draw;
  range.oninput = range.onpointerup = () => {
    number.value = range.value;
    draw();
  };
  const keys = { enter: save, ...Object.fromEntries([..."-0123456789"].map((digit) => [digit, type(digit)])) };
  return { view, draw, keys, hint: ["Type a number, then ", key("Enter"), " ·"], unsaved: () => number.value !== String(unit.score ?? "") };
}

// A word, a number, or any other single mark. Chinese and Japanese go by the character.
const PIECE = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}\u200c\u200d]|(?<=\p{L})['’](?=\p{L})|(?<=\d)[.,](?=\d))+|\s+|./gsu;

function errorsAsk(unit, { errors }, answer, alone) {
  let at = 0; // in characters, as Python counts them
  const pieces = (unit.text.match(PIECE) ?? []).map((text) => ({ start: at, end: (at += [...text].length), view: el("span", { class: text.trim() && "word" }, text) }));
  const words = pieces.filter(({ view }) => view.className);
  const kindClass = (kind) => `kind-${errors.findIndex(([name]) => name === kind) % 6}`;
  // The choice runs from `anchor` to `cursor`. While it is `open`, the next word that is tapped ends it.
  let [marks, anchor, cursor, open, pressed, dragged] = [unit.marks, null, 0, false, null, false];
  const chosen = () => anchor != null && [words[Math.min(anchor, cursor)].start, words[Math.max(anchor, cursor)].end];
  const set = (...state) => {
    [anchor, cursor, open] = state;
    draw();
  };
  const change = (changed) => {
    marks = changed;
    set(null, cursor, false);
    if (unit.score != null) answer({ marks });
  };
  const mark = (kind) => chosen() && change([...marks.filter((old) => `${old}` !== `${[...chosen(), kind]}`), [...chosen(), kind]].sort((a, b) => a[0] - b[0]));
  // A second tap on "Done", or Enter with words still chosen, must not say that there is no error.
  const finish = () => anchor == null && answer({ marks });
  const step = (by) => (event) => {
    text.classList.add("by-keys");
    const to = anchor == null && !event.shiftKey ? cursor : Math.max(0, Math.min(words.length - 1, cursor + by * (getComputedStyle(text).direction === "rtl" ? -1 : 1)));
    if (words.length) set(event.shiftKey ? anchor ?? cursor : to, to, false);
  };

  words.forEach(({ view }, n) => fill(view, {
    onpointerdown: (event) => ([pressed, dragged] = [event.pointerType === "mouse" ? n : null, false]),
    onpointerenter: (event) => event.buttons && pressed != null && (dragged = true) && set(pressed, n, false),
    onclick: () => dragged || (view.matches(".chosen") ? set(null, n, false) : open ? set(anchor, n, false) : set(n, n, true)),
  }, []));
  const text = el("p", { class: "text words", dir: "auto", onpointerup: () => (pressed = null) }, pieces.map(({ view }) => view));
  const kinds = errors.map(([kind, meaning], n) => el("button", { class: `button ${kindClass(kind)}`, title: meaning, onclick: () => mark(kind) }, n < 9 && [key(n + 1), " "], kind));
  const done = el("button", { class: "button done", onclick: finish });
  const list = el("div", { class: "marks" });
  let listed = null;

  function draw() {
    const [from, to] = chosen() || [];
    for (const { start, end, view } of pieces) {
      const kind = marks.findLast(([a, b]) => a <= start && end <= b)?.[2];
      view.className = [view.textContent.trim() && "word", kind && kindClass(kind), from <= start && end <= to && "chosen", view === words[cursor]?.view && "cursor"].filter(Boolean).join(" ");
    }
    for (const button of kinds) button.disabled = anchor == null;
    const saved = unit.score != null && `${marks}` === `${unit.marks}`;
    fill(done, { "aria-pressed": String(saved) }, []).textContent = saved ? "Saved" : marks.length ? "Done" : "No errors";
    done.disabled = anchor != null;
    // A button that is replaced as it gains the focus never gets its click.
    if (listed !== (listed = marks)) list.replaceChildren(...marks.map((own) => el("button", { class: kindClass(own[2]), title: "Remove", onclick: (event) => event.detail < 2 && change(marks.filter((other) => other !== own)) },
      `${own[2]}: `, el("bdi", {}, [...unit.text].slice(own[0], own[1]).join("")), " ✕")));
  }

  const remove = () => change(marks.filter(([a, b]) => !(a <= words[cursor].start && words[cursor].end <= b)));
  const keys = {
    arrowleft: step(-1), arrowright: step(1), enter: finish, escape: () => set(null, cursor, false),
    delete: remove, x: remove,
    ...Object.fromEntries(errors.slice(0, 9).map(([kind], n) => [n + 1, () => mark(kind)])),
  };
  const hint = [key("←"), " ", key("→"), " choose a word, with ", key("Shift"), " several · a digit gives the kind · ", key("X"), " removes · ", key("Enter"), " done ·"];
  const body = words.length ? text : textView("");
  return { body: alone && body, view: [!alone && body, el("div", { class: "kinds" }, kinds, done), list], draw, keys, hint, unsaved: () => `${marks}` !== `${unit.marks}` };
}

function askOf(unit, criterion, answer, alone) {
  return { scale: criterion.slider ? sliderAsk : scaleAsk, preference: preferenceAsk, errors: errorsAsk }[criterion.kind](unit, criterion, answer, alone);
}
