// Shows any view's markup, and carries out what its controls say. controls.py describes those.

import { el, setAttribute, setText } from "./dom.js";
import { followDrags } from "./dragging.js";
import { toggleFullScreen } from "./fullscreen.js";
import { CONTROL, isLive, nextCell, resetValues, valueOf } from "./inputs.js";
import { morph } from "./morph.js";
import { drawPlots } from "./plot.js";
import { linkByPointing } from "./pointing.js";
import { fitToScreen, pressByKey, raiseTalk } from "./slides.js";
import { partAt, problemOf, sameJSON } from "./store.js";
import { explainTerms } from "./terms.js";

export class Shell {
  #problem = el("p", { class: "gnnviz-problem", role: "alert", hidden: "" });
  #content = el("div");
  #markup = null;
  #typing = null; // a field that holds a value which is not finished
  #mounted = new Map(); // the views inside this one, by their holders
  #listening = new AbortController();

  /** `app` is what surrounds it: see mount.js. */
  constructor(store, parent, app) {
    [this.store, this.app] = [store, app];
    this.root = parent.appendChild(el("div", { class: "shell" }, this.#problem, this.#content));
    this.root.dataset.place = store.data.place;
    this.relight = linkByPointing(this.#content);
    explainTerms(this.root);
    followDrags(this.#content, (action) => this.#act(action));
    const on = (target, type, handle) =>
      target.addEventListener(type, handle, { signal: this.#listening.signal, capture: true });
    on(this.root, "click", (event) => this.#clicked(event));
    on(this.root, "input", ({ target }) => this.#entered(target, false));
    on(this.root, "change", ({ target }) => this.#entered(target, true));
    on(this.root, "focusout", () => (this.#typing = null));
    on(this.root, "toggle", ({ target }) => placePopover(target));
    on(globalThis, "keydown", (event) => this.#pressed(event));
    on(globalThis, "resize", () => this.fill());
    on(document, "fullscreenchange", () => raiseTalk(this.root, true));
    store.watch(() => this.update());
    this.update();
  }

  destroy() {
    this.#listening.abort();
    this.store.watch(null);
    this.#mounted.forEach((mounted) => mounted.destroy());
    this.root.remove();
  }

  update() {
    const { store, root } = this;
    const [markup, problem] = [store.results?.markup, problemOf(store)];
    if (markup !== undefined && markup !== this.#markup) this.#draw(this.#markup = markup);
    // Text that was refused stays, to be corrected.
    const refused = store.problem && root.querySelector("[type=text][data-act]:focus");
    if (store.current) resetValues(root, this.#typing ?? refused);
    const { past, future, state, data } = store;
    const idle = { undo: !past.length, redo: !future.length, reset: sameJSON(state, data.start) };
    for (const button of root.querySelectorAll("[data-history]")) {
      button.disabled = idle[button.dataset.history];
    }
    setText(this.#problem, problem ?? "");
    this.#problem.hidden = !problem;
    setAttribute(root, "data-state", store.current ? "current" : "waiting");
    this.app.shown?.(store, this.#content);
    const outcome = store.takeOutcome();
    if (outcome) this.app.outcome(outcome, store);
  }

  #draw(markup) {
    const { root, store: { data: { dials } } } = this;
    const said = root.querySelector("[data-announce]")?.textContent;
    morph(this.#content, markup);
    this.relight();
    raiseTalk(root);
    if (dials) keepOnlyDials(root, dials);
    for (const pane of root.querySelectorAll(".pane")) {
      if (pane.scrollWidth > pane.clientWidth) pane.tabIndex = 0; // within the keyboard's reach
    }
    for (const [holder, mounted] of this.#mounted) {
      if (holder.isConnected) continue;
      mounted.destroy();
      this.#mounted.delete(holder);
    }
    drawPlots(root, this.app.plotly).catch(({ message }) => this.#fail(message));
    this.fill();
    for (const holder of root.querySelectorAll("[data-mount]")) {
      if (!this.#mounted.has(holder)) this.#mounted.set(holder, this.app.mount(holder, this.store));
      this.#mounted.get(holder).show(JSON.parse(holder.dataset.mount));
    }
    const news = root.querySelector("[data-announce]");
    if (news && said === "" && news.textContent) news.scrollIntoView({ block: "nearest" });
  }

  /** Take the room that there is. */
  fill() {
    fitToScreen(this.root);
  }

  #fail(message) {
    this.store.problem = message;
    this.update();
  }

  #clicked(event) {
    const control = event.target.closest(`:is(${CONTROL}):not(input, select, textarea)`);
    if (event.target.closest("[data-full-screen]")) toggleFullScreen();
    if (event.target.closest("[data-copy]")) copy(event.target.previousElementSibling);
    if (!control) return;
    if (event.detail && this.root.talking) control.blur(); // which would keep the space bar
    if (control.matches("[role=tab]")) showTabs(control);
    if (control.matches("[data-to-top]")) this.root.scrollIntoView({ behavior: "smooth" });
    this.#use(control, valueOf(control));
  }

  #entered(control, finished) {
    if (!control.matches(CONTROL)) return;
    if (control.type === "file") {
      if (!finished || !control.files.length) return;
      const [[file], most] = [control.files, Number(control.dataset.most)];
      control.value = ""; // so that the same file can be chosen again
      return this.app.upload(file, most).then(
        (key) => this.#use(control, key),
        ({ message }) => this.#fail(message),
      );
    }
    this.#typing = control;
    if (finished ? control.reportValidity() : isLive(control)) {
      this.#typing = null;
      this.#use(control, valueOf(control), !finished);
    }
  }

  #use({ dataset }, value, typing = false) {
    const { store } = this;
    if (dataset.field && "member" in dataset) {
      const members = partAt(store.state, dataset.field);
      const others = members.filter((member) => !sameJSON(member, value));
      store.put(dataset.field, others.length < members.length ? others : [...members, value]);
    } else if (dataset.field) store.put(dataset.field, value, typing);
    else if (dataset.act) {
      this.#act([...JSON.parse(dataset.act), ...(value === undefined ? [] : [value])]);
    } else if (dataset.dialog) this.app.dialog(JSON.parse(dataset.dialog), store);
    else if (dataset.history === "reset") store.load(store.data.start);
    else store[dataset.history]();
  }

  async #act(action) {
    const outcome = await this.store.act(action);
    this.app.outcome?.(outcome, this.store);
  }

  #pressed(event) {
    const [target] = event.composedPath();
    const inside = event.composedPath().includes(this.root);
    if (!inside && document.querySelector("dialog[open]")) return;
    // A view that is mounted in this one answers for its own fields.
    const entered = event.key === "Enter" && this.root.contains(target);
    if (entered && target.matches("[data-lazy]")) nextCell(this.root, target);
    if (entered && target.matches("[data-submits]")) {
      this.store.sent().then(() => target.nextElementSibling.click());
    }
    pressByKey(this.root, event);
    const travel = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
    if (travel && (event.ctrlKey || event.metaKey) && !target.matches?.("[type=text], textarea")) {
      this.root.querySelector(`[data-history=${travel}]`)?.click();
    }
  }
}

/** Under the button that opens it, and inside the window. */
function placePopover(sheet) {
  if (!sheet.matches("[role=dialog]:popover-open")) return;
  const { left, bottom } = sheet.previousElementSibling.getBoundingClientRect();
  sheet.style.left = `${Math.max(4, Math.min(left, innerWidth - sheet.offsetWidth - 4))}px`;
  sheet.style.setProperty("--top", `${bottom + 4}px`);
}

/** The clipboard is offered only to secure pages. Elsewhere the text is left selected. */
function copy(field) {
  field.select();
  navigator.clipboard?.writeText(field.value).catch(() => {});
}

/** Tabs may open below the fold. */
function showTabs(tab) {
  tab.closest(".tabbed").scrollIntoView({ behavior: "smooth", block: "nearest" });
}

function widestGap(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return Math.max(...sorted.slice(1).map((number, i) => number - sorted[i])).toPrecision(6);
}

/** In a recording, the other controls still show their values. */
function keepOnlyDials(root, dials) {
  for (const control of root.querySelectorAll(CONTROL)) {
    const values = dials[control.dataset.field];
    if (values && control.type === "range") control.step = widestGap(values);
    if (values) continue;
    if (control.matches("button:not([aria-pressed])")) control.hidden = true;
    else if (control.matches("button, input, select, textarea")) control.disabled = true;
    else control.removeAttribute("data-act");
  }
  for (const drawing of root.querySelectorAll("[data-edits]")) delete drawing.dataset.edits;
}
