// Steps every column through the rounds. All of them are already here, so nothing waits.

import { button, el, setAttribute, setText } from "../../shell/static/dom.js";

export const TRAVEL_MS = 650; // for messages to reach their node
const REST_MS = 750;

export class Stepper {
  #timer = null;
  #pausedAt = null;
  #stops = el("span", { class: "stops" });
  #play = button("Play", "Play the rounds (space)", () => this.toggle());

  /** `sendMessages` animates the messages of the next round. */
  constructor(store, sendMessages) {
    Object.assign(this, { store, sendMessages });
    this.#play.classList.add("play", "primary");
    this.root = el(
      "div",
      { class: "stepper", role: "group", "aria-label": "Rounds" },
      this.#play,
      el("span", { class: "faint" }, "Round"),
      this.#stops,
    );
  }

  go(round) {
    this.pause();
    if (round >= 0 && round <= this.store.results.depth) this.store.look({ round });
  }

  toggle() {
    const { store } = this;
    if (this.#timer) {
      this.#pausedAt = store.round;
      return this.pause();
    }
    const send = () => {
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.sendMessages();
      this.#timer = setTimeout(arrive, TRAVEL_MS);
    };
    const arrive = () => {
      store.look({ round: store.round + 1 });
      if (store.round >= store.results.depth) this.pause();
      else this.#timer = setTimeout(send, REST_MS);
    };
    setText(this.#play, "Pause");
    // It starts from the beginning, unless it was paused here.
    if (store.round !== this.#pausedAt) store.look({ round: 0 });
    this.#pausedAt = null;
    this.#timer = setTimeout(send, REST_MS / 2);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    setText(this.#play, "Play");
  }

  update() {
    const { round, results: { depth, stable } } = this.store;
    if (this.#stops.children.length !== depth + 1) {
      const stop = (_, k) => button(String(k), `Round ${k}`, () => this.go(k));
      this.#stops.replaceChildren(...Array.from({ length: depth + 1 }, stop));
      this.#stops.classList.toggle("many", depth > 12);
    }
    [...this.#stops.children].forEach((stop, k) => {
      const settled = k > stable ? `: WL has been stable since round ${stable}` : "";
      setAttribute(stop, "aria-pressed", String(k === round));
      setAttribute(stop, "title", `Round ${k}${settled}`);
      stop.classList.toggle("settled", k > stable);
    });
  }
}
