// Puts a view in a holder: a page in the app, a dialog, a lesson's figure or a slide.
//
// What is said of a view, as its store's `data`:
//   view, state         its name, and the state that it starts with
//   key                 while this stays the same, so do its store and history
//   offer               when this changes, it takes `state` again, as a step to undo
//   start               the state that Reset brings back
//   place, panel, hidden, workspace     as in host.py
//   lesson              for a board in a lesson: its `panel`, and whether it opens for `drawing`
//   report              the field of the outer view that is to follow this one's state
//
// The `app` around it is app/static/app.js or website/site.js. It has the `styles`, the address of
// `plotly`, `storeFor(data)` and `draw(store, parent)`. With a server it also has `open`, `dialog`,
// `outcome` and `upload`. Its `shown(store, content)` is called after each redraw.

import { el } from "./dom.js";

export class Mount {
  #key;
  #store;
  #view;

  /** `outer` is the store of the view that holds this one, if any does. */
  constructor(holder, app, outer) {
    [this.app, this.outer] = [app, outer];
    this.shadow = holder.shadowRoot ?? holder.attachShadow({ mode: "open" }); // for its own styles
  }

  async show(data) {
    if (data.key === this.#key) {
      (await this.#store).receive(data);
      return this.#view?.fill();
    }
    this.destroy();
    const coming = this.#store = this.app.storeFor(data);
    this.#key = data.key;
    const store = await coming;
    if (this.#store !== coming) return;
    const styles = this.app.styles[data.view === "explore" ? "board" : "shell"];
    this.shadow.replaceChildren(el("style", {}, styles));
    if (this.outer) store.receive(data);
    if (data.report) {
      store.onState = () =>
        this.outer.look({ [data.report]: { key: data.key, state: store.state } });
      store.onState();
    }
    this.#view = this.app.draw(store, this.shadow);
  }

  destroy() {
    this.#view?.destroy();
    this.#view = this.#store = this.#key = undefined;
  }
}
