"use strict";
{% include "report/scene.js" %}

{% include "rating/asks.js" %}

// Nobody reads a text in this time, so whatever comes sooner was meant for the page before.
const UNREAD_MS = 600;
// A quick typist is a key ahead of the server. An older key was pressed because nothing happened.
const PATIENCE_MS = 400;
// What our own links and the crowd platforms call the rater's id.
const ID_NAMES = ["rater", "PROLIFIC_PID", "workerId", "participantId"];

let rater = null;
let task = null;
let asks = [];
let active = 0;
let photoIsShown = true;
let keysFrom = 0;
let lastKey = [null, 0];
// While a key is handled, this takes the save that it starts, which is already part of an action.
let byKey = false;

// Actions run one after another, and only on the page that they were meant for.
let queue = Promise.resolve();
let errors = 0;

// After a key is dropped, the rest of what was being typed would make no sense: 5 of 75.
const holdKeys = () => (keysFrom = performance.now() + UNREAD_MS);

function act(action, dropped = () => {}) {
  if (!$("waiting").hidden) return dropped();
  const [asked, shown, errorsBefore] = [performance.now(), task, errors];
  queue = queue.then(async () => {
    if (task !== shown || errors !== errorsBefore || performance.now() - asked > PATIENCE_MS) return dropped();
    try {
      await action();
    } catch (error) {
      errors += 1;
      $("error").textContent = error.message;
      $("error").hidden = false;
    }
  });
}

async function request(address, options, doing, failure) {
  const slow = setTimeout(() => {
    $("waiting").textContent = `${doing}… The server is slow. Keys and taps do nothing until it answers.`;
    $("waiting").hidden = false;
    $("units").disabled = true;
  }, PATIENCE_MS);
  try {
    const response = await fetch(address, options).catch(() => {
      throw new Error(`${failure} The server does not answer; try again once it runs.`);
    });
    if (!response.ok) throw new Error(`${failure} ${await response.text()}`);
    $("error").hidden = true;
    return await response.json();
  } finally {
    clearTimeout(slow);
    if (!$("waiting").hidden) $("units").disabled = !task?.isReady;
    $("waiting").hidden = true;
  }
}

// The keys of this rater's answers, oldest first. After a new run, the page may hold older ones too.
const given = () => JSON.parse(sessionStorage.getItem(`given ${rater}`) ?? "[]");
const remember = (keys) => sessionStorage.setItem(`given ${rater}`, JSON.stringify(keys.slice(-200)));
const complete = () => task.units.every(({ score }) => score != null);
const showScreen = (id) => ["welcome", "task", "finished", "full"].forEach((other) => ($(other).hidden = other !== id));

async function load(where = {}) {
  task = await request(`api/task?${new URLSearchParams({ rater, ...where })}`, {}, "Loading", "The item could not be loaded.");
  $("leave").hidden = $("help").hidden = false;
  if (!task.units.length) return showScreen("full");
  showScreen("task");
  scrollTo(0, 0);
  showSource();
  showUnits();
  fit();
  choose(Math.max(0, task.units.findIndex(({ score }) => score == null)), false);
  $("code").textContent = task.code;
  if (task.code && !Object.keys(where).length) showScreen("finished");
}

// Nothing can be answered until the photo is there, and a second tap has passed.
function showSource() {
  const { photo, photo_size: size, scene, references } = task;
  const shown = task;
  $("source").hidden = !scene && !references.length;
  $("source").replaceChildren(...(photo ? [photoView(photo, scene.size, scene.boxes, "The photo did not arrive, so this item cannot be rated. Reload the page, or go on to the next.")]
    : scene ? [el("p", { class: "label" }, "The facts"), factsView(scene.facts)]
    : [el("p", { class: "label" }, "What people wrote"), referencesView(references)]));
  if (photo) $("source").style.setProperty("--ratio", size[0] / size[1]);
  const image = $("source").querySelector("img");
  const arrived = new Promise((resolve) => (image ? image.addEventListener("load", resolve) : resolve()));
  [photoIsShown, $("units").disabled] = [!image, true];
  arrived.then(() => task === shown && (photoIsShown = true));
  Promise.all([arrived, new Promise((resolve) => setTimeout(resolve, UNREAD_MS))]).then(() => {
    shown.isReady = true;
    if (task === shown) $("units").disabled = !$("waiting").hidden;
  });
}

