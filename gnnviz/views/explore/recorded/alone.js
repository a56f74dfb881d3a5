// The script of an exported board. In a notebook it tells its frame what height it needs.

import { openRecording } from "./open.js";

addEventListener("message", ({ source, data }) => {
  if (source !== parent || !["light", "dark"].includes(data?.gnnvizTheme)) return;
  document.documentElement.style.colorScheme = data.gnnvizTheme;
});

openRecording(document.querySelector(".recording")).then(({ root }) => {
  if (parent === self) return;
  // Side by side, the columns take whatever height there is. Stacked, they need their own.
  const tell = () => {
    const stacked = getComputedStyle(root.querySelector(".columns")).display === "flex";
    parent.postMessage({ gnnvizHeight: stacked ? document.body.offsetHeight : null }, "*");
  };
  new ResizeObserver(tell).observe(document.body);
});
