// Make what is on screen equal new markup, changing only what differs. So the focus, a slider that
// is being dragged, an open menu and a plot all outlast a redraw.

const SET_HERE = ["style", "open"]; // attributes that markup without them leaves alone
const DRAWN_HERE = "[data-plot], [data-mount]";

function alike(old, next) {
  return old.nodeName === next.nodeName && old.dataset?.panel === next.dataset?.panel &&
    old.type === next.type && old.matches?.(DRAWN_HERE) === next.matches?.(DRAWN_HERE);
}

function morphNode(old, next) {
  if (!old.attributes) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return;
  }
  if (old.isEqualNode(next)) return;
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && !SET_HERE.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (!old.matches(DRAWN_HERE)) morphChildren(old, next);
}

function morphChildren(old, next) {
  const [before, after] = [[...old.childNodes], [...next.childNodes]];
  after.forEach((node, i) => {
    if (!before[i]) old.append(node);
    else if (alike(before[i], node)) morphNode(before[i], node);
    else before[i].replaceWith(node);
  });
  for (const surplus of before.slice(after.length)) {
    if (old.matches("[data-unfinished]")) surplus.classList.add("outdated");
    else surplus.remove();
  }
}

export function morph(root, markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  morphChildren(root, template.content);
}
