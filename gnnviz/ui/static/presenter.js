// The presenter view: the board alone, over the whole window, in large type.

import { button, setText } from "./dom.js";

export class Presenter {
  active = false;

  constructor(board) {
    this.board = board;
    this.leave = button("Leave", "Back to the whole page (Esc)", () => this.toggle());
    this.revealer = button("", "Show or hide the verdicts (V)", () => this.reveal());
    this.revealer.classList.add("revealer");
  }

  toggle() {
    const { root } = this.board;
    this.active = !this.active;
    root.classList.toggle("presenting", this.active);
    // A popover lies above everything else, Streamlit's header included.
    root.popover = this.active ? "manual" : null;
    if (this.active) root.showPopover();
    this.board.enlarge(null);
  }

  reveal() {
    const { store } = this.board;
    store.look({ hidden: !store.hidden });
  }

  /** A clicker's forward button: through the rounds, and then the verdict. */
  advance() {
    const { store, stepper } = this.board;
    if (store.round < store.results.depth) stepper.go(store.round + 1);
    else if (store.hidden) this.reveal();
  }

  update() {
    const { hidden, data } = this.board.store;
    setText(this.revealer, hidden ? "Reveal the answer" : "Hide the answer");
    this.leave.hidden = !this.active;
    this.revealer.hidden = Boolean(data.lesson) || !(hidden || this.active);
    this.revealer.classList.toggle("primary", hidden);
  }
}
