// The board: lays out its parts, and redraws what a change touches.

import { writeQuery } from "./address.js";
import { Column } from "./column.js";
import { el, setAttribute, setText } from "./dom.js";
import { handleKey } from "./keys.js";
import { Panel } from "./panel.js";
import { Presenter } from "./presenter.js";
import { askRoute } from "./route.js";
import { Stepper } from "./stepper.js";
import { keep, recall } from "./storage.js";
import { Store } from "./store.js";
import { explainTerms } from "./terms.js";
import { Toolbar } from "./toolbar.js";
import { Tools } from "./tools.js";
import { Tooltip } from "./tooltip.js";

const PATIENCE_MS = 80; // results that come this soon are drawn together with their change
const BOTTOM = 8; // pixels left under the board
const STASH = "gnnviz-unsent";
const OFFLINE = "The server cannot be reached. Your changes are kept, and sent when it is back.";

export class Board {
  columns = [];
  #enlarged = null; // a column's index
  #stale = null; // the timer of a change that is not drawn yet
  #reframe = true;
  #reported = null; // what a lesson's page last heard of
  #problem = el("p", { class: "gnnviz-problem", role: "alert" });
  #spoken = el("p", { class: "spoken", "aria-live": "polite" });
  #grid = el("div", { class: "columns" });

  constructor(store, parent) {
    const { lesson } = store.data;
    this.store = store;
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
    addEventListener("resize", () => this.#fill(), { signal });
    // In a lesson, a message above the board moves it.
    this.mover = new ResizeObserver(() => requestAnimationFrame(() => this.#fill()));
    this.mover.observe(document.querySelector(".st-key-above-board") ?? document.body);
    this.observer = new ResizeObserver((entries) => this.#resized(entries));
    store.onChange = (what) => this.update(what);
    this.#fill();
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
    this.mover.disconnect();
    this.stepper.pause();
    clearTimeout(this.#stale);
    this.store.onChange = () => {};
    this.root.remove();
  }

  cancel() {
    for (const column of this.columns) column.gestures.forEach((gestures) => gestures.cancel());
  }

  /** Dialogs are Streamlit's, and show the workspace that the server last heard of. */
  async openDialog(name) {
    this.stepper.pause();
    await this.store.sent();
    if (this.root.isConnected) this.onDialog(name);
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
    if (store.current && store.results.query) writeQuery(store.results.query);
    if (store.current && store.data.lesson) this.#reportEdit();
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
      return this.#updatePanel();
    }
    if (this.#stale || what === "graphs" || what === "results") {
      clearTimeout(this.#stale);
      [this.#stale, what] = [null, "results"];
      this.#describe();
      this.#place();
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

  /** A lesson's words are about its figure, so its page must hear when that has changed. */
  #reportEdit() {
    const { graphs, models, selection, features } = this.store.workspace;
    const [before, now] = [this.#reported, [graphs, models, selection, features]];
    this.#reported = now;
    if (before?.some((part, i) => part !== now[i])) this.onEdited?.();
  }

  #report() {
    const message = this.store.offline ? OFFLINE : this.store.problem;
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
    while (this.columns.some((column, i) => column.kind !== results.columns[i]?.kind)) {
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
    setAttribute(this.#grid, "data-count", String(this.columns.length));
    setAttribute(this.#grid, "style", `--count: ${this.columns.length}`);
    this.tools.root.hidden = !drawing || excerpt;
    this.presenter.update();
    this.tools.update();
    this.toolbar.update(drawing);
    this.#updatePanel();
  }

  /** Take the rest of the window's height. */
  #fill() {
    if (!this.root.isConnected) return;
    const scrolled = document.querySelector("[data-testid=stMain]")?.scrollTop ?? scrollY;
    const top = this.root.getBoundingClientRect().top + scrolled;
    this.root.style.setProperty("--height", `${Math.round(innerHeight - top - BOTTOM)}px`);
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

/** A refresh keeps the changes that the address bar does not hold yet. */
function keepThroughRefresh(store) {
  const stashed = recall("sessionStorage", STASH);
  keep("sessionStorage", STASH, null);
  if (stashed?.search === location.search) store.change(stashed.workspace, true);
  addEventListener("pagehide", () => {
    if (store.current || !board) return;
    keep("sessionStorage", STASH, { search: location.search, workspace: store.workspace });
  });
}

// Stores outlive the board, so that the undo history survives a visit to another page.
const stores = new Map(); // Explore's under null, and one for each lesson's figure and view
let board = null;

export default function ({ data, parentElement, setTriggerValue }) {
  const key = data.own ? data.board : null;
  if (board && (board.root.parentNode !== parentElement || board.store !== stores.get(key))) {
    board.destroy();
    board = null;
  }
  const first = !stores.has(key);
  if (first) stores.set(key, new Store(askRoute(data.address)));
  const store = stores.get(key);
  store.receive(data);
  if (first && !data.own) keepThroughRefresh(store);
  const own = board ??= new Board(store, parentElement);
  own.onDialog = (name) => setTriggerValue("dialog", name);
  own.onEdited = () => setTriggerValue("edited", true);
  return () => {
    // Streamlit also calls this between two renders, when the board must stay as it is.
    setTimeout(() => {
      if (board !== own || own.root.isConnected) return;
      own.destroy();
      board = null;
    });
  };
}
