// Shows figures/by_hand.py's markup, and takes a student's answers to the server to be marked.

import { lightResting, linkByPointing } from "./pointing.js";

function showMark(cell, [mark, why] = []) {
  cell.parentNode.dataset.mark = mark ?? "";
  cell.title = why ?? "";
  cell.ariaInvalid = String(mark === "wrong" || mark === "unreadable");
}

/** Why the entry that was changed last is wrong, or else why the first wrong one is. */
function explain(root, cells) {
  const wrong = cells.filter((cell) => cell.ariaInvalid === "true");
  const cell = wrong.find((one) => one === root.changed) ?? wrong[0];
  const line = root.querySelector(".feedback");
  if (line) line.textContent = cell ? `${cell.ariaLabel}: ${cell.title}` : "";
}

export default function ({ data, parentElement, setStateValue }) {
  let root = parentElement.querySelector(".figure");
  const cells = () => [...root.querySelectorAll("[data-cell]")];
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "figure";
    linkByPointing(root);
    root.addEventListener("input", ({ target }) => showMark(target));
    root.addEventListener("change", ({ target }) => {
      root.changed = target;
      const filled = cells().filter((cell) => cell.value.trim());
      root.post(Object.fromEntries(filled.map((cell) => [cell.dataset.cell, cell.value])));
    });
    root.addEventListener("keydown", ({ key, target }) => {
      if (key !== "Enter" || !target.dataset.cell) return;
      const next = cells()[cells().indexOf(target) + 1];
      if (next) next.focus();
      else target.blur();
    });
  }
  root.post = (entries) => setStateValue("entries", [Date.now(), entries]);
  if (root.shown !== data.markup) {
    root.innerHTML = root.shown = data.markup;
    lightResting(root);
    for (const cell of cells()) {
      Object.assign(cell, {
        value: data.entries[cell.dataset.cell] ?? "",
        maxLength: data.longest,
      });
    }
  }
  // The student may have typed on since these were marked.
  for (const cell of cells()) {
    const key = cell.dataset.cell;
    showMark(cell, cell.value === data.entries[key] ? data.marks[key] : undefined);
  }
  explain(root, cells());
}
