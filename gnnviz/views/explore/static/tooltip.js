// The node under the pointer: its name, class and vector.

import { el, plural, spell } from "../../shell/static/dom.js";
import { columnOf, inbox } from "./edits.js";

const LINGER_MS = 60; // over a node, before its vector is fetched

function vectorLines(vector, signs) {
  const reach = Math.max(...vector.map(Math.abs)) || 1;
  const cell = (x) =>
    el("i", { style: `background:${signs[+(x > 0)]};opacity:${Math.abs(x) / reach}` });
  const first = vector.slice(0, 8);
  const rest = vector.length > first.length ? `, … ${vector.length - first.length} more` : "";
  return [
    el("div", { class: "cells" }, ...vector.map(cell)),
    el("div", { class: "vector" }, `[${spell(first)}${rest}]`),
  ];
}

export class Tooltip {
  root = el("div", { class: "tooltip", role: "tooltip", hidden: "" });
  #last = [null, 0];
  #fetched = {}; // the vector of a `subject`, in these `columns`

  constructor(store) {
    this.store = store;
  }

  /** Show it again for the same pointer, as when the round changes under it. */
  refresh() {
    this.show(...this.#last);
  }

  /** Undefined until it has come. Without a server the tooltip does without. */
  #vector(index, place) {
    const { results: { columns }, round } = this.store;
    const subject = `${index} ${place} ${round}`;
    if (this.#fetched.columns !== columns || this.#fetched.subject !== subject) {
      const fetched = this.#fetched = { columns, subject };
      setTimeout(async () => {
        if (fetched !== this.#fetched) return;
        fetched.vector = await this.store.vector(index, place).catch(() => []);
        this.refresh();
      }, LINGER_MS);
    }
    return this.#fetched.vector;
  }

  show(event, index) {
    const { hover, graphs, data, results, round } = this.store;
    this.#last = [event, index];
    const layer = results.columns[index]?.rounds[round];
    const place = hover && this.store.places(hover.graph)[hover.node];
    this.root.hidden = !event || !hover || layer?.numbers[place] === undefined;
    if (this.root.hidden) return;

    const graph = graphs[hover.graph];
    const degree = results.degrees?.[hover.graph][hover.node] ??
      inbox(graph, hover.node).length;
    const feature = columnOf(graph, "node", results.attributes.node.used[hover.graph])
      ?.[hover.node];
    const number = layer.numbers[place];
    const members = [...layer.numbers.keys()].filter((other) => layer.numbers[other] === number);
    const [first] = results.graphs ?? this.store.answered.graphs;
    const inA = members.filter((other) => other < first.names.length).length;
    const wl = new Set(
      members.map((other) => (layer.wl ?? results.columns[0].rounds[round].numbers)[other] + 1),
    );
    const merges = [...wl].sort((a, b) => a - b);
    const lines = [
      `${graph.directed && graph.direction === "in" ? "In-degree" : "Degree"} ${degree}${
        spell(feature) ? `, feature ${spell(feature, 40)}` : ""
      }`,
      `Class ${number + 1}: ${plural(inA, "node")} in A, ${members.length - inA} in B${
        results.degrees ? ", of those drawn" : ""
      }`,
      ...(merges.length > 1 ? [`It merges WL's classes ${spell(merges, 40)}`] : []),
    ];
    const vector = layer.points && this.#vector(index, place);
    this.root.replaceChildren(
      el("b", {}, `${"AB"[hover.graph]}:${spell(graph.names[hover.node], 60)}`),
      ...lines.map((line) => el("div", {}, line)),
      ...(vector?.length ? vectorLines(vector, data.signs) : []),
    );
    const { width, height } = this.root.getBoundingClientRect();
    const [x, y] = [event.clientX, event.clientY];
    this.root.style.left = `${
      Math.max(0, x + width + 30 < innerWidth ? x + 20 : x - width - 20)
    }px`;
    this.root.style.top = `${y + height + 30 < innerHeight ? y + 20 : y - height - 20}px`;
  }
}