// One card for each text or pair, with all its questions.
function showUnits() {
  const cards = [];
  for (const unit of task.units) {
    const isSame = ["kind", "text", "other"].every((name) => unit[name] === cards.at(-1)?.[0][name]);
    if (isSame) cards.at(-1).push(unit);
    else cards.push([unit]);
  }
  const explained = new Set();
  asks = [];
  $("units").replaceChildren(...cards.map((units) => {
    const { kind, text, other } = units[0];
    const own = units.map((unit) => {
      const [n, criterion] = [asks.length, task.criteria[unit.criterion]];
      const ask = askOf(unit, criterion, (answer) => (byKey ? (byKey.saving = save(n, answer, true)) : act(() => save(n, answer, false))), units.length === 1);
      const isFirst = kind !== "parse" && !explained.has(criterion) && explained.add(criterion);
      const question = el("p", { class: "question", dir: "auto" },
        el("b", {}, kind === "parse" ? "Are these objects and relations right?" : criterion.question), isFirst && ` ${criterion.instructions}`);
      ask.box = el("div", { class: "ask", role: "group", onpointerdown: () => choose(n, false), onfocusin: () => choose(n, false) }, question, ask.view);
      asks.push(ask);
      return ask;
    });
    const side = (name, said) => el("div", {}, el("p", { class: "label" }, `Text ${name}`), textView(said));
    const body = kind === "parse" ? factsView(task.scene.facts)
      : kind === "pair" ? el("div", { class: "sides" }, side("A", text), side("B", other)) : own[0].body || textView(text);
    const said = el("div", { class: "said", onpointerdown: () => own.includes(asks[active]) || choose(asks.indexOf(own[0]), false) }, body);
    return el("div", { class: `card unit ${kind}-unit` }, said, own.map(({ box }) => box));
  }));
}

// Whatever would have to be cut to stay in view scrolls with the page instead, whole.
function fit() {
  const [source, above] = [$("source"), matchMedia("(max-width: 800px)").matches];
  source.classList.toggle("tall", source.offsetHeight > innerHeight * (above ? 0.42 : 0.95));
  $("task").style.setProperty("--covered", `${covered()}px`);
  for (const said of document.querySelectorAll(".said")) said.classList.toggle("tall", said.offsetHeight + covered() > 0.6 * innerHeight);
}

const covered = () => (matchMedia("(max-width: 800px)").matches && !$("source").matches(".tall") ? $("source").offsetHeight : 0);

function isInView({ box }) {
  const { top, bottom } = box.getBoundingClientRect();
  return bottom > covered() && top < innerHeight;
}

// Only keys scroll the page: under a finger, another text's button would come to lie.
function choose(n, scroll) {
  active = n;
  asks.forEach(({ box, draw }, at) => {
    box.setAttribute("aria-current", at === n);
    box.parentNode.setAttribute("aria-current", box.parentNode === asks[n].box.parentNode);
    draw();
  });
  if (scroll) {
    if (!asks[n].box.contains(document.activeElement)) document.activeElement.blur();
    asks[n].box.parentNode.scrollIntoView({ block: "nearest" });
    if (asks[n].box.parentNode.offsetHeight > innerHeight - covered()) asks[n].box.scrollIntoView({ block: "end" });
  }
  $("source").classList.toggle("no-boxes", task.units[n].kind !== "parse");
  $("own-keys").replaceChildren(...asks[n].hint);
  const done = task.others_done + complete();
  $("progress").textContent = `${done} of ${task.total} done`;
  $("bar").value = done / task.total;
  $("place").textContent = `Item ${task.position + 1} of ${task.total}`;
  $("previous").disabled = task.position === 0;
  $("next").disabled = task.position === task.held - 1;
  $("resume").hidden = !complete();
}

async function save(n, answer, scroll) {
  const [unit, correcting] = [task.units[n], complete()];
  if (!photoIsShown) return;
  const body = JSON.stringify({ rater, key: unit.key, ...answer });
  await request("api/rating", { method: "POST", headers: { "Content-Type": "application/json" }, body }, "Saving", "The rating was not saved.");
  const wasOpen = unit.score == null;
  task.wentBack = false;
  Object.assign(unit, { score: answer.score ?? answer.marks.length, marks: answer.marks ?? [] });
  remember([...given().filter((other) => other !== unit.key), unit.key]);
  const open = [...task.units.keys()].filter((at) => task.units[at].score == null);
  // Whoever corrects a mark may have another to correct.
  choose(!wasOpen && answer.marks ? n : open.find((at) => at > n) ?? open[0] ?? n, scroll);
  if (complete() && !correcting && !asks.some((ask) => ask.unsaved?.())) {
    await resume();
    holdKeys();
  }
}

