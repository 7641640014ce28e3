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

function photoView(source, size, boxes, missing) {
  const share = (pixels, whole) => `${(100 * pixels) / whole}%`;
  const drawn = (size ? boxes : []).map(([label, kind, x0, y0, x1, y1], n) =>
    el("span", {
      class: `box ${kind}${x0 > 0.6 * size[0] ? " right" : ""}`,
      style: {
        left: share(x0, size[0]), top: share(y0, size[1]),
        width: share(x1 - x0, size[0]), height: share(y1 - y0, size[1]),
        "--colour": kind === "stuff" ? "#f2f2f2" : BOX_COLOURS[n % BOX_COLOURS.length],
      },
    }, el("span", {}, label)));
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
