// Keyboard shortcuts for the board, which work wherever no other control needs the key.

import { toggleFullScreen } from "../../shell/static/fullscreen.js";

const OWN_KEYS = "input, textarea, select, [role=dialog], [role=listbox]";
const PRESENTERS_KEYS = /^(p|f|v|b|\.|page\w+|escape)$/i;

export function handleKey(event, board) {
  const { store, stepper, presenter } = board;
  const path = event.composedPath();
  // A menu of the board's keeps the focus after a choice, and would take a P as its own.
  const inMenu = path[0].matches?.("select") && path.includes(board.root);
  const passes = inMenu && (presenter.active ? PRESENTERS_KEYS : /^p$/i).test(event.key);
  if (event.altKey || (!passes && path.some((node) => node.matches?.(OWN_KEYS)))) return;
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && board.root.querySelector(".more:popover-open")) return;
  if (event.shiftKey && path[0].matches?.(".view") && event.key.startsWith("Arrow")) return;
  const chord = event.ctrlKey || event.metaKey;
  const actions = chord
    ? { z: () => (event.shiftKey ? store.redo() : store.undo()), y: () => store.redo() }
    : {
      arrowleft: () => stepper.go(store.round - 1),
      arrowright: () => stepper.go(store.round + 1),
      escape: () => (presenter.active ? presenter.toggle() : board.cancel()),
      ...(!store.data.lesson && !presenter.staged && { p: () => presenter.toggle() }),
      // A clicker sends page up and page down, and its blank-screen button a B or a full stop.
      ...(presenter.active && {
        pagedown: () => presenter.advance(),
        pageup: () => stepper.go(store.round - 1),
        home: () => stepper.go(0),
        end: () => stepper.go(store.results.depth),
        f: toggleFullScreen,
        ...Object.fromEntries([..."vb."].map((key) => [key, () => presenter.reveal()])),
      }),
      ...(presenter.staged && {
        "[": () => stepper.go(store.round - 1),
        "]": () => stepper.go(store.round + 1),
      }),
      ...(!path[0].matches?.("button, a, summary") && { " ": () => stepper.toggle() }),
    };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}
