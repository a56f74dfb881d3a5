// The workspace, its undo history, and the results that the server last gave for it.
//
// A workspace is one value, never changed in place: the JSON of ui/explore/sent.py. Each request
// carries all of it, so a lost one is simply sent again, and a restarted server needs no news.

const UNDO_STEPS = 200;
const RETRY_MS = 1000;
const VIEW = ["round", "tab", "inspected", "hidden"]; // where one looks, which is no step to undo

/** The server's reason for turning a request down. Any other error is the connection's. */
export class Refusal extends Error {}

function viewOf(workspace) {
  return Object.fromEntries(VIEW.map((name) => [name, workspace[name]]));
}

function sameResults(a, b) {
  return Object.keys(a).every((name) => VIEW.includes(name) || a[name] === b?.[name]);
}

export class Store {
  workspace = null;
  results = null;
  answered = null; // the workspace that the results are of
  past = []; // of { workspace, loaded }; `loaded` if the step replaced the graphs
  future = [];
  problem = null;
  account = null; // of the file that was just read
  offline = false;
  hover = null; // { graph, node }
  dragging = false;
  onChange = () => {};

  #ask;
  #sending = null;
  #wanted = null; // what the next request is to add, if there is to be one
  #waiting = null; // aborts the wait for a worker
  #acting = 0;
  #panelShown = true;

  /** `ask(verb, body, signal)` gives the route's reply. */
  constructor(ask) {
    this.#ask = ask;
  }

  /** Take what the page has for us: constants, and perhaps a workspace from a link or a dialog. */
  receive(data) {
    const before = this.data;
    const seen = data.board === before?.board ? before.offer : 0;
    this.data = data;
    if (!before) {
      this.workspace = data.workspace;
    } else if (data.offer > seen) {
      this.#load(data.workspace);
    } else {
      // After a restart the page starts from an old link. What is on screen is newer.
      if (data.board !== before.board) this.#send({ columns: true });
      return;
    }
    [this.problem, this.account] = [data.problem, data.account];
    this.#send({ columns: true });
  }

  /** Whether the results on show are those of the workspace on show. */
  get current() {
    return this.workspace === this.answered && !this.#wanted && !this.#acting;
  }

  /** Whether the graphs on show are excerpts of larger ones, which cannot be edited. */
  get excerpt() {
    return Boolean(this.results.graphs) || this.workspace.graphs.some((graph) => graph.kept);
  }

  get graphs() {
    return this.excerpt ? this.results.graphs ?? this.answered.graphs : this.workspace.graphs;
  }

  /** Up to two of [graph, node], among the nodes on show. */
  get selection() {
    return (this.excerpt ? this.results : this.workspace).selection;
  }

  get round() {
    return Math.min(this.workspace.round, this.results.depth);
  }

  get hidden() {
    return this.workspace.hidden;
  }

  /** For each node of graph g, its place in the results, or undefined if it is newer than they. */
  places(g) {
    const graphs = this.results.graphs ?? this.answered.graphs;
    const offset = g ? graphs[0].names.length : 0;
    const known = new Map(graphs[g].names.map((name, i) => [name, offset + i]));
    return this.graphs[g].names.map((name) => known.get(name));
  }

  // Changes

  /** One step to undo. */
  change(fields, loaded = false) {
    this.remember(loaded);
    this.#set({ ...this.workspace, ...fields }, loaded ? "loaded" : "edit");
  }

  /** Step, or turn to another tab or model. */
  look(fields) {
    if (Object.entries(fields).every(([name, value]) => this.workspace[name] === value)) return;
    this.workspace = { ...this.workspace, ...fields };
    this.#send();
    this.onChange(Object.keys(fields).join() === "round" ? "round" : "results");
  }

  /** Mark the point that undo returns to. */
  remember(loaded = false) {
    this.past = [...this.past.slice(1 - UNDO_STEPS), { workspace: this.workspace, loaded }];
    this.future = [];
  }