// The first try to leave an answer that is not confirmed only says so.
function leave(where) {
  const at = $("task").hidden ? -1 : asks.findIndex((ask) => ask.unsaved?.());
  if (at < 0 || task.wasWarned) return load(where);
  task.wasWarned = true;
  choose(at, true);
  throw new Error("This answer is not saved yet. Confirm it, or try again to leave without it.");
}

const resume = () => leave(task.next == null ? {} : { position: task.next });
const move = (step) => leave({ position: task.position + step });

// To the answer before this one in time, wherever it stands on its page.
async function back() {
  const [keys, position] = [given(), task.position];
  const here = $("task").hidden || !task.wentBack ? -1 : keys.indexOf(task.units[active].key);
  const wanted = here < 0 ? keys.at(-1) : keys[here - 1];
  const find = () => task.units.findIndex((unit) => unit.key === wanted);
  if (!wanted) return;
  if (find() < 0 || $("task").hidden) await leave({ key: wanted });
  if (find() < 0) {
    remember(keys.filter((other) => other !== wanted));
    await load(task.code ? {} : { position });
    holdKeys();
    throw new Error("Your last answer was on a text that is no longer part of the study.");
  }
  [task.wentBack, keysFrom] = [true, 0];
  choose(find(), true);
}

const KEYS = {
  backspace: back, u: resume,
  arrowup: () => choose(Math.max(active - 1, 0), true), arrowdown: () => choose(Math.min(active + 1, asks.length - 1), true),
  arrowleft: () => move(-1), arrowright: () => move(1),
};

addEventListener("keydown", (event) => {
  const name = event.key.toLowerCase();
  if (!task?.units.length || $("instructions").open || event.ctrlKey || event.metaKey || event.altKey) return;
  if ($("task").hidden) return name === "backspace" && !event.repeat && act(back);
  // Digits too go through the queue, or they would land in the box that is still being saved.
  const isEditing = event.target.matches("input") && !/^(\d|-|enter|arrowup|arrowdown)$/.test(name);
  if (isEditing || (name === "enter" && event.target.matches("button")) || ![KEYS, ...asks.map(({ keys }) => keys)].some((keys) => Object.hasOwn(keys, name))) return;
  event.preventDefault();
  if (event.target.matches("button")) event.target.blur();
  const [now, answers] = [performance.now(), !/^(arrow|backspace|u$)/.test(name)];
  const isSecondEnter = name === "enter" && lastKey[0] === name && now - lastKey[1] < UNREAD_MS;
  lastKey = [name, now];
  if (isSecondEnter || (event.repeat && !name.startsWith("arrow"))) return;
  const seen = photoIsShown ? asks.filter(isInView) : [];
  act(async () => {
    if (!Object.hasOwn(asks[active].keys, name)) return event.repeat || KEYS[name]?.();
    if (answers && now < keysFrom) return holdKeys();
    if (!seen.includes(asks[active])) return holdKeys() && choose(active, true);
    const pressed = (byKey = {});
    asks[active].keys[name](event);
    byKey = false;
    await pressed.saving;
  }, holdKeys);
});

// A button that kept the focus after a click would take the next Enter for itself.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur(), true);

async function start(name) {
  rater = $("leave").textContent = name;
  await load();
  // For this tab only, so that a reload goes on, and the next person is asked for a name.
  sessionStorage.setItem("rater", name);
}

// A placeholder that the platform did not fill in would make all its raters one.
const linked = ID_NAMES.map((name) => new URLSearchParams(location.search).get(name)?.trim()).find((id) => id && !/[{}%<>]/.test(id));
const known = sessionStorage.getItem("rater");
$("name").value = linked ?? known ?? "";
$("name").readOnly = $("leave").disabled = Boolean(linked);
if (!linked) $("name").focus({ preventScroll: true });
$("welcome").onsubmit = (event) => {
  event.preventDefault();
  act(() => start($("name").value));
};
$("leave").onclick = () => act(() => {
  sessionStorage.removeItem("rater");
  location.reload();
});
$("help").onclick = () => $("instructions").showModal();
$("previous").onclick = () => act(() => move(-1));
$("next").onclick = () => act(() => move(1));
$("resume").onclick = () => act(resume);
$("correct").onclick = () => act(() => load({ position: task.position }));
addEventListener("resize", () => $("task").hidden || fit());
if (known && known === (linked ?? known)) act(() => start(known));
