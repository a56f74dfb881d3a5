// The top of the board: the question, its answer, and the ways to put another question.

import { button, el, iconButton, setOptions, setText, shortName } from "../../shell/static/dom.js";
import { More } from "./more.js";
import { setExplained } from "../../shell/static/terms.js";

const LEGEND = "WL is the Weisfeiler-Lehman test. Nodes of one colour and number look alike.";

function lessonLink(board) {
  const onclick = (event) => {
    event.preventDefault();
    board.app.open({ view: "lessons" });
  };
  return el("a", { href: "lessons", onclick }, "New here? Start with lesson 1");
}

export class Toolbar {
  #question = el("h1");
  #answer = el("p", { class: "answer", role: "status" });
  #offer = el("p", { class: "offer" });
  #examples = el("select", { "aria-label": "Example", class: "examples" });
  #subject = el("span", { class: "subject" });
  #caption = el("p", { class: "caption faint" });
  #legend = el("span", { class: "legend" });
  #notes = el("span", { class: "notes", role: "note" });

  constructor(board) {
    const store = this.store = board.store;
    this.board = board;
    this.more = new More(board);
    this.#examples.addEventListener("change", () => {
      store.act({ example: this.#examples.value, hidden: board.presenter.quizzing });
      this.#examples.blur(); // so that the arrow keys step again
    });
    this.draw = button("Draw", "Edit the graphs", () => board.toggleDrawing());
    this.draw.classList.add("draw");
    this.undo = iconButton("undo", "Undo", () => store.undo());
    this.redo = iconButton("redo", "Redo", () => store.redo());
    this.unselect = button(
      "Clear selection",
      "Compare the graphs again",
      () => store.change({ selection: [] }),
    );
    this.again = button("Run again", "Its worker failed", () => store.act(["retry"]));
    this.lookUps = [..."AB"].map((letter, graph) => {
      const label = `Look up a node of ${letter}`;
      const onchange = ({ target }) => store.act({ graph, name: target.value });
      return el("input", { type: "text", "aria-label": label, placeholder: label, onchange });
    });
    const load = button(
      "Load",
      "Paste, upload or generate graphs, or pick from a data set",
      () => board.openDialog("load", { purpose: "explore" }),
    );
    const { lesson } = store.data;
    const sources = el(
      "span",
      { class: "sources" },
      this.#examples,
      this.draw,
      load,
      this.more.toggler,
    );
    this.top = el("div", { class: "top" }, this.#question, sources, this.#answer, this.more.root);
    this.top.hidden = Boolean(lesson);
    this.controls = el(
      "div",
      { class: "controls" },
      board.stepper.root,
      ...(lesson ? [] : [this.#caption]),
      el(
        "span",
        { class: "ends" },
        ...this.lookUps,
        this.#subject,
        this.unselect,
        this.again,
        board.presenter.revealer,
        board.presenter.leave,
        ...(lesson ? [this.draw, this.#resetter()] : []),
        el("span", { class: "joined history" }, this.undo, this.redo),
      ),
    );
    this.offer = this.#offer;
    this.foot = el(
      "p",
      { class: "foot faint" },
      this.#notes,
      this.#legend,
      ...(lesson ? [] : [lessonLink(board)]),
    );
  }

  #resetter() {
    const { store } = this;
    const reset = () => store.change({ ...store.data.start, hidden: store.hidden }, true);
    const made = button("Reset", "Bring this step's own figure back", reset);
    made.hidden = !store.data.start;
    return made;
  }

  /** What follows the workspace at once. */
  refresh() {
    const { past, future, selection, graphs, excerpt, state: workspace } = this.store;
    this.undo.disabled = !past.length;
    this.redo.disabled = !future.length;
    const names = selection.map(([g, node]) =>
      `${"AB"[g]}:${shortName(graphs[g].names[node], 12)}`
    );
    const subjects = [
      "",
      `${names[0]} selected; click another`,
      `Comparing ${names.join(" and ")}`,
    ];
    setText(this.#subject, excerpt ? "" : subjects[names.length]);
    this.unselect.hidden = !workspace.selection.length;
  }

  update(drawing) {
    const { results, hidden, excerpt, graphs, account, data: { terms, examples } } = this.store;
    const { question, answer, offer, example, caption, notes, columns, weights } = results;
    setText(this.#question, question);
    setExplained(
      this.#answer,
      hidden ? "Step through the rounds, and decide for yourself." : answer,
      terms,
    );
    // A title such as "Lost in the readout" would give a hidden answer away.
    setOptions(this.#examples, [["", "Open an example"], ...examples], hidden ? "" : example ?? "");
    this.#examples.firstChild.hidden = true;
    setExplained(
      this.#caption,
      [account, !hidden && (excerpt || !account) && caption].filter(Boolean).join(" "),
      terms,
    );
    this.draw.hidden = excerpt;
    setText(this.draw, drawing ? "Done" : "Draw");
    this.draw.classList.toggle("primary", drawing);
    this.again.hidden = !results.lost;
    this.lookUps.forEach((field, g) => (field.hidden = !excerpt || !graphs[g].names.length));
    this.#makeOffer(hidden ? null : offer);
    const merges = columns.some((column) => column.rounds.some((now) => now.merged.length));
    const square = merges
      ? "A square marks nodes that a model mixes up, though WL tells them apart. "
      : "";
    setText(this.#notes, notes.join(" "));
    setText(this.#legend, `${LEGEND} ${square}${weights}`);
    this.more.update();
  }

  /** What would tell them apart, where WL cannot. */
  #makeOffer(offer) {
    if (this.#offer.shown === (this.#offer.shown = JSON.stringify(offer))) return;
    const buttons = (offer?.buttons ?? []).map(([title, help, action]) =>
      button(title, help, () => this.store.act(action))
    );
    this.#offer.replaceChildren(...(offer ? [offer.lead, ...buttons] : []));
  }
}
