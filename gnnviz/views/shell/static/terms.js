// Text in which terms explain themselves, on hover, focus or touch.

import { el } from "./dom.js";

const MARKED = /\b(WL|2-FWL|ideal|readout|gap|message-passing|isomorphism|seeds|features)\b(?!-)/;

export function term(text, explanation) {
  const attributes = { class: "term", tabindex: 0, role: "term", "data-explanation": explanation };
  return el("span", { ...attributes, "aria-description": explanation }, text);
}

/** Like `setText`, with the first use of each term marked. */
export function setExplained(node, text, terms) {
  if (node.textContent === text) return;
  const parts = text.split(MARKED);
  node.replaceChildren(
    ...parts.map((
      part,
      i,
    ) => (i % 2 && parts.indexOf(part) === i ? term(part, terms[part]) : part)),
  );
}

/** Show the explanation of whichever term under `root` is pointed at or has the focus. */
export function explainTerms(root) {
  const bubble = el("div", { class: "bubble", popover: "manual", "aria-hidden": "true" });
  const follow = ({ type, target, key }) => {
    const found = /over|in$/.test(type) && target.closest("[data-explanation]");
    if (type === "keydown" && key !== "Escape") return;
    if (!found) return void (bubble.isConnected && bubble.hidePopover());
    bubble.textContent = found.dataset.explanation;
    root.append(bubble);
    bubble.showPopover();
    const [at, size] = [found.getBoundingClientRect(), bubble.getBoundingClientRect()];
    bubble.style.left = `${Math.max(4, Math.min(at.left, innerWidth - size.width - 4))}px`;
    bubble.style.top = `${at.top > size.height + 70 ? at.top - size.height - 6 : at.bottom + 6}px`;
  };
  for (const type of ["pointerover", "pointerleave", "focusin", "focusout", "keydown"]) {
    root.addEventListener(type, follow);
  }
}
