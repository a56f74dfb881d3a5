// Presenting: a clicker's keys, and scaling what is shown until it fits the screen.

import { toggleFullScreen } from "./fullscreen.js";

const TYPING = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
const ARROWED = "[type=range], select, .view";
const LAPTOP = 1280; // pixels of width, for which the views are made
const SMALLEST_SCALE = 0.3;

/** Press the button under `root` whose `data-keys` has this event's key. */
export function pressByKey(root, event) {
  const [[target], key] = [event.composedPath(), event.key.toLowerCase()];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (!key.startsWith("page") && target.matches?.(TYPING)) return;
  if (/^(arrow|home|end)/.test(key) && target.matches?.(ARROWED)) return;
  const buttons = [...root.querySelectorAll("[data-keys]")];
  const button = buttons.find(({ dataset }) => dataset.keys.split(" ").includes(key));
  if (!button) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  button.click();
}

/** A talk lies above everything else, Streamlit's header included. */
export function raiseTalk(root, again = false) {
  const talk = root.querySelector(".talk[popover]");
  if (talk && again) talk.togglePopover(false);
  talk?.togglePopover(true);
  if (root.talking && !talk && document.fullscreenElement) toggleFullScreen();
  root.talking = Boolean(talk);
}

/** Each `data-fit` box gets the largest scale at which it needs no scrolling. */
export function fitToScreen(root) {
  for (const box of root.querySelectorAll("[data-fit]")) {
    const room = innerHeight - box.getBoundingClientRect().top - 8;
    const scrolls = (part) => part.scrollWidth > part.clientWidth + 1;
    const fitsAt = (scale) => {
      Object.assign(box.style, { width: `${100 / scale}%`, scale });
      const parts = [...box.querySelectorAll(".pane, .tex")];
      return box.offsetHeight * scale <= room && !parts.some(scrolls);
    };
    let scale = Math.max(1.1 * innerWidth / LAPTOP, 1);
    while (!fitsAt(scale) && innerWidth >= 900 && scale > SMALLEST_SCALE) scale *= 0.95;
  }
}
