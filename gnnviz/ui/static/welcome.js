// Where to begin, for as long as this browser has not begun.

import { el, iconButton } from "./dom.js";

const WELCOMED = "gnnviz-welcomed";

export function welcome() {
  if (localStorage.getItem(WELCOMED)) return [];
  const dismiss = () => {
    localStorage.setItem(WELCOMED, "yes");
    root.remove();
  };
  const onclick = (event) => {
    // Streamlit's own link switches pages without loading the app again.
    const own = document.querySelector("header a[href$='/lessons']");
    localStorage.setItem(WELCOMED, "yes");
    if (!own) return;
    event.preventDefault();
    own.click();
  };
  const link = el("a", { href: "lessons", onclick }, "New here? Start with lesson 1");
  const root = el("p", { class: "welcome" }, link, iconButton("drop", "Dismiss", dismiss));
  return [root];
}
