// The board: lays out its parts, and redraws what a change touches.

import { Column } from "./column.js";
import { el, setAttribute, setText } from "../../shell/static/dom.js";
import { handleKey } from "./keys.js";
import { Panel } from "./panel.js";
import { Presenter } from "./presenter.js";
import { Stepper } from "./stepper.js";
import { problemOf } from "../../shell/static/store.js";
import { explainTerms } from "../../shell/static/terms.js";
import { Toolbar } from "./toolbar.js";
import { Tools } from "./tools.js";
import { Tooltip } from "./tooltip.js";

const PATIENCE_MS = 80; // results that come this soon are drawn together with their change
const BOTTOM = 8; // pixels left under the board
const MOST_IN_A_ROW = 6; // columns

export class Board {
  columns = [];
  #enlarged = null; // a column's index
  #stale = null; // the timer of a change that is not drawn yet
  #reframe = true;
  #problem = el("p", { class: "gnnviz-problem", role: "alert" });
  #spoken = el("p", { class: "spoken", "aria-live": "polite" });
  #grid = el("div", { class: "columns" });

  /** `app` is what surrounds it: see mount.js. */
  constructor(store, parent, app) {
    const { lesson } = store.data;
    [this.store, this.app] = [store, app];
    this.stepper = new Stepper(store, () => this.#sendMessages());
    this.tooltip = new Tooltip(store);
    this.tools = new Tools(store, (tool) => {
      this.#grid.dataset.tool = tool;
      this.cancel();
    });
    this.presenter = new Presenter(this);
    this.toolbar = new Toolbar(this);
    this.panel = new Panel(store);
    this.#enlarged = lesson?.drawing ? 0 : null;
    if (lesson?.drawing) this.tools.choose("add");
    const { top, offer, controls, foot } = this.toolbar;
    const stage = el("div", { class: "stage" }, this.#grid, this.panel.root);
    this.root = el("div", { class: "board opening" }, top, offer, controls);
    this.root.append(this.tools.root, stage, foot, this.tooltip.root, this.#spoken);
    this.root.classList.toggle("in-lesson", Boolean(lesson));
    this.root.classList.toggle("challenge", Boolean(lesson?.drawing));
    parent.append(this.root);
    explainTerms(this.root);
    this.root.classList.toggle("presenting", this.presenter.staged);

    for (const type of ["pointerdown", "pointermove", "pointerup"]) {
      this.#grid.addEventListener(type, () => this.catchUp(), { capture: true });
    }
    this.listening = new AbortController();
    const { signal } = this.listening;
    const onKey = (event) => store.results && handleKey(event, this);
    document.addEventListener("keydown", onKey, { signal, capture: true });
    // A clicked button would keep the focus, and with it the space bar.
    const blur = (event) => event.detail && event.target.closest("button, summary")?.blur();
    this.root.addEventListener("click", blur);
    addEventListener("resize", () => this.fill(), { signal });
    this.observer = new ResizeObserver((entries) => this.#resized(entries));
    store.watch((what) => this.update(what));
    this.fill();
    this.update("results");
  }

  /** For screen readers. */
  announce(text) {
    setText(this.#spoken, text);
  }

  destroy() {
    this.listening.abort();
    this.presenter.release();
    this.observer.disconnect();
    this.stepper.pause();
    clearTimeout(this.#stale);
    this.store.watch(null);
    this.root.remove();
  }

  cancel() {
    for (const column of this.columns) column.gestures.forEach((gestures) => gestures.cancel());
  }

  openDialog(view, state = {}) {
    this.stepper.pause();
    this.app.dialog({ view, state }, this.store);
  }

  toggleDrawing() {
    this.tools.choose("add");
    this.enlarge(this.#enlarged === null ? 0 : null);
  }

  toggleEnlarged(index) {
    if (this.#enlarged === null) this.tools.choose("select");
    this.enlarge(this.#enlarged === index ? null : index);
  }

  enlarge(index) {
    [this.#enlarged, this.#reframe] = [index, true];
    this.update("results");
  }

  /** Gestures read the views, which may lag an edit by a moment. */
  catchUp() {
    if (this.#stale) this.update("graphs");
  }

  /**
   * `what` changed: "hover", "round", "panel", "graphs", "results", or only whether it is "waiting".
   * An "edit", or graphs that were "loaded", need not be drawn yet.
   */
  update(what) {
    const { store } = this;
    this.#report();
    if (!store.results) return;
    this.root.classList.remove("opening");
    setAttribute(this.root, "data-state", store.current ? "current" : "waiting");
    this.app?.shown?.(store);
    if (what !== "hover" && what !== "round") this.toolbar.refresh();
    if (what === "loaded") {
      this.stepper.pause();
      this.#reframe = true;
    }
    if (what === "edit" || what === "loaded") {
      this.#stale ??= setTimeout(() => this.update("graphs"), PATIENCE_MS);
      return;
    }
    if (what === "panel" || what === "waiting") {
      if (store.current) this.toolbar.update(this.#enlarged !== null);
      this.#holdStill();
      return this.#updatePanel();
    }
    if (this.#stale || what === "graphs" || what === "results") {
      clearTimeout(this.#stale);
      [this.#stale, what] = [null, "results"];
      this.#describe();
      this.#place();
      this.#holdStill();
    }
    if (what !== "hover") {
      const places = [0, 1].map((g) => store.places(g));
      this.stepper.update();
      this.columns.forEach((column) => column.colour(places));
      this.tooltip.refresh();
      this.root.dataset.round = store.round;
    }
    this.columns.forEach((column) => column.highlight());
  }

  #report() {
    const message = problemOf(this.store);
    setText(this.#problem, message ?? "");
    if (!message) this.#problem.remove();
    else if (!this.#problem.isConnected) this.root.append(this.#problem);
  }

  #updatePanel() {
    const { lesson } = this.store.data;
    this.panel.root.hidden = lesson ? !lesson.panel : this.#enlarged !== null;
    this.store.showPanel(!this.panel.root.hidden);
    if (!this.panel.root.hidden) this.panel.update();
  }

  #describe() {
    const { results, excerpt } = this.store;
    const misfit = ({ kind, isModule }, i) =>
      kind !== results.columns[i]?.kind || isModule !== Boolean(results.columns[i].output);
    while (this.columns.some(misfit)) {
      const dropped = this.columns.pop();
      dropped.views.forEach((view) => this.observer.unobserve(view.root));
      dropped.root.remove();
    }
    while (this.columns.length < results.columns.length) {
      const column = new Column(this.store, this.columns.length, this);
      this.columns.push(column);
      this.#grid.append(column.root);
      column.views.forEach((view) => this.observer.observe(view.root));
    }
    if (this.#enlarged >= this.columns.length) this.#enlarged = null;
    const drawing = this.#enlarged !== null;
    this.columns.forEach((column, i) => column.describe(i === this.#enlarged, drawing));
    this.#grid.classList.toggle("drawing", drawing);
    this.#grid.classList.toggle("crowded", !drawing && this.columns.length > MOST_IN_A_ROW);
    setAttribute(this.#grid, "data-count", String(this.columns.length));
    setAttribute(this.#grid, "style", `--count: ${this.columns.length}`);
    this.tools.root.hidden = !drawing || excerpt;
    this.presenter.update();
    this.tools.update();
    this.toolbar.update(drawing);
    this.#updatePanel();
  }

  /** Take the rest of the window's height. */
  fill() {
    if (!this.root.isConnected) return;
    const scrolled = document.querySelector("[data-testid=stMain]")?.scrollTop ?? scrollY;
    const top = this.root.getBoundingClientRect().top + scrolled;
    this.root.style.setProperty("--height", `${Math.round(innerHeight - top - BOTTOM)}px`);
    this.panel.fit();
  }

  /** An enlarged view holds still under the pen. The small ones keep their whole graph in view. */
  #place() {
    const [views, reframe] = [this.columns.flatMap((column) => column.shownViews), this.#reframe];
    this.#reframe &&= !this.store.current;
    for (const view of views) if (reframe || !view.size) view.measure();
    for (const view of views) {
      if (reframe || !(view.enlarged || this.store.dragging)) view.fit();
      view.place();
    }
  }

  /** The observer hears of a moved view a frame later, and a click in between would miss. */
  #holdStill() {
    if (this.#stale) return;
    for (const view of this.columns[this.#enlarged]?.shownViews ?? []) {
      view.measure();
      view.place();
    }
  }

  #resized(entries) {
    this.catchUp();
    for (const view of this.columns.flatMap((column) => column.shownViews)) {
      if (!entries.some((entry) => entry.target === view.root)) continue;
      const width = view.fittedWidth;
      view.measure();
      if (!view.enlarged || view.size[0] !== width) view.fit();
      view.place();
    }
    this.update("hover");
  }

  #sendMessages() {
    this.catchUp();
    for (const column of this.columns) column.shownViews.forEach((view) => view.sendMessages());
  }
}
