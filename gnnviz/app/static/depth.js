// Shows figures/depth.py's markup. A click picks a node, and a drag between two toggles their edge.

import { svg } from "./dom.js";
import { followSlider, showFrame } from "./frames.js";

const REMEMBERED_ACTIONS = 50;
let serial = 0;

function listen(root, act) {
  const nodeAt = ({ clientX, clientY }) =>
    root.getRootNode().elementFromPoint(clientX, clientY)?.closest("[data-node]");
  let from = null;
  const thread = svg("path", { class: "added" });
  const drop = () => {
    thread.remove();
    from = null;
  };
  root.addEventListener("pointerdown", (event) => (from = !event.button && nodeAt(event)));
  root.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!from) return;
    const [picture, { cx, cy }] = [from.ownerSVGElement, from.firstChild];
    const to = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    thread.setAttribute("d", `M${cx.baseVal.value} ${cy.baseVal.value}L${to.x} ${to.y}`);
    picture.prepend(thread);
  });
  root.addEventListener("pointerup", (event) => {
    const [u, v] = [from?.dataset?.node, nodeAt(event)?.dataset.node];
    if (u && v) act(u === v ? `pick ${u}` : `edge ${u} ${v}`);
    drop();
  });
  for (const type of ["pointercancel", "pointerleave"]) root.addEventListener(type, drop);
  root.addEventListener("keydown", ({ key, shiftKey, target }) => {
    const { node } = target.dataset;
    if (key === "Enter" && node) act(shiftKey ? `join ${node}` : `pick ${node}`);
  });
  root.addEventListener("change", ({ target }) => act(`layer ${target.value}`));
}

export default function ({ data, parentElement, setStateValue }) {
  let root = parentElement.querySelector(".figure");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "figure";
    followSlider(root);
    // Streamlit skips messages that come quickly, so each one repeats the recent actions.
    const actions = [];
    listen(root, (action) => {
      serial = Math.max(serial + 1, Date.now());
      actions.push([serial, action]);
      root.post(actions.slice(-REMEMBERED_ACTIONS));
    });
  }
  root.post = (actions) => setStateValue("clicks", actions);
  root.classList.toggle("outdated", data.outdated);
  const held = root.getRootNode().activeElement;
  const sliding = held?.type === "range" && (held.matches(":active") || data.heard < serial);
  const layer = sliding ? held.valueAsNumber : data.layer;
  if (root.shown !== data.markup) {
    root.innerHTML = root.shown = data.markup;
    const again = held?.type === "range" ? "[type=range]" : `[data-node="${held?.dataset.node}"]`;
    root.querySelector(again)?.focus({ preventScroll: true });
  }
  showFrame(root, layer);
}
