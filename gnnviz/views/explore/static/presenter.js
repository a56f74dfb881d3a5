// The presenter view: the board alone, over the whole window, in large type.

import { button, setText } from "../../shell/static/dom.js";
import { toggleFullScreen } from "../../shell/static/fullscreen.js";

const MAIN = "[data-testid=stMain]";

export class Presenter {
  active = false;
  quizzing = false; // the answer has been hidden while presenting, so each example starts hidden
  #outside = []; // what lies under it, and is inert meanwhile
  #raise = () => {
    // Whatever came last lies on top, and that includes the page itself in full screen.
    this.board.root.togglePopover(false);
    this.board.root.showPopover();
  };

  constructor(board) {
    this.board = board;
    this.leave = button("Leave", "Back to the whole page (Esc)", () => this.toggle());
    this.revealer = button("", "Show or hide the verdicts (V)", () => this.reveal());
    this.revealer.classList.add("revealer");
  }

  /** Whether it is a view of a sequence, whose own bar has the keys and the answer. */
  get staged() {
    return this.board.store.data.place === "slide";
  }

  get large() {
    return this.active || this.staged;
  }

  toggle() {
    const { root } = this.board;
    this.active = !this.active;
    root.classList.toggle("presenting", this.active);
    // A popover lies above everything else, Streamlit's header included.
    root.popover = this.active ? "manual" : null;
    this.quizzing = this.active && this.board.store.hidden;
    this.release();
    if (this.active) {
      root.getRootNode().activeElement?.blur();
      root.showPopover();
      this.#cover();
    } else if (document.fullscreenElement) toggleFullScreen();
    this.board.enlarge(null);
  }

  /** Take the rest of the page out of the keyboard's reach. */
  #cover() {
    for (let node = this.board.root; node !== document.body; node = node.parentNode ?? node.host) {
      const others = [...node.parentNode?.children ?? []].filter((it) => it !== node && !it.inert);
      this.#outside.push(...others);
    }
    for (const other of this.#outside) other.inert = true;
    // Streamlit's main area holds the board, so it cannot be inert, but it takes the focus.
    document.querySelector(MAIN)?.setAttribute("tabindex", "-1");
    document.addEventListener("fullscreenchange", this.#raise);
  }

  release() {
    if (this.#outside.length) document.querySelector(MAIN)?.setAttribute("tabindex", "0");
    for (const other of this.#outside.splice(0)) other.inert = false;
    document.removeEventListener("fullscreenchange", this.#raise);
  }

  reveal() {
    const { store } = this.board;
    store.look({ hidden: !store.hidden });
    this.quizzing ||= this.active && store.hidden;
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
    this.revealer.hidden = Boolean(data.lesson) || this.staged || !(hidden || this.active);
    this.revealer.classList.toggle("primary", hidden);
  }
}
