// One column: WL or a model, with both graphs and its verdict.

import { Cursor, CURSOR_HELP } from "./cursor.js";
import { button, el, iconButton, plural, setAttribute, setText } from "../../shell/static/dom.js";
import { NO_GRAPH, shuffle, toggleArrows } from "./edits.js";
import { Gestures } from "./gestures.js";
import { Embeddings, Histograms } from "./insets.js";
import { setExplained, term } from "../../shell/static/terms.js";
import { View } from "./view.js";

const SIGNS = { separated: "✓", isomorphic: "=" };

/** A menu of presets that shows its first option, the title, and stays on it. */
function presetMenu(presets, choose) {
  const options = presets.map(([name, title]) => el("option", { value: name }, title));
  const label = "Swap this model";
  const menu = el("select", { "aria-label": label }, el("option", { hidden: "" }), ...options);
  menu.addEventListener("change", () => {
    choose(presets[menu.selectedIndex - 1][2]);
    menu.selectedIndex = 0;
    menu.blur(); // so that the arrow keys step again
  });
  menu.selectedIndex = 0;
  return menu;
}

function graphButtons(store, g) {
  const action = (text, title, act) => {
    const made = button(text, title, () => store.graphs[g].names.length && act(store.graphs[g]));
    made.setAttribute("aria-label", `${text} ${"AB"[g]}`);
    return made;
  };
  const arrows = button("Arrows", "Make the edges arcs, which carry messages one way", () => {
    store.edit(g, toggleArrows(store.graphs[g]));
  });
  arrows.setAttribute("aria-label", `Arrows on ${"AB"[g]}`);
  return el(
    "span",
    { class: "joined actions" },
    arrows,
    action("Tidy", "Lay the graph out afresh", () => store.act({ tidy: g })),
    action(
      "Shuffle",
      "Put the nodes in another order. No result should change.",
      (graph) => store.edit(g, shuffle(graph)),
    ),
    action("Clear", "Delete every node", () => store.edit(g, NO_GRAPH, { loaded: true })),
  );
}

export class Column {
  #state = el("span", { class: "state faint" });
  #badge = term("", "");
  #detail = el("p", { class: "detail" });

