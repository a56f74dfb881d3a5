// Elements are built node by node and text is set as text, so no name can become markup.

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function el(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Make `parent` have `count` children, and return them. */
export function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(make());
  return [...parent.children];
}

export function button(text, title, onclick) {
  return el("button", { type: "button", title, onclick }, text);
}

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.2 2.6 4.8 8l5.4 5.4 1.4-1.4-4-4 4-4z",
  forward: "M5.8 2.6 11.2 8l-5.4 5.4L4.4 12l4-4-4-4z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  enlarge: "M2 2h5v1.6H3.6V7H2zM14 14H9v-1.6h3.4V9H14z",
  drop: "M4 3 3 4l4 4-4 4 1 1 4-4 4 4 1-1-4-4 4-4-1-1-4 4z",
};

export function iconButton(icon, title, onclick) {
  const picture = svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICONS[icon] }));
  return el(
    "button",
    { type: "button", class: "icon", title, "aria-label": title, onclick },
    picture,
  );
}

/** Set text only if it changed, which spares the browser a layout. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

export function plural(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** An attribute's value as text, cut to a length. */
export function spell(value, length = Infinity) {
  const number = (x) => (Number.isInteger(x) ? x : Number(x.toPrecision(3)));
  const text = [value ?? ""].flat().map((x) => (typeof x === "number" ? number(x) : x)).join(", ");
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
