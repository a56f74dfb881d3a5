// A note in the window's corner, while the engine loads, works for long, or has failed.

import { button, el, setText } from "../../views/shell/static/dom.js";

const UNMENTIONED_MS = 700; // work that ends this soon gets no note

export class EngineNotice {
  #words = el("span", { role: "status" });
  #bar = el("progress", { "aria-label": "Progress" });
  #root = el("div", { class: "engine-notice", popover: "manual" }, this.#words, this.#bar);
  #timer = null;
  #state = "idle";

  constructor(cancel, retry) {
    this.cancel = button("Cancel", "Stop, and take back the change that is waiting", cancel);
    this.retry = button("Try again", "Load the engine again", retry);
    this.dismiss = button("Close", "Hide this note", () => this.#root.togglePopover(false));
    for (const made of [this.cancel, this.retry, this.dismiss]) made.className = "press";
    this.#root.append(this.cancel, this.retry, this.dismiss);
  }

  /** `busy` if a request is waiting, and `why` is the reason for a failure. */
  show(state, busy, why) {
    const failed = state === "failed";
    if (state !== this.#state || !busy) this.#say(this.#state = state, null, "");
    if (failed) setText(this.#words, why);
    this.#bar.hidden = this.cancel.hidden = failed;
    this.retry.hidden = this.dismiss.hidden = !failed;
    if (state === "ready" && busy) this.#timer ??= setTimeout(() => this.#raise(), UNMENTIONED_MS);
    else {
      clearTimeout(this.#timer);
      this.#timer = null;
      if (failed || state === "loading") this.#raise();
      else if (this.#root.isConnected) this.#root.togglePopover(false);
    }
  }

  /** `share` is null where it is not known. */
  progress(share, doing) {
    this.#say(this.#state, share, doing);
  }

  #say(state, share, doing) {
    const loading = "Loading the engine. Your changes are kept.";
    setText(this.#words, state === "loading" ? loading : `${doing || "Working it out"}…`);
    if (share === null) this.#bar.removeAttribute("value");
    else this.#bar.value = share;
  }

  /** Under a modal dialog, only what is inside it can be pressed. */
  #raise() {
    const parent = document.querySelector("dialog[open]") ?? document.body;
    if (this.#root.parentNode !== parent) parent.append(this.#root);
    this.#root.togglePopover(true);
  }
}