  /** Column 0 is WL, column i is model i - 1, and other tests come last. */
  constructor(store, index, board) {
    Object.assign(this, { store, index, board, kind: store.results.columns[index].kind });
    this.views = [0, 1].map((g) => new View(store, g));
    this.gestures = this.views.map((view) =>
      new Gestures(view, board.tools, (event) => board.tooltip.show(event, index))
    );
    this.#badge.className = "badge";
    this.views.forEach((view, g) => {
      new Cursor(view, this.gestures[g], board, index);
      view.root.setAttribute("aria-description", CURSOR_HELP);
    });
    this.panels = this.views.map((view, g) => {
      const title = el("span", { class: "graph-title faint" });
      const parts = [el("b", {}, "AB"[g]), title, graphButtons(store, g)];
      const head = el("div", { class: "panel-head" }, ...parts);
      return { title, root: el("div", { class: "panel" }, head, view.root) };
    });
    const isModel = this.kind === "model";
    this.isModule = Boolean(this.results.output);
    const menu = isModel && !this.isModule && !store.data.recorded &&
      presetMenu(store.data.presets, (it) => store.putModel(index - 1, it));
    this.title = menu ? menu.firstChild : term("", "");
    this.head = el(
      "header",
      {},
      menu || el("h2", {}, this.title),
      iconButton("enlarge", "Enlarge or shrink this column", () => board.toggleEnlarged(index)),
      ...(index ? [iconButton("drop", "Drop this column", (event) => this.#drop(event))] : []),
    );
    this.inset = isModel ? new Embeddings() : new Histograms();
    this.root = el(
      "section",
      { class: "column" },
      this.head,
      el("div", { class: "panels" }, ...this.panels.map((panel) => panel.root)),
      this.inset.root,
      el("footer", {}, el("p", { class: "verdict" }, this.#badge), this.#detail, this.#state),
    );
  }

  get results() {
    return this.store.results.columns[this.index];
  }

  /** The second half of a double click would land on the column that has moved up. */
  #drop({ detail }) {
    const { store } = this;
    if (detail > 1) return;
    if (this.isModule) {
      const place = this.index - 1 - store.answered.models.length;
      return store.change({ modules: store.answered.modules.toSpliced(place, 1) });
    }
    if (this.kind === "model") return store.putModel(this.index - 1, null);
    store.change({ tests: store.state.tests.filter((name) => name !== this.results.name) });
  }

  /** Everything that does not depend on the round. */
  describe(enlarged, drawing) {
    const { graphs, hidden, excerpt, data: { terms, lesson } } = this.store;
    const { title, about, rounds } = this.results;
    const { verdict, badge, sentence, detail } = hidden && rounds.length ? {} : this.results;
    const any = graphs.some((graph) => graph.names.length);
    this.root.classList.toggle("enlarged", enlarged);
    this.root.classList.toggle("excerpt", excerpt);
    this.shownViews = enlarged || !drawing ? this.views : [];
    setAttribute(this.root, "aria-label", title);
    setText(this.title, title);
    this.head.querySelector("select")?.toggleAttribute("inert", this.board.presenter.large);
    if (this.title.matches("option")) setAttribute(this.head, "title", about);
    else this.title.dataset.explanation = this.title.ariaDescription = about;
    setText(this.#badge, badge ? `${SIGNS[verdict] ?? "✗"} ${badge}` : "");
    setAttribute(this.#badge, "data-verdict", verdict ?? "");
    setAttribute(this.#badge, "data-explanation", sentence ?? "");
    setAttribute(this.#badge, "aria-description", sentence ?? "");
    // A lesson has no answer above its board, so there each column speaks for itself.
    const speaks = lesson && (this.index === 0 || verdict === "architecture-limit");
    setExplained(this.#detail, (any && (speaks ? sentence : detail)) || "", terms);
    this.panels.forEach((panel, g) => {
      const { names, edges, title: name, directed } = graphs[g];
      setAttribute(panel.root.querySelector(".actions button"), "aria-pressed", String(directed));
      const size = `${plural(names.length, "node")}, ${
        plural(edges.length, directed ? "arc" : "edge")
      }`;
      const full = name ? `${name} · ${size}` : size;
      panel.root.hidden = !names.length && !enlarged && (any || g > 0);
      setAttribute(panel.title, "title", full);
      setText(panel.title, !names.length ? "empty" : enlarged ? full : this.index ? "" : name);
      this.views[g].enlarged = enlarged;
      this.views[g].labelled = enlarged || !this.index;
      this.views[g].magnification = this.board.presenter.large ? 1.45 : 1;
      setAttribute(this.views[g].root, "tabindex", enlarged || !this.index ? "0" : "-1");
    });
  }

  colour(places) {
    const { round, data, selection, hidden, excerpt, answered } = this.store;
    const now = this.results.rounds[round];
    const merged = new Set(now?.merged);
    this.numbers = places.map((ofGraph) => ofGraph.map((place) => now?.numbers[place]));
    this.shownViews.forEach((view, g) => view.colour(this.numbers[g], merged));
    const pictured = !excerpt && now?.numbers.length > 0;
    this.inset.root.classList.toggle("empty", !pictured);
    if (pictured && !this.views[0].enlarged) {
      this.inset.show(now, answered.graphs[0].names.length, data.palette, hidden);
    }
    const count = plural(now?.count ?? new Set(now?.numbers).size, "class", "classes");
    const subject = selection.length === 2 && !excerpt ? "nodes" : "A, B";
    const apart = { true: `; ${subject} differ`, false: `; ${subject} alike` };
    const { output } = this.results; // of a user's module, whose layers have names
    const step = output
      ? now?.step ?? (round ? output : "Input")
      : `${this.kind === "model" ? "Layer" : "Round"} ${round}`;
    const classes = now?.numbers.length || !output ? `: ${count}` : "";
    setText(this.#state, now ? `${step}${classes}${!hidden && apart[now.apart] || ""}` : "");
  }

  highlight() {
    const { hover } = this.store;
    const lit = hover ? this.numbers[hover.graph][hover.node] : undefined;
    for (const view of this.shownViews) view.highlight(lit);
  }
}
