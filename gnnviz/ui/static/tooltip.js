// The node under the pointer: its name, class and vector.

import { el, plural, spell } from "./dom.js";
import { columnOf } from "./edits.js";

function vectorAt(layer, place) {
  layer.floats ??= new Float32Array(
    Uint8Array.from(atob(layer.vectors), (c) => c.charCodeAt(0)).buffer,
  );
  const start = layer.rows[place] * layer.shown;
  return [...layer.floats.subarray(start, start + layer.shown)];
}

function vectorLines(layer, place, signs) {
  const vector = vectorAt(layer, place);
  const reach = Math.max(...vector.map(Math.abs)) || 1;
  const cell = (x) =>
    el("i", { style: `background:${signs[+(x > 0)]};opacity:${Math.abs(x) / reach}` });
  const first = vector.slice(0, 8);
  const rest = layer.width > first.length ? `, … ${layer.width - first.length} more` : "";
  return [
    el("div", { class: "strip" }, ...vector.map(cell)),
    el("div", { class: "vector" }, `[${spell(first)}${rest}]`),
  ];
}

export class Tooltip {
  root = el("div", { class: "tooltip", role: "tooltip", hidden: "" });
  #last = [null, 0];

  constructor(store) {
    this.store = store;
  }

  /** Show it again for the same pointer, as when the round changes under it. */
  refresh() {
    this.show(...this.#last);
  }

  show(event, index) {
    const { hover, graphs, data, round } = this.store;
    this.#last = [event, index];
    const layer = data.columns[index]?.rounds[round];
    const place = hover && this.store.places(hover.graph)[hover.node];
    this.root.hidden = !event || !hover || !layer || place === undefined;
    if (this.root.hidden) return;

    const graph = graphs[hover.graph];
    const degree = data.degrees?.[hover.graph][hover.node] ??
      graph.edges.filter((edge) => edge.includes(hover.node)).length;
    const feature = columnOf(graph, "node", data.attributes.node.used[hover.graph])?.[hover.node];
    const number = layer.numbers[place];
    const members = [...layer.numbers.keys()].filter((other) => layer.numbers[other] === number);
    const inA = members.filter((other) => other < data.graphs[0].names.length).length;
    const wl = new Set(
      members.map((other) => (layer.wl ?? data.columns[0].rounds[round].numbers)[other] + 1),
    );
    const merges = [...wl].sort((a, b) => a - b);
    const lines = [
      `Degree ${degree}${spell(feature) ? `, feature ${spell(feature, 40)}` : ""}`,
      `Class ${number + 1}: ${plural(inA, "node")} in A, ${members.length - inA} in B${
        data.degrees ? ", of those drawn" : ""
      }`,
      ...(merges.length > 1 ? [`It merges WL's classes ${spell(merges, 40)}`] : []),
    ];
    this.root.replaceChildren(
      el("b", {}, `${"AB"[hover.graph]}:${spell(graph.names[hover.node], 60)}`),
      ...lines.map((line) => el("div", {}, line)),
      ...(layer.vectors ? vectorLines(layer, place, data.signs) : []),
    );
    const { width, height } = this.root.getBoundingClientRect();
    const [x, y] = [event.clientX, event.clientY];
    this.root.style.left = `${
      Math.max(0, x + width + 30 < innerWidth ? x + 20 : x - width - 20)
    }px`;
    this.root.style.top = `${y + height + 30 < innerHeight ? y + 20 : y - height - 20}px`;
  }
}
