// One column: WL or a model, with both graphs and its verdict.

import { Cursor, CURSOR_HELP } from "./cursor.js";
import { button, el, iconButton, plural, setText } from "./dom.js";
import { NO_GRAPH, shuffle } from "./edits.js";
import { Gestures } from "./gestures.js";
import { setExplained, term } from "./terms.js";
import { View } from "./view.js";

/** A menu of presets that shows `title` and stays on it. */
export function presetMenu(label, presets, choose) {
  const options = presets.map(([name, title]) => el("option", { value: name }, title));
  const menu = el(
    "select",
    { "aria-label": label, title: label },
    el("option", { hidden: "" }),
    ...options,
  );
  menu.addEventListener("change", () => {
    choose(menu.value);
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
  return el(
    "span",
    { class: "joined actions" },
    action("Tidy", "Lay the graph out afresh", () => store.tidy(g)),
    action("Shuffle", "Put the nodes in another order. No result should change.", (graph) => {
      const [shuffled, order] = shuffle(graph);
      store.edit(g, shuffled, { order });
    }),
    action("Clear", "Delete every node", () => {
      store.edit(g, NO_GRAPH);
      store.onChange("frame");
    }),
  );
}

/** A graph's classes as a bar, so that two graphs' counts can be compared at a glance. */
function barOf(numbers, palette) {
  const sorted = numbers.filter((number) => number !== undefined).sort((a, b) => a - b);
  const stops = [];
  sorted.forEach((number, i) => {
    const end = `${(100 * (i + 1)) / sorted.length}%`;
    if (number !== sorted[i + 1]) stops.push(`${palette[number % palette.length][0]} 0 ${end}`);
  });
  return stops.length ? `linear-gradient(90deg, ${stops.join()})` : "none";
}

export class Column {
  #state = el("div", { class: "state" });
  #badge = term("", "");
  #sentence = el("span", { class: "sentence" });
  #offer = el("p", { class: "offer" });

  /** Column 0 is WL, column i is model i - 1, and other tests come last. */
  constructor(store, index, board) {
    Object.assign(this, { store, index, board, kind: store.data.columns[index].kind });
    this.views = [0, 1].map((g) => new View(store, g, index === 0));
    this.gestures = this.views.map((view) =>
      new Gestures(view, board.tools, (event) => board.tooltip.show(event, index))
    );
    this.#badge.className = "badge";
    this.views.forEach((view, g) => {
      new Cursor(view, this.gestures[g], board, index);
      view.root.setAttribute("aria-description", CURSOR_HELP);
    });
    this.panels = this.views.map((view, g) => {
      const [title, bar] = [
        el("span", { class: "graph-title faint" }),
        el("div", { class: "bar" }),
      ];
      const head = el(
        "div",
        { class: "panel-head" },
        el("b", {}, "AB"[g]),
        title,
        graphButtons(store, g),
      );
      return { title, bar, root: el("div", { class: "panel" }, head, view.root, bar) };
    });
    const change = (preset) =>
      board.act(
        this.kind === "test"
          ? { test: this.results.name, shown: false }
          : { index: index - 1, preset },
      );
    const menu = this.kind === "model"
      ? presetMenu("Swap this model", store.data.presets, change)
      : null;
    this.title = menu?.firstChild ?? el("h2", {});
    this.head = el(
      "header",
      {},
      menu ?? this.title,
      iconButton("enlarge", "Enlarge or shrink this column", () => board.toggleEnlarged(index)),
      ...(index ? [iconButton("drop", "Drop this model", () => change(null))] : []),
    );
    this.root = el(
      "section",
      { class: "column" },
      this.head,
      el("div", { class: "panels" }, ...this.panels.map((panel) => panel.root)),
      el(
        "footer",
        {},
        this.#state,
        el("p", { class: "verdict" }, this.#badge, this.#sentence),
        this.#offer,
      ),
    );
  }

  get results() {
    return this.store.data.columns[this.index];
  }

  /** Everything that does not depend on the round. */
  describe(enlarged, drawing) {
    const { graphs, hidden, excerpt, data: { terms } } = this.store;
    const { title, about, offer } = this.results;
    const unsaid = { sentence: this.results.verdict ? `Does ${title} tell them apart?` : "" };
    const { verdict, sentence } = hidden && this.results.rounds.length ? unsaid : this.results;
    const any = graphs.some((graph) => graph.names.length);
    this.root.classList.toggle("enlarged", enlarged);
    this.shownViews = enlarged || !drawing ? this.views : [];
    this.root.setAttribute("aria-label", title);
    this.head.title = about;
    this.root.classList.toggle("excerpt", excerpt);
    setText(this.title, title);
    setText(this.#badge, verdict ?? "");
    this.#badge.dataset.verdict = verdict ?? "";
    this.#badge.dataset.explanation = this.#badge.ariaDescription = terms[verdict] ?? "";
    setExplained(
      this.#sentence,
      any ? sentence : "There is no graph yet. Draw or load one.",
      terms,
    );
    this.#makeOffer(hidden ? undefined : offer);
    this.panels.forEach((panel, g) => {
      const { names, edges, title: own } = graphs[g];
      const size = `${plural(names.length, "node")}, ${plural(edges.length, "edge")}`;
      panel.root.hidden = !names.length && !enlarged && (any || g > 0);
      panel.title.title = `${own} (${size})`;
      setText(
        panel.title,
        !names.length ? "empty" : !enlarged ? own : own ? `${own} · ${size}` : size,
      );
      this.views[g].enlarged = enlarged;
      this.views[g].magnification = this.board.presenter.active ? 1.45 : 1;
      this.views[g].root.tabIndex = enlarged || !this.index ? 0 : -1;
    });
  }

  /** What would separate them, where WL does not. */
  #makeOffer(offer = { lead: "", buttons: [] }) {
    if (this.#offer.shown === (this.#offer.shown = JSON.stringify(offer))) return;
    const buttons = offer.buttons.map(([remedy, text, title]) =>
      button(text, title, () => this.board.act({ remedy }))
    );
    this.#offer.replaceChildren(offer.lead, ...buttons);
  }

  colour(places) {
    const { round, data, selection, hidden, excerpt } = this.store;
    const now = this.results.rounds[round];
    const merged = new Set(now?.merged);
    this.numbers = places.map((own) => own.map((place) => now?.numbers[place]));
    this.shownViews.forEach((view, g) => {
      view.colour(this.numbers[g], merged);
      this.panels[g].bar.style.background = excerpt ? "none" : barOf(this.numbers[g], data.palette);
    });
    const count = plural(now?.count ?? new Set(now?.numbers).size, "class", "classes");
    const subject = selection.length === 2 && !excerpt ? "the nodes" : "A and B";
    const apart = {
      true: ` · ${subject} differ`,
      false: ` · ${subject} look alike`,
    }[hidden ? null : now?.apart] ??
      "";
    setText(
      this.#state,
      now ? `${this.kind === "model" ? "Layer" : "Round"} ${round}: ${count}${apart}` : "",
    );
  }

  highlight() {
    const { hover } = this.store;
    const lit = hover ? this.numbers[hover.graph][hover.node] : undefined;
    for (const view of this.shownViews) view.highlight(lit);
  }
}
