// One graph in one column, as SVG.

import { Camera } from "./camera.js";
import { clamp, el, resize, setAttribute, setText, spell, svg } from "./dom.js";
import { columnOf } from "./edits.js";
import { DottedNodes, NumberedNodes } from "./nodes.js";

const MOST_EDGE_LABELS = 400;

function segments(pairs) {
  return pairs.map(([p, q]) =>
    `M${p[0].toFixed(1)} ${p[1].toFixed(1)}L${q[0].toFixed(1)} ${q[1].toFixed(1)}`
  ).join("");
}

export class View {
  camera = new Camera();
  enlarged = false;
  magnification = 1;
  pixels = [];
  #nodes = new NumberedNodes();
  #merged = new Set();
  #drawn = [];
  #ends = [];
  #numbers = [];
  #radius;
  #edges = svg("path", { class: "edges" });
  #near = svg("path", { class: "near" });
  #thread = svg("path", { class: "thread" });
  #cursor = svg("path", { class: "cursor" });
  #edgeLabels = svg("g", { class: "edge-labels" });
  #tags = svg("g", { class: "tags" });
  #names = svg("g", { class: "names" });

  /** With `naming`, the nodes that the Why? tab explains wear their names. */
  constructor(store, g, naming) {
    [this.store, this.g, this.naming] = [store, g, naming];
    const over = [this.#near, this.#thread, this.#edgeLabels, this.#nodes.root, this.#tags];
    // Edges have a picture of their own, which a step need not draw again.
    const pictures = [[this.#edges], [...over, this.#names, this.#cursor]];
    const attributes = { class: "view", role: "application", "aria-label": `Graph ${"AB"[g]}` };
    this.root = el("div", attributes, ...pictures.map((layers) => svg("svg", {}, ...layers)));
  }

  get graph() {
    return this.store.graphs[this.g];
  }

  measure() {
    const { width, height } = this.root.getBoundingClientRect();
    this.size = [width, height];
  }

  fit() {
    this.fittedWidth = this.size[0];
    this.camera.fit(
      this.graph.positions,
      ...this.size,
      this.enlarged && this.store.data.box,
      this.magnification,
    );
  }

  /** Put nodes, edges and labels where they belong. */
  place() {
    const { graph, camera } = this;
    const Nodes = camera.crowded ? DottedNodes : NumberedNodes;
    const swapped = !(this.#nodes instanceof Nodes);
    if (swapped) this.#nodes.root.replaceWith((this.#nodes = new Nodes()).root);
    const drawn = [graph, camera.scale, ...camera.shift, camera.radius, ...this.size];
    if (swapped || drawn.some((part, i) => part !== this.#drawn[i])) {
      if (camera.radius !== this.#radius) {
        this.root.style.setProperty("--radius", `${this.#radius = camera.radius}px`);
      }
      this.pixels = graph.positions.map((position) => camera.toPixel(position));
      this.#nodes.place(this.pixels, this.#radius, this.size);
      this.#ends = graph.edges.map((edge) => edge.map((node) => this.pixels[node]));
      setAttribute(this.#edges, "d", segments(this.#ends));
    }
    this.#drawn = drawn;
    if (swapped) this.colour(this.#numbers, this.#merged);
    this.#placeLabels(this.#ends);
  }

  #placeLabels(ends) {
    const { graph, enlarged } = this;
    const used = (owner) => columnOf(graph, owner, this.store.data.attributes[owner].used[this.g]);
    const write = (parent, entries) => {
      const shown = entries.filter(([text]) => text);
      resize(parent, shown.length, () => svg("text", { class: "halo" })).forEach((node, i) => {
        setText(node, shown[i][0]);
        setAttribute(node, "transform", `translate(${shown[i][1]} ${shown[i][2]})`);
      });
    };
    const onEdges = ends.length <= MOST_EDGE_LABELS ? used("edge") ?? [] : [];
    write(
      this.#edgeLabels,
      onEdges.map((value, i) => {
        const [p, q] = ends[i];
        const text = enlarged ? spell(value, 10) : spell(value).slice(0, 2);
        return [text, (p[0] + q[0]) / 2, (p[1] + q[1]) / 2];
      }),
    );
    const [labels, offset] = [used("node") ?? [], 0.75 * this.#radius + 6];
    const roomy = this.#radius > 8 || graph.names.length <= 60;
    const beside = (sign, length) => (value, i) => {
      const [x, y] = this.pixels[i];
      return [spell(value, length), x + offset, y + sign * offset];
    };
    const explained = this.naming ? this.store.data.explained : [];
    const names = this.store.places(this.g).map((place, i) =>
      explained.includes(place) || (this.store.excerpt && this.#isSelected(i))
        ? `${"AB"[this.g]}:${graph.names[i]}`
        : enlarged && roomy
        ? graph.names[i]
        : ""
    );
    write(this.#tags, roomy ? labels.map(beside(-1, enlarged ? 10 : 4)) : []);
    write(this.#names, names.map(beside(1.1, 14)));
  }

  #isSelected(node) {
    return this.store.selection.some(([g, v]) => g === this.g && v === node);
  }

  /** Colour and number the nodes. `numbers` is undefined for a node that has no result yet. */
  colour(numbers, merged) {
    [this.#numbers, this.#merged] = [numbers, merged];
    this.#nodes.colour(numbers, merged, this.store.data.palette);
  }

  /** Ring the selection, and light up one class and the edges of the node under the pointer. */
  highlight(lit) {
    const { hover } = this.store;
    this.root.classList.toggle("pointing", lit !== undefined);
    this.#nodes.mark("lit", (i) => lit !== undefined && this.#numbers[i] === lit);
    this.#nodes.mark("selected", (i) => this.#isSelected(i));
    const near = hover?.graph === this.g
      ? this.graph.edges.filter((e) => e.includes(hover.node))
      : [];
    setAttribute(this.#near, "d", segments(near.map((edge) => edge.map((v) => this.pixels[v]))));
  }

  /** The edge being drawn, from a node to a pixel; null for none. */
  thread(node, pixel) {
    const start = this.pixels[node];
    setAttribute(this.#thread, "d", start ? segments([[start, pixel]]) : "");
    this.#nodes.mark("anchor", (i) => i === node);
  }

  /** The keyboard's cursor: on an edge if its ends are given, else round a node; null for none. */
  mark(node, ends) {
    const [at, r] = [this.pixels[node], this.#radius + 7];
    const frame = at ? `M${at[0] - r} ${at[1] - r}h${2 * r}v${2 * r}h${-2 * r}z` : "";
    this.#cursor.setAttribute("d", ends ? segments([ends.map((v) => this.pixels[v])]) : frame);
  }

  /** Of the points on an oval in the view, the one farthest from any node. */
  roomiestPixel() {
    const [width, height] = this.size;
    const spots = Array.from({ length: 60 }, (_, i) => [
      width * (0.5 - 0.36 * Math.cos(i * Math.PI / 30)),
      height * (0.5 - 0.36 * Math.sin(i * Math.PI / 30)),
    ]);
    const room = ([x, y]) => Math.min(...this.pixels.map((p) => Math.hypot(p[0] - x, p[1] - y)));
    return spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
  }

  nodeAt(pixel, slack) {
    const distances = this.pixels.map(([x, y]) => Math.hypot(x - pixel[0], y - pixel[1]));
    return nearest(distances, this.#radius + slack);
  }

  edgeAt([x, y], slack) {
    const distances = this.graph.edges.map((edge) => {
      const [[px, py], [qx, qy]] = edge.map((node) => this.pixels[node]);
      const [dx, dy] = [qx - px, qy - py];
      const along = clamp(((x - px) * dx + (y - py) * dy) / (dx * dx + dy * dy || 1), 0, 1);
      return Math.hypot(px + along * dx - x, py + along * dy - y);
    });
    return nearest(distances, 5 + slack);
  }
}

function nearest(distances, reach) {
  const least = Math.min(...distances);
  return least <= reach ? distances.indexOf(least) : null;
}
