// Editing a drawing of figures/drawing.py. Its `data-edits` names the view's action, which gets the
// node where a drag began and the node where it ended, or else a click's place in the drawing.

import { svg } from "./dom.js";

export function followDrags(root, act) {
  const nodeAt = ({ clientX, clientY }) =>
    root.getRootNode().elementFromPoint(clientX, clientY)?.closest("[data-edits] [data-node]");
  const placeIn = (drawing, { clientX, clientY }) =>
    new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM().inverse());
  const edit = (part, ...given) => act([part.closest("[data-edits]").dataset.edits, ...given]);
  const thread = svg("path", { class: "added" });
  let from = null;
  const drop = () => {
    thread.remove();
    from = null;
  };
  root.addEventListener("pointerdown", (event) => (from = !event.button && nodeAt(event)));
  root.addEventListener("pointermove", (event) => {
    if (!from) return;
    const [{ cx, cy }, to] = [from.querySelector("circle"), placeIn(from.ownerSVGElement, event)];
    thread.setAttribute("d", `M${cx.baseVal.value} ${cy.baseVal.value}L${to.x} ${to.y}`);
    from.ownerSVGElement.append(thread);
  });
  root.addEventListener("pointerup", (event) => {
    const [u, v] = [from, nodeAt(event)];
    drop();
    if (u && v) edit(u, Number(u.dataset.node), Number(v.dataset.node));
    else if (!u && !event.button && event.target.matches("svg[data-edits][data-grows]")) {
      const { x, y } = placeIn(event.target, event);
      edit(event.target, null, [x, y]);
    }
  });
  for (const type of ["pointercancel", "pointerleave"]) root.addEventListener(type, drop);
  // On the keyboard, Enter clicks a node, and Shift+Enter drags to it from the one clicked last.
  let clicked = 0;
  root.addEventListener("keydown", ({ key, shiftKey, target }) => {
    if (key !== "Enter" || !target.matches("[data-edits] [data-node]")) return;
    const node = Number(target.dataset.node);
    edit(target, shiftKey ? clicked : clicked = node, node);
  });
}
