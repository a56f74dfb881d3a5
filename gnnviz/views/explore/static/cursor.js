// The canvas by keyboard: a cursor that visits nodes and edges, and does what a click would.

import { moveNode } from "./edits.js";

export const CURSOR_HELP = "Up and down go through the nodes, and E through a node's edges. " +
  "Enter acts as a click. While drawing, N adds a node, Delete removes, and Shift with an " +
  "arrow moves.";
const NUDGE = 20;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Cursor {
  #node = 0;
  #edge = null;

  constructor(view, gestures, board, column) {
    Object.assign(this, { view, gestures, board, column, store: view.store });
    view.root.addEventListener("focus", () => {
      if (!view.root.matches(":focus-visible")) return;
      if (view.enlarged) board.tools.say(CURSOR_HELP);
      this.#show();
    });
    view.root.addEventListener("blur", () => {
      view.mark(null);
      this.store.point(null);
      board.tooltip.show(null);
    });
    view.root.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      board.catchUp();
      if (this.#press(event) === false) return;
      event.preventDefault();
      board.catchUp();
      this.#show();
    });
  }

  #press({ key, shiftKey }) {
    const { view, gestures, store } = this;
    const count = view.graph.names.length;
    const drawing = view.enlarged && !store.excerpt;
    if (drawing && key.toLowerCase() === "n") {
      gestures.addAt(view.roomiestPixel());
      [this.#node, this.#edge] = [view.graph.names.length - 1, null];
    } else if (!count) {
      return false;
    } else if (shiftKey && MOVES[key]) {
      const position = view.graph.positions[this.#node].map((x, i) => x + NUDGE * MOVES[key][i]);
      store.edit(view.g, moveNode(view.graph, this.#node, position));
    } else if (key === "ArrowUp" || key === "ArrowDown") {
      [this.#node, this.#edge] = [(this.#node + count + MOVES[key][1]) % count, null];
    } else if (key.toLowerCase() === "e") {
      const from = this.#edge ?? -1;
      const next = view.graph.edges.findIndex((ends, i) => i > from && ends.includes(this.#node));
      this.#edge = next < 0 ? null : next;
    } else if (key === "Enter" || (drawing && (key === "Delete" || key === "Backspace"))) {
      const node = this.#edge === null ? this.#node : null;
      gestures.act(node, this.#edge, key === "Enter" ? undefined : "erase");
      this.#edge = null;
    } else {
      return false;
    }
  }

  #show() {
    const { view, store, board } = this;
    const { names, edges } = view.graph;
    if (!names.length) return board.announce("This graph is empty. N adds a node.");
    this.#node = Math.min(Math.max(this.#node, 0), names.length - 1);
    const ends = edges[this.#edge];
    store.point({ graph: view.g, node: this.#node });
    view.mark(this.#node, this.#edge);
    const { left, top } = view.root.getBoundingClientRect();
    const [x, y] = view.pixels[this.#node];
    board.tooltip.show(ends ? null : { clientX: left + x, clientY: top + y }, this.column);
    const about = board.tooltip.root.hidden ? names[this.#node] : board.tooltip.root.innerText;
    board.announce(ends ? `Edge from ${names[ends[0]]} to ${names[ends[1]]}` : about);
  }
}
