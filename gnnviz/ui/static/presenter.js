// The presenter view: the board alone, over the whole window, in large type.

import { button, setText } from "./dom.js";

export class Presenter {
  active = false;

  constructor(board) {
    this.board = board;
    this.toggler = button("Present", "Large type, for a projector (P)", () => this.toggle());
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
    store.hide(!store.hidden);
  }

  /** A clicker's forward button: through the rounds, and then the verdict. */
  advance() {
    const { store, stepper } = this.board;
    if (store.round < store.data.depth) stepper.go(store.round + 1);
    else if (store.hidden) this.reveal();
  }

  update() {
    const { hidden, data } = this.board.store;
    setText(this.toggler, this.active ? "Leave" : "Present");
    setText(this.revealer, hidden ? "Reveal the answer" : "Hide the answer");
    this.toggler.hidden = Boolean(data.step);
    this.revealer.hidden = Boolean(data.step) || !(hidden || this.active);
    this.revealer.classList.toggle("primary", hidden);
  }
}