  #set(workspace, what) {
    [this.workspace, this.problem, this.account, this.hover] = [workspace, null, null, null];
    this.#send();
    this.onChange(what);
  }

  #load(workspace) {
    const changed = Object.entries(workspace).filter(([name, value]) =>
      JSON.stringify(value) !== JSON.stringify(this.workspace[name])
    );
    const fields = Object.fromEntries(changed);
    if (changed.every(([name]) => VIEW.includes(name))) this.look(fields);
    else this.change(fields, "graphs" in fields || "example" in fields);
  }

  /** Have the server make a change: one of board/actions.py. */
  async act(action) {
    this.#acting += 1;
    this.onChange("waiting");
    try {
      let from, workspace;
      do {
        from = this.workspace;
        workspace = await this.#ask("change", { ...this.#request(), action });
      } while (from !== this.workspace); // or the edits made meanwhile would be lost
      this.problem = null;
      this.#load(workspace);
    } catch (error) {
      this.problem = error instanceof Refusal ? error.message : "The server cannot be reached.";
    } finally {
      this.#acting -= 1;
      this.onChange("waiting");
    }
  }

  /** Replace graph g. The selection follows the nodes' names, unless `unselect` drops its own. */
  edit(g, graph, { painted, unselect, loaded } = {}) {
    const { graphs, selection, features } = this.workspace;
    if (graph === graphs[g]) return;
    const find = (node) => (unselect ? -1 : graph.names.indexOf(graphs[g].names[node]));
    this.change({
      graphs: graphs.with(g, graph),
      selection: selection
        .map(([own, node]) => [own, own === g ? find(node) : node])
        .filter(([, node]) => node >= 0),
      // Painted labels come into use. A structural feature is added to them, so it stays.
      ...(painted === "node" && !this.data.structural.includes(features) && { features: null }),
      ...(painted === "edge" && { edge_labels: null }),
    }, loaded);
  }

  /** Show a graph without asking the server, as during a drag. `commit` then does. */
  preview(g, graph) {
    this.workspace = { ...this.workspace, graphs: this.workspace.graphs.with(g, graph) };
    this.onChange("graphs");
  }

  commit() {
    this.#set(this.workspace, "edit");
  }

  toggle(g, shown) {
    const node = this.results.nodes?.[g][shown] ?? shown;
    const { selection } = this.workspace;
    const others = selection.filter(([own, other]) => own !== g || other !== node);
    const added = [...others.slice(-1), [g, node]];
    this.change({ selection: others.length < selection.length ? others : added });
  }

  /** Put a model in place of the one on show in column i + 1, or with none, drop that. */
  putModel(i, model) {
    const { models, inspected } = this.workspace;
    const at = models.indexOf(this.answered.models[i]);
    if (at < 0) return;
    this.change({
      models: models.toSpliced(at, 1, ...(model ? [{ ...model }] : [])),
      inspected: inspected - (!model && at < inspected),
    });
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length || this.dragging) return;
    const { workspace, loaded } = from.pop();
    to.push({ workspace: this.workspace, loaded });
    const view = viewOf(this.workspace);
    if (loaded) view.round = workspace.round;
    if (workspace.models !== this.workspace.models) view.inspected = workspace.inspected;
    this.#set({ ...workspace, ...view }, loaded ? "loaded" : "edit");
  }

  point(hover) {
    if (hover?.graph === this.hover?.graph && hover?.node === this.hover?.node) return;
    this.hover = hover;
    this.onChange("hover");
  }

  // Requests

  #request(workspace = this.workspace) {
    return { board: this.data.board, offer: this.data.offer, workspace };
  }

  /** A node's embedding in the round on show. */
  vector(column, place) {
    const workspace = { ...this.answered, round: this.round };
    return this.#ask("vector", { ...this.#request(workspace), at: [column, place] });
  }

  /** The panel is not asked for while it is out of sight. */
  showPanel(shown) {
    if (shown && !this.#panelShown) this.#send();
    this.#panelShown = shown;
  }

  /** Start again the jobs whose workers failed. */
  retry() {
    this.#send({ columns: true, retry: true });
  }

  /** Resolves once the server has heard of every change, or has turned one down. */
  async sent() {
    while (this.#sending) await this.#sending;
  }

  /** One request at a time, and the next holds whatever has changed meanwhile. */
  #send(extra = {}) {
    this.#wanted = { ...this.#wanted, ...extra };
    this.#sending ??= this.#exchange();
  }

  async #exchange() {
    await null; // changes made in one go make one request
    while (this.#wanted) {
      const [workspace, wanted, { lesson }] = [this.workspace, this.#wanted, this.data];
      const columns = wanted.columns || !sameResults(workspace, this.answered);
      const panel = lesson ? lesson.panel : this.#panelShown ? workspace.tab : null;
      let what = "waiting";
      this.#wanted = null;
      this.#waiting?.abort();
      try {
        const reply = await this.#ask("results", { ...this.#request(), ...wanted, columns, panel });
        [this.results, this.answered] = [{ ...this.results, ...reply }, workspace];
        [this.offline, what] = [false, columns ? "results" : "panel"];
        if (reply.pending && !this.#wanted) this.#awaitWorker();
      } catch (error) {
        this.offline = !(error instanceof Refusal);
        if (this.offline) this.#wanted = { ...wanted, ...this.#wanted };
        else if (workspace === this.workspace) what = this.#refused(error.message);
      }
      this.onChange(what);
      if (this.offline) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#sending = null;
  }

  /** Go back to the last workspace that worked, and say why. */
  #refused(message) {
    this.problem = message;
    if (!this.answered) return "waiting";
    const last = this.past.findLastIndex((step) => sameResults(step.workspace, this.answered));
    if (last >= 0 && last === this.past.length - 1) this.past.pop();
    const undone = this.future.findLastIndex((step) => sameResults(step.workspace, this.answered));
    if (undone >= 0) this.future.length = undone;
    this.workspace = this.answered = { ...this.answered, ...viewOf(this.workspace) };
    return "results";
  }

  async #awaitWorker() {
    const { signal } = this.#waiting = new AbortController();
    await this.#ask(`wait?board=${this.data.board}`, {}, signal).catch(() => {});
    if (!signal.aborted) this.#send({ columns: true });
  }
}
