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
  undo: "M6 2 1.5 6 6 10V7h3.5a2.7 2.7 0 0 1 0 5.4H6v1.8h3.5a4.5 4.5 0 0 0 0-9H6z",
  redo: "M10 2l4.5 4L10 10V7H6.5a2.7 2.7 0 0 0 0 5.4H10v1.8H6.5a4.5 4.5 0 0 1 0-9H10z",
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

/** Have the browser save this as a file. */
export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Set text only if it changed, which spares the browser a layout. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}

/** Give a menu these options, each a value and its text, and show the `chosen` value. */
export function setOptions(menu, options, chosen = "") {
  if (menu.shown !== (menu.shown = JSON.stringify(options))) {
    menu.replaceChildren(...options.map(([value, text]) => el("option", { value }, text)));
  }
  if (menu.value !== String(chosen)) menu.value = chosen;
}

export function plural(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** It keeps the end, where the names of one graph often differ. */
export function shortName(name, length) {
  const kept = Math.floor(length / 3);
  return name.length > length ? `${name.slice(0, length - 1 - kept)}…${name.slice(-kept)}` : name;
}

/** An attribute's value as text, cut to a length. */
export function spell(value, length = Infinity) {
  const number = (x) => (Number.isInteger(x) ? x : Number(x.toPrecision(3)));
  const text = [value ?? ""].flat().map((x) => (typeof x === "number" ? number(x) : x)).join(", ");
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
