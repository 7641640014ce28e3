// Shared by the report and the rating page. Texts only ever enter a page as text nodes.
const $ = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") for (const key in value) node.style.setProperty(key, value[key]);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child != null && child !== false));
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const BOX_COLOURS = ["#ffd23f", "#4fd8ff", "#ff8fb3", "#8ff08a", "#ffab5e", "#c9adff"];

// The first corner of a box where its label stays on the photo and covers no earlier label.
// Sizes are shares of the photo, and guesses: the photo is not laid out yet.
function freeCorner(label, [x0, y0, x1, y1], taken) {
  const [width, height] = [0.03 + 0.02 * label.length, 0.07];
  const corners = [["top left", x0, y0], ["top right", x1 - width, y0], ["bottom left", x0, y1 - height], ["bottom right", x1 - width, y1 - height]]
    .filter(([, x]) => x >= 0 && x + width <= 1);
  const clear = ([, x, y]) => taken.every(([a, b, other]) => x >= a + other || a >= x + width || Math.abs(y - b) >= height);
  const [name, x, y] = corners.find(clear) ?? corners[0] ?? ["top left", x0, y0];
  taken.push([x, y, width]);
  return name;
}

function photoView(source, size, boxes, missing) {
  const taken = [];
  const drawn = (size ? boxes : []).map(([label, kind, ...pixels], n) => {
    const [x0, y0, x1, y1] = pixels.map((value, at) => value / size[at % 2]);
    return el("span", {
      class: `box ${kind} ${freeCorner(label, [x0, y0, x1, y1], taken)}`,
      style: {
        left: `${100 * x0}%`, top: `${100 * y0}%`, width: `${100 * (x1 - x0)}%`, height: `${100 * (y1 - y0)}%`,
        "--colour": kind === "stuff" ? "#f2f2f2" : BOX_COLOURS[n % BOX_COLOURS.length],
      },
    }, el("span", {}, label));
  });
  const onerror = () => {
    view.classList.add("missing");
    view.replaceChildren(missing);
  };
  // Stuff goes underneath, where its labels hide no thing's.
  drawn.sort((a, b) => b.classList.contains("stuff") - a.classList.contains("stuff"));
  const view = el("span", { class: "photo" }, el("img", { src: source, alt: "The photo", onerror }), drawn);
  return view;
}

function factsView(facts) {
  const fact = ([subject, predicate, object]) =>
    el("li", {}, subject, predicate ? [" ", el("i", {}, predicate), " ", object] : null);
  return el("ul", { class: "facts" }, facts.length ? facts.map(fact) : el("li", { class: "soft" }, "nothing found"));
}

const referencesView = (references) =>
  el("ul", { class: "references" }, references.map((text) => el("li", { class: "text" }, text)));
