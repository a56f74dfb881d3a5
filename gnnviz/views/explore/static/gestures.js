// What a mouse, pen or finger does on a view.

import {
  addNode,
  connect,
  moveNode,
  paint,
  removeEdge,
  removeNode,
  reverse,
  weigh,
} from "./edits.js";

const DRAG_PIXELS = 6;

export class Gestures {
  #press = null; // { id, start, last, node, dragged }
  #anchor = null; // { graph, node }: the first of two clicks that make an edge

  constructor(view, tools, tooltip) {
    [this.view, this.tools, this.store] = [view, tools, view.store];
    const on = (type, handle) => view.root.addEventListener(type, handle, { passive: false });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => {
      this.#move(event);
      tooltip(this.#press ? null : event);
    });
    // A finger on a node drags it, and anywhere else it scrolls the page.
    on("touchmove", (event) => Number.isInteger(this.#press?.node) && event.preventDefault());
    on("pointerup", (event) => this.#up(event));
    on("pointercancel", () => this.#end());
    on("pointerleave", () => {
      this.store.point(null);
      tooltip(null);
    });
    on("wheel", (event) => {
      if (!view.enlarged) return;
      event.preventDefault();
      view.camera.zoom(Math.exp(-event.deltaY / 500), this.#pixel(event));
      view.place();
      this.store.point(null);
    });
  }

  get #tool() {
    return this.view.enlarged && !this.store.excerpt ? this.tools.active : "select";
  }

  /** The anchor holds only while its graph and the tool are unchanged. */
  get #anchored() {
    const holds = this.#anchor?.graph === this.view.graph && this.#tool === "add";
    return holds ? this.#anchor.node : null;
  }

  cancel() {
    this.#anchor = null;
    this.view.thread(null);
  }

  #pixel(event) {
    const { left, top } = this.view.root.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #slack(event) {
    return event.pointerType === "touch" ? 10 : 3;
  }

  /** Edges count only for the tools that act on them. */
  #hit(event) {
    const onEdges = ["erase", "label", "weight", "reverse"].includes(this.#tool);
    return this.view.hit(this.#pixel(event), this.#slack(event), onEdges);
  }

  #down(event) {
    if (event.button || this.#press) return;
    const start = this.#pixel(event);
    const { node } = this.#hit(event);
    this.#press = { id: event.pointerId, start, last: start, node, dragged: false };
    this.view.root.setPointerCapture(event.pointerId);
  }

  #move(event) {
    const { view, store } = this;
    const [press, pixel] = [this.#press, this.#pixel(event)];
    if (!press) {
      const { node } = view.hit(pixel, this.#slack(event));
      store.point(node === null ? null : { graph: view.g, node });
      if (this.#anchor) view.thread(this.#anchored, pixel);
      return;
    }
    if (press.id !== event.pointerId) return;
    const first = !press.dragged;
    press.dragged ||=
      Math.hypot(pixel[0] - press.start[0], pixel[1] - press.start[1]) > DRAG_PIXELS;
    if (!press.dragged) return;
    store.point(null);
    if (press.node === null) {
      // A finger that is not on a node is scrolling the page.
      const pans = view.enlarged && event.pointerType !== "touch";
      if (pans) view.camera.pan([pixel[0] - press.last[0], pixel[1] - press.last[1]]);
      view.place();
    } else if (this.#tool === "add") {
      view.thread(press.node, pixel);
    } else if (!store.excerpt) {
      if (first) store.remember();
      store.dragging = true;
      store.preview(view.g, moveNode(view.graph, press.node, this.#position(pixel)));
    }
    press.last = pixel;
  }

  /** A position inside the view, so that no node is dropped out of reach. */
  #position(pixel) {
    const inside = pixel.map((p, axis) => Math.min(Math.max(p, 8), this.view.size[axis] - 8));
    return this.view.camera.toPosition(inside);
  }

  #end() {
    this.#press = null;
    this.cancel();
    if (this.store.dragging) {
      this.store.dragging = false;
      this.store.commit();
    }
  }

  #up(event) {
    const [press, anchored] = [this.#press, this.#anchored];
    if (press?.id !== event.pointerId) return;
    const [pixel, { node, edge }] = [this.#pixel(event), this.#hit(event)];
    this.#end();
    if (this.#tool === "add") {
      if (!press.dragged) this.#add(anchored, press.node, pixel);
      else if (press.node !== null) this.#add(press.node, node, pixel);
    } else if (!press.dragged) {
      this.act(press.node, press.node === null ? edge : null);
    }
  }

  /** Join `from` to `to`. Without `to` a node is made at the pixel; without `from`, no edge. */
  #add(from, to, pixel) {
    const { view } = this;
    if (from === null && to !== null) {
      this.#anchor = { graph: view.graph, node: to };
      return view.thread(to, pixel);
    }
    if (to === null && pixel.some((p, axis) => p < 0 || p > view.size[axis])) return;
    let graph = to === null ? addNode(view.graph, this.#position(pixel)) : view.graph;
    if (from !== null && from !== to) graph = connect(graph, from, to ?? graph.names.length - 1);
    this.#grow(graph);
  }

  #grow(graph) {
    const { view, store } = this;
    const { nodes, edges } = store.data.limits;
    if (graph.names.length > nodes || graph.edges.length > edges) {
      return this.tools.say(`A graph on this page has at most ${nodes} nodes and ${edges} edges.`);
    }
    store.edit(view.g, graph);
  }

  /** A new node, joined to the anchored one if there is one. */
  addAt(pixel) {
    const anchored = this.#anchored;
    this.cancel();
    this.#add(anchored, null, pixel);
  }

  /** What a click on a node or an edge does. */
  act(node, edge, tool = this.#tool) {
    const { store, view: { g, graph } } = this;
    if (tool === "add") {
      const anchored = this.#anchored;
      this.cancel();
      if (node !== null) this.#add(anchored, node, this.view.pixels[node]);
    } else if (tool === "select") {
      if (node !== null) store.toggle(g, node);
    } else if (node === null && edge === null) {
      return;
    } else if (tool === "erase") {
      store.edit(g, node === null ? removeEdge(graph, edge) : removeNode(graph, node));
    } else if (tool === "loop") {
      if (node !== null) this.#grow(connect(graph, node, node));
    } else if (tool === "reverse") {
      if (edge === null) return;
      if (graph.directed) store.edit(g, reverse(graph, edge));
      else this.tools.say(`Graph ${"AB"[g]} has no arcs. Press Arrows to give it some.`);
    } else if (tool === "weight") {
      const weight = edge === null ? null : this.tools.weight;
      if (weight !== null) store.edit(g, weigh(graph, edge, weight), { painted: "edge" });
    } else {
      const owner = node === null ? "edge" : "node";
      const attribute = store.results.attributes[owner].paint;
      store.edit(g, paint(graph, owner, node ?? edge, attribute, this.tools.brush), {
        painted: owner,
      });
    }
  }
}
