// Steps every column through the rounds. All of them are already here, so nothing waits.

import { button, el, iconButton, setText } from "./dom.js";

const PLAY_MS = 900;

export class Stepper {
  #timer = null;
  #stops = el("span", { class: "stops" });
  #play = button("Play", "Play the rounds (space)", () => this.toggle());

  constructor(store) {
    this.store = store;
    this.#play.classList.add("play");
    this.root = el(
      "div",
      { class: "stepper", role: "group", "aria-label": "Rounds" },
      el(
        "span",
        { class: "joined" },
        iconButton("first", "First round", () => this.go(0)),
        iconButton("back", "Previous round", () => this.go(store.round - 1)),
        this.#play,
        iconButton("forward", "Next round", () => this.go(store.round + 1)),
        iconButton("last", "Last round", () => this.go(store.data.depth)),
      ),
      el("span", { class: "faint" }, "Round"),
      this.#stops,
    );
  }

  go(round) {
    this.pause();
    this.store.setRound(round);
  }

  toggle() {
    const { store } = this;
    if (this.#timer) return this.pause();
    const advance = () => {
      store.setRound(store.round + 1);
      if (store.round >= store.data.depth) this.pause();
    };
    this.#timer = setInterval(advance, PLAY_MS);
    setText(this.#play, "Pause");
    if (store.round >= store.data.depth) store.setRound(0);
    else advance();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    setText(this.#play, "Play");
  }

  update() {
    const { round, data: { depth, stable } } = this.store;
    if (this.#stops.children.length !== depth + 1) {
      const stop = (_, k) => button(String(k), `Round ${k}`, () => this.go(k));
      this.#stops.replaceChildren(...Array.from({ length: depth + 1 }, stop));
      this.#stops.classList.toggle("many", depth > 12);
    }
    [...this.#stops.children].forEach((stop, k) => {
      stop.setAttribute("aria-pressed", k === round);
      stop.classList.toggle("settled", k > stable);
      stop.title = k > stable
        ? `Round ${k}: WL has been stable since round ${stable}`
        : `Round ${k}`;
    });
  }
}
