// The board's state, and the browser's side of the protocol in ui/explore/board.py.
//
// The browser owns the graphs. Every message to Python carries all of them, so it does not matter
// which messages Streamlit skips, and an unanswered one can simply be sent again.

const SYNC_MS = 150; // of quiet after a step or an edit, before the rest of the page follows
const POLL_MS = 300; // while a worker is busy for us
const RESEND_MS = 2000;
const STASH = "gnnviz-unsent";
const UNDO_STEPS = 200;

export class Store {
  data = null; // Python's latest results, possibly for an earlier revision
  graphs = [];
  round = 0;
  selection = []; // up to two of [graph, node]
  hover = null; // { graph, node }
  hidden = false; // the verdicts
  dragging = false;
  past = [];
  future = [];
  onChange = () => {};
  restInView = () => true; // whether any of the page under the board can be seen

  #post;
  #session;
  #epoch;
  #revision = 0;
  #serial = 0;
  #painted = new Set();
  #untidy = new Set();
  #restore = null;
  #timer;
  #unsent = false;
  #behind = false; // the toolbar and tabs have not seen the latest change

  /** Whether the results on show are those of the graphs on show. */
  get current() {
    return this.data.revision === this.#revision && !this.#restore;
  }

  /** Whether the graphs are excerpts of larger ones, which cannot be edited. */
  get excerpt() {
    return this.data.degrees !== null;
  }

