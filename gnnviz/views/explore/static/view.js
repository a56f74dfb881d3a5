// One graph in one column, as SVG.

import { Camera } from "./camera.js";
import {
  clamp,
  el,
  resize,
  setAttribute,
  setText,
  shortName,
  spell,
  svg,
} from "../../shell/static/dom.js";
import { columnOf, inbox } from "./edits.js";
import { arrowheads, besideEdge, curves, hit, pathOf, pointAt, uncovered } from "./geometry.js";
import { DottedNodes, NumberedNodes } from "./nodes.js";
import { furtherLines, isMolecule, skeletalTags } from "./skeleton.js";
import { TRAVEL_MS } from "./stepper.js";

const [FEW_EDGE_LABELS, MOST_EDGE_LABELS] = [12, 400];
const PHONE = 600; // pixels of width
const MOST_MESSAGES = 40;
const LETTER = 5.6; // pixels, about

export class View {
  camera = new Camera();
  enlarged = false;
  labelled = false;
  magnification = 1;
  pixels = [];
  #nodes = new NumberedNodes();
  #merged = new Set();
  #drawn = [];
  #ends = [];
  #numbers = [];
  #inspected = []; // the nodes that Why? explains
  #radius;
  #below; // pixels from the board's top
  #messages = svg("g");
  #edges = svg("path", { class: "edges" });
  #heads = svg("path", { class: "heads" });
  #unused = svg("path", { class: "edges unused" });
  #near = svg("path", { class: "near" });
  #nearHeads = svg("path", { class: "heads near-heads" });
  #thread = svg("path", { class: "thread" });
  #cursor = svg("path", { class: "cursor" });
  #edgeLabels = svg("g", { class: "edge-labels" });
  #tags = svg("g", { class: "tags" });
  #names = svg("g", { class: "names" });

