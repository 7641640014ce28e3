"use strict";
{% include "report/scene.js" %}

const MEANINGS = [...document.querySelectorAll("#scale span")].map((span) => span.textContent);
let rater = null;
let task = null;
let active = 0;

// Actions run one after another, so a quick typist loses no key, and the page never moves on
// before the server has the rating. After an error, keys typed ahead are dropped: they were
// meant for texts that the page did not reach.
let queue = Promise.resolve();
let errors = 0;

function act(action) {
  const errorsBefore = errors;
  queue = queue.then(async () => {
    if (errors !== errorsBefore) return;
    try {
      await action();
      $("error").hidden = true;
    } catch (error) {
      errors += 1;
      $("error").textContent = error.message;
      $("error").hidden = false;
    }
  });
}

async function ask(address, options, failure) {
  const response = await fetch(address, options).catch(() => {
    throw new Error(`${failure} The server does not answer; try again once it runs.`);
  });
  if (!response.ok) throw new Error(`${failure} ${await response.text()}`);
  return response.json();
}

async function load(position) {
  const query = new URLSearchParams(position == null ? { rater } : { rater, position });
  task = await ask(`api/task?${query}`, {}, "The item could not be loaded.");
  const { photo, scene, references } = task;
  $("source").hidden = !scene && !references.length;
  $("source").replaceChildren(...(photo ? [photoView(photo, scene.size, scene.boxes, "The photo cannot be read. Skip this item.")]
    : scene ? [el("p", { class: "label" }, "The facts"), factsView(scene.facts)]
    : [el("p", { class: "label" }, "What people wrote"), referencesView(references)]));
  $("units").replaceChildren(...task.units.map(unitView));
  $("welcome").hidden = true;
  $("task").hidden = $("leave").hidden = $("keys").hidden = false;
  scrollTo(0, 0);
  choose(Math.max(0, task.units.findIndex(({ score }) => score == null)));
}

function unitView({ kind, text }, n) {
  const shownIn = task;
  // A second click must not land on the next item's text in the same place.
  const onThisItem = (action) => () => act(() => task === shownIn && action());
  const body = kind === "parse"
    ? [el("p", { class: "label" }, "Are these objects and relations right?"), factsView(task.scene.facts)]
    : el("p", { class: "text", dir: "auto" }, text.trim() ? text : el("i", { class: "soft" }, "no text"));
  const buttons = MEANINGS.map((meaning, index) => el("button", {
    class: "button",
    onclick: (event) => {
      event.stopPropagation();
      onThisItem(() => rate(n, index + 1))();
    },
  }, el("b", {}, String(index + 1)), " ", meaning));
  return el("div", { class: `card unit ${kind}-unit`, onclick: onThisItem(() => choose(n)) }, body, el("div", { class: "scores" }, buttons));
}

const complete = () => task.units.every(({ score }) => score != null);

function choose(n) {
  active = n;
  [...$("units").children].forEach((view, at) => {
    view.setAttribute("aria-current", at === n);
    view.querySelectorAll("button").forEach((button, index) => button.setAttribute("aria-pressed", task.units[at].score === index + 1));
  });
  $("units").children[n].scrollIntoView({ block: "nearest" });
  $("source").classList.toggle("no-boxes", task.units[n].kind !== "parse");
  const done = task.others_done + complete();
  $("progress").textContent = `${done} of ${task.total} done`;
  $("bar").value = done / task.total;
  $("finished").hidden = done < task.total;
  $("place").textContent = `Item ${task.position + 1} of ${task.total}`;
  $("previous").disabled = task.position === 0;
  $("next").disabled = task.position === task.total - 1;
}

async function rate(n, score) {
  const correcting = complete();
  const body = JSON.stringify({ rater, key: task.units[n].key, score });
  await ask("api/rating", { method: "POST", headers: { "Content-Type": "application/json" }, body }, "The rating was not saved.");
  task.units[n].score = score;
  const unrated = [...task.units.keys()].filter((at) => task.units[at].score == null);
  choose(unrated.find((at) => at > n) ?? unrated[0] ?? n);
  if (complete() && !correcting) await resume();
  if (!$("finished").hidden && !correcting) scrollTo(0, 0);
}

const resume = () => task.next != null && load(task.next);
const move = (step) => load(task.position + step);

async function up() {
  if (active > 0) return choose(active - 1);
  if (task.position === 0) return;
  await move(-1);
  choose(task.units.length - 1);
}

const KEYS = {
  ArrowUp: up, Backspace: up, u: resume, U: resume,
  ArrowDown: () => choose(Math.min(active + 1, task.units.length - 1)),
  ArrowLeft: () => move(-1), ArrowRight: () => move(1),
  ...Object.fromEntries(MEANINGS.map((_, index) => [index + 1, () => rate(active, index + 1)])),
};

addEventListener("keydown", (event) => {
  if ($("task").hidden || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  if (!event.repeat) act(KEYS[event.key]); // a key held down would rate texts unread
});

async function start(name) {
  rater = $("name").value = $("leave").textContent = name;
  await load();
  // For this tab only, so that a reload goes on, and the next person is asked for a name.
  sessionStorage.setItem("rater", name);
}

$("welcome").onsubmit = (event) => {
  event.preventDefault();
  act(() => start($("name").value));
};
$("leave").onclick = () => act(() => {
  sessionStorage.removeItem("rater");
  location.reload();
});
$("previous").onclick = () => act(() => move(-1));
$("next").onclick = () => act(() => move(1));
if (sessionStorage.getItem("rater")) act(() => start(sessionStorage.getItem("rater")));
