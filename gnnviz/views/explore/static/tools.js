// The drawing tools.

import { button, el, setText, spell } from "../../shell/static/dom.js";
import { columnOf } from "./edits.js";

const TOOLS = [
  ["add", "Add", "Click to add a node. Drag from a node, or click two, to connect."],
  ["select", "Move", "Drag a node to move it, or click to select it. Scroll to zoom."],
  ["erase", "Delete", "Click a node or an edge to delete it."],
  ["label", "Label", "Click a node or an edge to give it this label."],
  ["weight", "Weight", "Type a weight, and click each edge that is to have it."],
  ["loop", "Loop", "Click a node to join it to itself."],
  ["reverse", "Reverse", "Click an arc to turn it round."],
];
const PLAIN_LABELS = ["a", "b", "c", "d"];
const MOST_LABELS = 40;

export class Tools {
  active = "select";
  #labels = [];
  #hint = el("span", { class: "hint faint", role: "status" });
  #weight = el("input", { type: "number", "aria-label": "Weight to give", step: "any", value: 2 });
  #brush = el("select", { "aria-label": "Label to paint" });

  constructor(store, onTool) {
    this.store = store;
    this.onTool = onTool;
    this.buttons = TOOLS.map(([tool, text, hint]) => button(text, hint, () => this.choose(tool)));
    const copy = () => store.edit(1, { ...store.graphs[0] }, { unselect: true, loaded: true });
    this.copy = button("Copy A to B", "Replace B with a copy of A", copy);
    this.root = el(
      "div",
      { class: "tools" },
      el("span", { class: "joined" }, ...this.buttons),
      this.#brush,
      this.#weight,
      this.#hint,
      this.copy,
    );
    this.choose(this.active);
  }

  get brush() {
    return this.#labels[this.#brush.selectedIndex];
  }

  /** Null, with a word to the user, if no number is typed. */
  get weight() {
    if (Number.isFinite(this.#weight.valueAsNumber)) return this.#weight.valueAsNumber;
    this.say("Type a number as the weight first.");
    return null;
  }

  choose(tool) {
    this.active = tool;
    TOOLS.forEach(([name, , hint], i) => {
      this.buttons[i].setAttribute("aria-pressed", name === tool);
      if (name === tool) this.say(hint);
    });
    this.#brush.hidden = tool !== "label";
    this.#weight.hidden = tool !== "weight";
    this.onTool(tool);
  }

  say(text) {
    setText(this.#hint, text);
  }

  /** Offer the labels that the graphs already use, and a few plain ones. */
  update() {
    const { graphs, results } = this.store;
    this.copy.disabled = !graphs[0].names.length;
    const reverser = this.buttons[TOOLS.findIndex(([tool]) => tool === "reverse")];
    reverser.hidden = !graphs.some((graph) => graph.directed);
    if (reverser.hidden && this.active === "reverse") this.choose("add");
    const used = ["node", "edge"].flatMap((owner) =>
      graphs.flatMap((graph) => columnOf(graph, owner, results.attributes[owner].paint) ?? [])
    );
    const given = used.filter((v) => v !== null && !Array.isArray(v) && !PLAIN_LABELS.includes(v));
    const labels = [...[...new Set(given)].sort().slice(0, MOST_LABELS), ...PLAIN_LABELS, null];
    if (JSON.stringify(labels) === JSON.stringify(this.#labels)) return;
    const chosen = this.brush;
    this.#labels = labels;
    this.#brush.replaceChildren(
      ...labels.map((label) => el("option", {}, label === null ? "no label" : spell(label, 20))),
    );
    this.#brush.selectedIndex = Math.max(labels.indexOf(chosen), 0);
  }
}
