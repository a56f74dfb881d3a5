// The board: lays out the stepper and the columns, and redraws what a change touches.

import { writeQuery } from "./address.js";
import { Column, presetMenu } from "./column.js";
import { button, el, setText, spell } from "./dom.js";
import { handleKey } from "./keys.js";
import { Presenter } from "./presenter.js";
import { Stepper } from "./stepper.js";
import { Store } from "./store.js";
import { explainTerms, setExplained } from "./terms.js";
import { welcome } from "./welcome.js";
import { Tools } from "./tools.js";
import { Tooltip } from "./tooltip.js";

const TABS_PEEK = 48; // pixels left under the board, so that the tabs are seen to be there

class Board {
  columns = [];
  #enlarged = null; // a column's index
  #stale = false;
  #caption = el("p", { class: "caption" });
  #notes = el("p", { class: "notes", role: "note" });
  #spoken = el("p", { class: "spoken", "aria-live": "polite" });
  #grid = el("div", { class: "columns" });
  #subject = el("span", { class: "subject" });
  #legend = el("span", { class: "legend faint" }, "A square merges several WL classes");

  constructor(store, parent) {
    this.store = store;
    this.stepper = new Stepper(store);
    this.tooltip = new Tooltip(store);
    this.tools = new Tools(store, (tool) => {
      this.#grid.dataset.tool = tool;
      this.cancel();
    });
    this.unselect = button("Clear selection", "Compare the graphs again", () => store.select([]));
    this.presenter = new Presenter(this);
    const additions = [...store.data.presets, ...store.data.tests];
    this.adder = presetMenu("Add a model", additions, (preset) => {
      const isTest = store.data.tests.some(([name]) => name === preset);
      this.act(isTest ? { test: preset, shown: true } : { index: this.#models, preset });
    });
    this.adder.classList.add("adder");
    this.adder.firstChild.textContent = "Add a model";
    this.draw = button("Draw", "Edit the graphs", () => {
      this.tools.choose("add");
      this.enlarge(this.#enlarged === null ? 0 : null);
    });
    this.draw.classList.add("primary", "draw");
    const { revealer, toggler } = this.presenter;
    const ends = [
      this.#subject,
      this.unselect,
      this.#legend,
      this.adder,
      revealer,
      toggler,
      this.draw,
    ];
    const bar = el(
      "div",
      { class: "controls" },
      this.stepper.root,
      el("span", { class: "ends" }, ...ends),
    );
    const intro = el("div", { class: "intro" }, this.#caption, ...welcome());
    const parts = [bar, this.tools.root, this.#grid, this.#notes, this.tooltip.root, this.#spoken];
    if (!store.data.step) parts.unshift(intro);
    this.root = parent.appendChild(el("div", { class: "board" }, ...parts));
    explainTerms(this.root);

    for (const type of ["pointerdown", "pointermove", "pointerup"]) {
      this.#grid.addEventListener(type, () => this.catchUp(), { capture: true });
    }
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => handleKey(event, this), {
      signal,
      capture: true,
    });
    addEventListener("pagehide", () => store.stash(), { signal });
    // A clicked button would keep the focus, and with it the space bar.
    this.root.addEventListener(
      "click",
      (event) => event.detail && event.target.closest("button")?.blur(),
    );
    addEventListener("resize", () => this.#fill(), { signal });
    store.restInView = () =>
      Boolean(document.querySelector("[data-testid=stPopoverBody]")) ||
      (!this.presenter.active && !store.hidden &&
        this.root.getBoundingClientRect().bottom + TABS_PEEK + 12 < innerHeight);
    // What Share or Export is about to show must be the round that is on screen.
    const leaving = (event) => event.composedPath().includes(this.root) || store.flush();
    document.addEventListener("pointerdown", leaving, { signal, capture: true });
    document.addEventListener("scroll", () => store.scrolled(), { signal, capture: true });
    // A message above the board moves it.
    this.mover = new ResizeObserver(() => requestAnimationFrame(() => this.#fill()));
    this.mover.observe(document.querySelector(".st-key-above-board") ?? document.body);
    this.observer = new ResizeObserver((entries) => this.#resized(entries));
    // The stepper follows the reader down to the tabs, which also show the current round.
    this.watcher = new IntersectionObserver(([entry]) => {
      bar.style.minHeight = entry.isIntersecting ? "" : `${entry.boundingClientRect.height}px`;
      this.stepper.root.classList.toggle("floating", !entry.isIntersecting);
    }, { rootMargin: "-60px 0px 100% 0px" });
    this.watcher.observe(bar);
    store.onChange = (what) => this.update(what);
    this.update("results");
    if (store.data.drawing) this.draw.click();
    store.resume();
  }

  get #models() {
    return this.store.data.columns.filter((column) => column.kind === "model").length;
  }

  /** For screen readers. */
  announce(text) {
    setText(this.#spoken, text);
  }

  destroy() {
    this.listening.abort();
    this.observer.disconnect();
    this.watcher.disconnect();
    this.mover.disconnect();
    this.stepper.pause();
    this.store.suspend();
    this.root.remove();
  }

  cancel() {
    for (const column of this.columns) column.gestures.forEach((gestures) => gestures.cancel());
  }

  toggleEnlarged(index) {
    if (this.#enlarged === null) this.tools.choose("select");
    this.enlarge(this.#enlarged === index ? null : index);
  }

  enlarge(index) {
    this.#enlarged = index;
    this.update("frame");
  }

  /** Gestures read the views, which may lag an edit by a moment. */
  catchUp() {
    if (this.#stale) this.update("graphs");
  }

  /**
   * `what` changed: "hover", "round", "graphs", "results", "loaded", or the "frame" to show.
   * An "edit" is a change of graphs that need not be drawn yet.
   */
  update(what) {
    this.root.dataset.state = this.store.current ? "current" : "waiting";
    if (what === "edit") return void (this.#stale = true);
    if (this.#stale && (what === "hover" || what === "round")) what = "graphs";
    this.#stale = false;
    if (what === "loaded") this.stepper.pause();
    if (what === "results" && !this.store.data.step) writeQuery(this.store.data.query);
    if (what !== "hover" && what !== "round") {
      this.#describe();
      if (what !== "graphs" && !this.store.dragging) this.#fill();
      this.#place(what === "loaded" || what === "frame");
    }
    if (what !== "hover") {
      const places = [0, 1].map((g) => this.store.places(g));
      this.stepper.update();
      this.columns.forEach((column) => column.colour(places));
      this.tooltip.refresh();
    }
    this.columns.forEach((column) => column.highlight());
    this.root.dataset.round = this.store.round;
  }

  #describe() {
    const { data, selection, graphs, excerpt } = this.store;
    while (this.columns.some((column, i) => column.kind !== data.columns[i]?.kind)) {
      const dropped = this.columns.pop();
      dropped.views.forEach((view) => this.observer.unobserve(view.root));
      dropped.root.remove();
    }
    while (this.columns.length < data.columns.length) {
      const column = new Column(this.store, this.columns.length, this);
      this.columns.push(column);
      this.#grid.append(column.root);
      column.views.forEach((view) => this.observer.observe(view.root));
    }
    if (this.#enlarged >= this.columns.length) this.#enlarged = null;
    const drawing = this.#enlarged !== null;
    this.columns.forEach((column, i) => column.describe(i === this.#enlarged, drawing));
    this.#grid.classList.toggle("drawing", drawing);
    this.#grid.dataset.count = this.columns.length;
    this.#grid.style.setProperty("--count", this.columns.length);
    this.tools.root.hidden = !drawing || excerpt;
    this.draw.hidden = excerpt;
    this.presenter.update();
    this.tools.update();
    setText(this.draw, drawing ? "Done" : "Draw");
    setExplained(this.#caption, data.caption, data.terms);
    setText(this.#notes, data.notes.join(" "));
    const names = selection.map(([g, node]) => `${"AB"[g]}:${spell(graphs[g].names[node], 12)}`);
    const subjects = [
      "",
      `${names[0]} selected; click another to compare`,
      `Comparing nodes ${names.join(" and ")}`,
    ];
    setText(this.#subject, excerpt ? "" : subjects[names.length]);
    this.unselect.hidden = !names.length;
    for (const option of [...this.adder.options].slice(1)) {
      option.disabled = data.tests.some(([name]) => name === option.value)
        ? data.columns.some((column) => column.name === option.value)
        : this.#models >= data.limits.models;
    }
    this.adder.hidden = Boolean(data.step);
    this.#legend.hidden = !data.columns.some((it) => it.rounds.some((now) => now.merged?.length));
  }

  /** Take the rest of the window's height. */
  #fill() {
    if (!this.root.isConnected) return;
    const { host } = this.root.getRootNode();
    const scrolled = host.closest("[data-testid=stMain]")?.scrollTop ?? 0;
    const top = this.root.getBoundingClientRect().top + scrolled;
    const height = Math.round(innerHeight - top - (this.store.data.step ? 24 : TABS_PEEK));
    // A lesson's figure may have an explanation under it, which should be seen too.
    const shared = this.store.data.step && host.closest(".st-key-with-panel");
    this.root.style.setProperty("--height", `${shared ? Math.round(0.48 * height) : height}px`);
    this.root.classList.toggle("short", Boolean(shared));
  }

  /** An enlarged view holds still under the pen. The small ones keep their whole graph in view. */
  #place(reframe) {
    const views = this.columns.flatMap((column) => column.shownViews);
    for (const view of views) if (reframe || !view.size) view.measure();
    for (const view of views) {
      if (reframe || !(view.enlarged || this.store.dragging)) view.fit();
      view.place();
    }
  }

  #resized(entries) {
    for (const view of this.columns.flatMap((column) => column.shownViews)) {
      if (!entries.some((entry) => entry.target === view.root)) continue;
      const width = view.fittedWidth;
      view.measure();
      if (!view.enlarged || view.size[0] !== width) view.fit();
      view.place();
    }
    this.update("hover");
  }
}

// Stores outlive the board, so that the undo history survives a visit to another page.
const stores = new Map(); // Explore's under null, and one for each figure of a lesson
let board = null;

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  if (board && board.root.parentNode !== parentElement) {
    board.destroy();
    board = null;
  }
  const key = data.step && data.session;
  if (!stores.has(key)) stores.set(key, new Store());
  const store = board?.store ?? stores.get(key);
  // A message from a board that has just left the page would ask for the page that replaced it.
  store.receive(data, (edit) => parentElement.isConnected && setStateValue("edit", edit));
  const own = board ??= new Board(store, parentElement);
  own.act = (action) => {
    store.expectChange();
    setTriggerValue("action", action);
  };
  return () => {
    // Streamlit also calls this between two renders, when the board must stay as it is.
    setTimeout(() => {
      if (board !== own || own.root.isConnected) return;
      own.destroy();
      board = null;
    });
  };
}
