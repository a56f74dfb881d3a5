// Shows markup from gnnviz.figures. Streamlit's own HTML element would strip the SVG.

import { explainTerms } from "./terms.js";

const REMEMBERED_CLICKS = 50;
let serial = 0;

export default function ({ data, parentElement, setStateValue }) {
  let root = parentElement.querySelector(".figure");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "figure";
    explainTerms(root);
    // Streamlit skips messages that come quickly, so each one repeats the recent clicks.
    // They count on pointerdown, because a redraw before pointerup would cancel a click.
    const clicks = [];
    const record = (event) => {
      const action = event.target.closest("[data-action]")?.dataset.action;
      if (action === undefined || event.button) return;
      serial = Math.max(serial + 1, Date.now());
      clicks.push([serial, action]);
      root.post(clicks.slice(-REMEMBERED_CLICKS));
    };
    root.addEventListener("pointerdown", record);
    root.addEventListener("click", (event) => event.pointerType || record(event)); // by keyboard
  }
  root.post = (clicks) => setStateValue("clicks", clicks);
  if (root.shown === data.markup) return;
  const focused = root.getRootNode().activeElement?.dataset.action;
  root.innerHTML = root.shown = data.markup;
  if (focused) root.querySelector(`[data-action="${CSS.escape(focused)}"]`)?.focus();
  // What scrolls must be within the keyboard's reach.
  if (root.scrollWidth > root.clientWidth) root.tabIndex = 0;
  else root.removeAttribute("tabindex");
}