  constructor(store, g) {
    [this.store, this.g] = [store, g];
    const near = [this.#near, this.#nearHeads, this.#thread, this.#edgeLabels];
    const over = [this.#nodes.root, this.#tags, this.#messages, this.#names, this.#cursor];
    // Edges have a picture of their own, which a step need not draw again.
    const pictures = [[this.#edges, this.#unused, this.#heads], [...near, ...over]];
    const attributes = { class: "view", role: "application", "aria-label": `Graph ${"AB"[g]}` };
    this.root = el("div", attributes, ...pictures.map((layers) => svg("svg", {}, ...layers)));
  }

  get graph() {
    return this.store.graphs[this.g];
  }

  /** An answer that grows or shrinks moves the view. The drawing must stay under the pen. */
  measure() {
    const { top, width, height } = this.root.getBoundingClientRect();
    const below = top - this.root.closest(".board").getBoundingClientRect().top;
    if (this.enlarged && this.size) {
      this.camera.shift[1] += this.#keptInView(this.#below - below, height);
    }
    [this.size, this.#below] = [[width, height], below];
  }

  /** As much of a move up or down as hides no node. A phone's view has no room to spare. */
  #keptInView(move, height) {
    if (innerWidth >= PHONE) return move;
    const { camera, graph } = this;
    const ys = graph.positions.map((position) => camera.toPixel(position)[1]);
    const [up, down] = [camera.radius - Math.min(...ys), height - camera.radius - Math.max(...ys)];
    return clamp(move, Math.min(up, 0), Math.max(down, 0));
  }

  fit() {
    this.fittedWidth = this.size[0];
    this.camera.share = isMolecule(this.graph) ? 0.28 : 0.37; // bonds need room to be seen
    // On a phone, nodes that a finger can hit come before room to spare.
    const handheld = this.enlarged && innerWidth < PHONE;
    this.camera.fit(
      this.graph.positions,
      ...this.size,
      this.enlarged && !handheld && this.store.data.box,
      handheld ? 1.3 : this.magnification,
      this.graph.edges.some(([u, v]) => u === v),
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
      this.#ends = curves(graph.edges, this.pixels, this.#radius);
      const bonds = furtherLines(graph, this.pixels, 0.5 * this.#radius);
      const [used, unused] = this.#inUse();
      setAttribute(this.#edges, "d", pathOf([...used, ...bonds]));
      setAttribute(this.#unused, "d", pathOf(unused));
      setAttribute(this.#heads, "d", graph.directed ? arrowheads(used, this.#radius) : "");
      this.#heads.classList.toggle("unused", graph.direction === "none");
    }
    this.#drawn = drawn;
    if (swapped) this.colour(this.#numbers, this.#merged);
    this.#placeLabels(this.#ends);
  }

  /** The edges that carry messages, and the loops and repeats that a simple graph leaves out. */
  #inUse() {
    const { edges, simple, directed, direction } = this.graph;
    if (!simple) return [this.#ends, []];
    const [seen, parts] = [new Set(), [[], []]];
    edges.forEach(([u, v], edge) => {
      const key = String(u < v || (directed && direction !== "none") ? [u, v] : [v, u]);
      parts[Number(u === v || seen.has(key))].push(this.#ends[edge]);
      seen.add(key);
    });
    return parts;
  }

  #placeLabels(ends) {
    const { graph, enlarged, labelled, g, store: { results, hidden } } = this;
    const skeletal = (owner) => skeletalTags(graph, owner, results.attributes[owner].used[g]);
    const used = (owner) =>
      skeletal(owner) ?? columnOf(graph, owner, results.attributes[owner].used[g]);
    const molecule = skeletal("node") !== null;
    const write = (parent, entries) => {
      const shown = entries.filter(([text]) => text);
      resize(parent, shown.length, () => svg("text", { class: "halo" })).forEach((node, i) => {
        const [text, x, y] = shown[i];
        // In a view that shows its whole graph, no text may run over the side.
        const half = 2 + (text.length * LETTER * this.magnification * (enlarged ? 1.15 : 1)) / 2;
        const inside = x > -20 && x < this.size[0] + 20;
        const at = inside ? Math.min(Math.max(x, half), this.size[0] - half) : x;
        setText(node, text);
        setAttribute(node, "transform", `translate(${at} ${y})`);
      });
    };
    // Only WL's column repeats the labels, unless there is room to spare.
    const roomy = this.#radius > (labelled ? 6 : 9) &&
      (this.#radius > 8 || graph.names.length <= 60);
    const fit = roomy && ends.length <= MOST_EDGE_LABELS && (enlarged || this.#radius > 8);
    const [labels, places] = [used("node"), this.store.places(g)];
    const explained = hidden || this.store.data.lesson?.panel === null ? [] : results.explained;
    this.#inspected = [...places.keys()].filter((i) =>
      explained.includes(places[i]) || this.#isSelected(i)
    );
    const offset = 0.75 * this.#radius + 4;
    const tags = this.pixels.map(([x, y], i) => {
      const mark = results.marked.includes(places[i]) ? "★" : "";
      const long = Array.isArray(labels?.[i]) && labels[i].length > 2; // pointing shows those
      const tag = (roomy || molecule) && !long
        ? spell(labels?.[i], enlarged ? 10 : 4 + molecule)
        : "";
      return [mark + tag, x + offset, y - offset];
    });
    write(this.#tags, tags);
    const names = this.#nameLabels(enlarged && roomy);
    write(this.#names, names);
    write(this.#edgeLabels, this.#labelsOnEdges(fit ? used("edge") ?? [] : [], molecule, names));
  }

  /** A bond's label is beside its middle. Any other is wherever along its edge it finds room. */
  #labelsOnEdges(values, molecule, names) {
    const many = values.length > FEW_EDGE_LABELS;
    this.#edgeLabels.classList.toggle("many", many);
    const letter = LETTER * (many ? 1.1 : Math.max(1, 0.085 * this.#radius));
    const clearance = molecule ? 0.5 * this.#radius : 0; // for a bond's further lines
    const texts = values.map((value) =>
      spell(value, this.enlarged || molecule || typeof value === "number" ? 10 : 3)
    );
    const placesAt = (at) =>
      texts.flatMap((text, edge) => {
        const half = (text.length * letter) / 2;
        return text ? [[...besideEdge(this.#ends[edge], half, clearance, at), half + 2, edge]] : [];
      });
    const taken = names.map(([text, x, y]) => [x, y, (text.length * LETTER) / 2]);
    const boxes = molecule ? placesAt(0.5) : [...taken, ...[0.5, 0.35, 0.65].flatMap(placesAt)];
    const kept = molecule
      ? boxes
      : uncovered(boxes, this.pixels, this.#radius - 2, taken.length).slice(taken.length)
        .map((i) => boxes[i]);
    return kept.map(([x, y, , edge]) => [texts[edge], x, y]);
  }

  /** The inspected nodes' names, and with `all`, each other name that finds room. */
  #nameLabels(all) {
    const { graph, pixels, g } = this;
    const first = this.labelled || this.store.excerpt ? this.#inspected : [];
    const nodes = [...first, ...(all ? [...pixels.keys()].filter((i) => !first.includes(i)) : [])];
    const labels = nodes.map((i, at) => [
      shortName(at < first.length ? `${"AB"[g]}:${graph.names[i]}` : graph.names[i], 13),
      pixels[i][0],
      pixels[i][1] + this.#radius + 9,
    ]);
    const boxes = labels.map(([text, x, y]) => [x, y, (text.length * LETTER) / 2]);
    return uncovered(boxes, pixels, this.#radius, first.length).map((i) => labels[i]);
  }

  #isSelected(node) {
    return this.store.selection.some(([g, v]) => g === this.g && v === node);
  }

  /** Colour and number the nodes. `numbers` is undefined for a node that has no result yet. */
  colour(numbers, merged) {
    [this.#numbers, this.#merged] = [numbers, merged];
    this.#nodes.colour(numbers, merged, this.store.data.palette);
  }

  /** Ring the selection, and light up one class and the edges into the node under the pointer. */
  highlight(lit) {
    const { hover } = this.store;
    this.root.classList.toggle("pointing", lit !== undefined);
    this.#nodes.mark("lit", (i) => lit !== undefined && this.#numbers[i] === lit);
    this.#nodes.mark("selected", (i) => this.#isSelected(i));
    this.#nodes.mark("inspected", (i) => this.#inspected.includes(i));
    const centres = hover?.graph === this.g ? [hover.node] : this.enlarged ? [] : this.#inspected;
    const near = centres.flatMap((node) => inbox(this.graph, node));
    const lines = near.map(({ edge }) => this.#ends[edge]);
    setAttribute(this.#near, "d", pathOf(lines));
    setAttribute(this.#nearHeads, "d", this.graph.directed ? arrowheads(lines, this.#radius) : "");
  }

  /** The edge being drawn, from a node to a pixel; null for none. */
  thread(node, pixel) {
    const start = this.pixels[node];
    setAttribute(this.#thread, "d", start ? pathOf([[start, pixel]]) : "");
    this.#nodes.mark("anchor", (i) => i === node);
  }

  /** The keyboard's cursor: on an edge if one is given, else round a node; null for none. */
  mark(node, edge) {
    const [at, r] = [this.pixels[node], this.#radius + 7];
    const frame = at ? `M${at[0] - r} ${at[1] - r}h${2 * r}v${2 * r}h${-2 * r}z` : "";
    this.#cursor.setAttribute(
      "d",
      this.#ends[edge] ? pathOf([this.#ends[edge]]) : frame,
    );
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

  hit(pixel, slack, onEdges = false) {
    return hit(pixel, this.pixels, this.#radius, slack, onEdges ? this.#ends : []);
  }

  /** Send each neighbour's colour along its edge, into the nodes that Why? explains. */
  sendMessages() {
    const { palette } = this.store.data;
    const messages = this.#inspected.flatMap((node) => inbox(this.graph, node));
    for (const { edge, forward, sender } of messages.slice(0, MOST_MESSAGES)) {
      const [fill] = palette[this.#numbers[sender] % palette.length] ?? ["gray"];
      const frames = [0, 0.2, 0.4, 0.6, 0.8, 1].map((t) => {
        const [x, y] = pointAt(this.#ends[edge], forward ? t : 1 - t);
        return { transform: `translate(${x}px, ${y}px)` };
      });
      const r = Math.max(0.55 * this.#radius, 4);
      const message = this.#messages.appendChild(svg("circle", { class: "message", r, fill }));
      const travel = message.animate(frames, { duration: TRAVEL_MS, easing: "ease-in-out" });
      travel.onfinish = () => message.remove();
    }
  }
}
