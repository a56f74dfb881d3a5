// The board's store. Its state is a workspace: the JSON of views/workspace/sent.py.

import { Store } from "../../shell/static/store.js";

export class WorkspaceStore extends Store {
  hover = null; // { graph, node }
  #panelShown = true;

  get looks() {
    return ["round", "tab", "inspected", "hidden"];
  }

  looksKept(state, loaded) {
    return {
      ...super.looksKept(),
      ...(loaded && { round: state.round }),
      ...(state.models !== this.state.models && { inspected: state.inspected }),
    };
  }

  receive(data) {
    super.receive(data);
    this.look({ hidden: data.hidden });
  }

  request() {
    const { lesson, place } = this.data;
    const panel = lesson ? lesson.panel : this.#panelShown ? this.state.tab : null;
    return { view: "explore", place, panel, workspace: this.state };
  }

  set(state, what) {
    this.hover = null;
    super.set(state, what);
  }

  /** Whether the graphs on show are excerpts of larger ones, which cannot be edited. */
  get excerpt() {
    return Boolean(this.results.graphs) || this.state.graphs.some((graph) => graph.kept);
  }

  get graphs() {
    return this.excerpt ? this.results.graphs ?? this.answered.graphs : this.state.graphs;
  }

  /** Up to two of [graph, node], among the nodes on show. */
  get selection() {
    return (this.excerpt ? this.results : this.state).selection;
  }

  get round() {
    return Math.min(this.state.round, this.results.depth);
  }

  get hidden() {
    return this.state.hidden;
  }

  /** For each node of graph g, its place in the results, or undefined if it is newer than they. */
  places(g) {
    const graphs = this.results.graphs ?? this.answered.graphs;
    const offset = g ? graphs[0].names.length : 0;
    const known = new Map(graphs[g].names.map((name, i) => [name, offset + i]));
    return this.graphs[g].names.map((name) => known.get(name));
  }

  /** Replace graph g. The selection follows the nodes' names, unless `unselect` drops its own. */
  edit(g, graph, { painted, unselect, loaded } = {}) {
    const { graphs, selection, features } = this.state;
    if (graph === graphs[g]) return;
    const find = (node) => (unselect ? -1 : graph.names.indexOf(graphs[g].names[node]));
    this.change({
      graphs: graphs.with(g, graph),
      selection: selection
        .map(([side, node]) => [side, side === g ? find(node) : node])
        .filter(([, node]) => node >= 0),
      // Painted labels come into use. A structural feature is added to them, so it stays.
      ...(painted === "node" && !this.data.structural.includes(features) && { features: null }),
      ...(painted === "edge" && { edge_labels: null }),
    }, loaded);
  }

  /** Show a graph without asking the server, as during a drag. `commit` then does. */
  preview(g, graph) {
    this.state = { ...this.state, graphs: this.state.graphs.with(g, graph) };
    this.tell("graphs");
  }

  commit() {
    this.set(this.state, "edit");
  }

  toggle(g, shown) {
    const node = this.results.nodes?.[g][shown] ?? shown;
    const { selection } = this.state;
    const others = selection.filter(([side, other]) => side !== g || other !== node);
    const added = [...others.slice(-1), [g, node]];
    this.change({ selection: others.length < selection.length ? others : added });
  }

  /** Put a model in place of the one on show in column i + 1, or with none, drop that. */
  putModel(i, model) {
    const { models, inspected } = this.state;
    const at = models.indexOf(this.answered.models[i]);
    if (at < 0) return;
    this.change({
      models: models.toSpliced(at, 1, ...(model ? [{ ...model }] : [])),
      inspected: inspected - (!model && at < inspected),
    });
  }

  point(hover) {
    if (hover?.graph === this.hover?.graph && hover?.node === this.hover?.node) return;
    this.hover = hover;
    this.tell("hover");
  }

  /** A node's embedding in the round on show. */
  vector(column, place) {
    const workspace = { ...this.answered, round: this.round };
    return this.ask("vector", { workspace, at: [column, place] });
  }

  /** The panel is not asked for while it is out of sight. */
  showPanel(shown) {
    if (shown && !this.#panelShown) this.refresh(false);
    this.#panelShown = shown;
  }
}