  receive(data, post) {
    this.#post = post;
    if (this.data && data.session !== this.#session) {
      if (this.excerpt) return location.reload();
      // The server lost our session. What is on screen is newer than anything that it has.
      [this.#session, this.#epoch] = [data.session, data.epoch];
      this.#restore = this.data.query;
      return this.#edited();
    }
    const first = !this.data;
    if (data.epoch !== this.#epoch) this.#adopt(data);
    if (first) this.#unstash();
    if (data.revision !== this.#revision) return;

    this.data = data;
    this.#restore = null;
    this.#painted.clear();
    this.round = Math.min(this.round, data.depth);
    if (this.#untidy.size) {
      const tidied = (graph, g) => ({ ...graph, positions: data.graphs[g].positions });
      this.graphs = this.graphs.map((graph, g) => (this.#untidy.has(g) ? tidied(graph, g) : graph));
      this.#untidy.clear();
      this.onChange("frame");
    }
    if (data.serial >= this.#serial && !this.#unsent) {
      clearTimeout(this.#timer);
      this.#behind &&= !data.whole;
      if (this.#restWanted) this.#later(SYNC_MS, true);
      else if (data.pending) this.#later(POLL_MS, false);
    }
    this.onChange("results");
  }

  /** A whole rerun costs the server more than the edit did, so it waits until it would be seen. */
  get #restWanted() {
    return this.data.outdated || (this.#behind && this.restInView());
  }

  /** More of the page has come into view. */
  scrolled() {
    const idle = this.current && this.data.serial >= this.#serial;
    if (idle && this.#restWanted) this.#send(true);
  }

  /** Send a step that is waiting for a pause. */
  flush() {
    if (this.#unsent) this.#send(false);
  }

  /** The page is closing. Keep what the address bar does not hold yet, in case it is a refresh. */
  stash() {
    const linked = !this.data.step && this.current && this.round === this.data.round;
    if (linked || this.excerpt) return;
    const { graphs, round, selection } = this;
    const state = {
      search: location.search,
      graphs,
      round,
      selection,
      painted: [...this.#painted],
    };
    sessionStorage.setItem(STASH, JSON.stringify(state));
  }

  #unstash() {
    const state = JSON.parse(sessionStorage.getItem(STASH));
    sessionStorage.removeItem(STASH);
    if (state?.search !== location.search || this.excerpt) return;
    [this.graphs, this.round, this.selection] = [state.graphs, state.round, state.selection];
    this.#painted = new Set(state.painted);
    this.#edited();
  }

  /** Stop the timers while the board is off the page. */
  suspend() {
    clearTimeout(this.#timer);
    this.#unsent = false;
    this.onChange = () => {};
  }

  /**
   * Send whatever Python missed when the board left the page. Not at once: Streamlit may be showing
   * its old copy of this page, with another page's answer still to come.
   */
  resume() {
    if (this.current && this.round === this.data.round) return;
    this.#unsent = true;
    this.#later(RESEND_MS, true);
  }

  #adopt(data) {
    if (this.data) this.remember();
    this.hidden = data.hidden;
    [this.#session, this.#epoch, this.#revision] = [data.session, data.epoch, data.revision];
    [this.graphs, this.round, this.selection] = [data.graphs, data.round, data.selection];
    [this.data, this.hover, this.#serial, this.#unsent] = [data, null, data.serial, false];
    this.#untidy.clear();
    this.onChange("loaded");
  }

  #send(whole) {
    this.#serial += 1;
    this.#post({
      session: this.#session,
      epoch: this.#epoch,
      serial: this.#serial,
      revision: this.#revision,
      graphs: this.graphs.map((it, g) => (this.#untidy.has(g) ? { ...it, positions: null } : it)),
      round: this.round,
      selection: this.selection,
      hidden: this.hidden,
      painted: [...this.#painted],
      whole,
      restore: this.#restore,
    });
    this.#unsent = false;
    this.#insist();
  }

  /** A restarted server ignores a fragment's messages. A whole rerun carries the last one too. */
  #insist() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      document.dispatchEvent(new Event("gnnviz-rerun"));
      this.#insist();
    }, RESEND_MS);
  }

  #later(delay, whole) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(whole), delay);
  }

  #edited() {
    this.#revision += 1;
    this.#behind = true;
    this.#send(false);
    this.onChange("edit");
    // Streamlit sends from a timer. Redrawing after it lets the server work meanwhile.
    setTimeout(() => this.onChange("graphs"));
  }

  /** Python was told of a change by another way than an edit. */
  expectChange() {
    this.#behind = true;
  }

  /** Mark the point that undo returns to. */
  remember() {
    if (this.excerpt) return;
    this.past = [...this.past.slice(-UNDO_STEPS), [this.graphs, this.selection]];
    this.future = [];
  }

  /** Replace graph g. `order` lists the old nodes in their new places, if that is not by name. */
  edit(g, graph, { painted, order } = {}) {
    const old = this.graphs[g];
    if (graph === old) return;
    this.remember();
    const find = (node) => order?.indexOf(node) ?? graph.names.indexOf(old.names[node]);
    this.selection = this.selection
      .map(([own, node]) => [own, own === g ? find(node) : node])
      .filter(([, node]) => node >= 0);
    if (painted) this.#painted.add(painted);
    this.hover = null;
    this.graphs = this.graphs.with(g, graph);
    this.#untidy.delete(g);
    this.#edited();
  }

  /** Show a graph without telling Python, as during a drag. */
  preview(g, graph) {
    this.graphs = this.graphs.with(g, graph);
    this.#untidy.delete(g);
    this.onChange("graphs");
  }

  commit() {
    this.#edited();
  }

  tidy(g) {
    this.remember();
    this.#untidy.add(g);
    this.#edited();
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length || this.excerpt) return;
    to.push([this.graphs, this.selection]);
    [this.graphs, this.selection] = from.pop();
    this.hover = null;
    this.#untidy.clear();
    this.#edited();
  }

  setRound(round) {
    if (round === this.round || round < 0 || round > this.data.depth) return;
    this.round = round;
    this.#unsent = this.#behind = true;
    this.#later(SYNC_MS, this.restInView());
    this.onChange("round");
  }

  hide(hidden) {
    this.hidden = hidden;
    this.#unsent = true;
    this.#later(0, true);
    this.onChange("results");
  }

  select(selection) {
    this.selection = selection;
    this.#edited(); // the verdicts are about the selection, so they too must wait for Python
  }

  toggle(g, node) {
    const others = this.selection.filter(([own, other]) => own !== g || other !== node);
    this.select(others.length < this.selection.length ? others : [...others.slice(-1), [g, node]]);
  }

  point(hover) {
    if (hover?.graph === this.hover?.graph && hover?.node === this.hover?.node) return;
    this.hover = hover;
    this.onChange("hover");
  }

  /** For each node of graph g, its place in the results, or undefined if it is newer than they. */
  places(g) {
    const offset = g ? this.data.graphs[0].names.length : 0;
    const known = new Map(this.data.graphs[g].names.map((name, i) => [name, offset + i]));
    return this.graphs[g].names.map((name) => known.get(name));
  }
}
