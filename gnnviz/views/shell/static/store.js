// A view's state, its undo history, and the results that were last given for it.
//
// A state is one JSON value, never changed in place. Each request carries all of it, so a lost one
// is simply sent again, and a restarted server needs no news.

const UNDO_STEPS = 200;
const RETRY_MS = 1000;

/** The reason for turning a request down. Any other error is the connection's. */
export class Refusal extends Error {}

/** A name for a store's cache on the server, which nobody else can guess. */
export function secret() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "0");
}

export function sameJSON(a, b) {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** The part of a value at a path such as "texts.numbers.0". */
export function partAt(value, path) {
  return path.split(".").reduce((part, step) => part?.[step], value);
}

function withPart(whole, [step, ...rest], part) {
  if (step === undefined) return part;
  const inner = withPart(whole?.[step], rest, part);
  return Array.isArray(whole) ? whole.with(step, inner) : { ...whole, [step]: inner };
}

export class Store {
  results = null;
  answered = null; // the state that the results are of
  past = []; // of { state, loaded }; `loaded` if the step replaced the graphs
  future = [];
  problem = null;
  account = null; // of the file that was just read
  offline = false;
  asking = false; // for results
  dragging = false;
  onState = () => {}; // for whoever keeps or uses this state, on show or not

  #ask;
  #watcher = null;
  #sending = null;
  #wanted = null; // what the next request is to add, if there is to be one
  #waiting = null; // aborts the wait for a worker
  #actions = Promise.resolve();
  #acting = 0;
  #typing = null; // the path of the field whose further changes join the last step

  /**
   * `ask(verb, body, signal)` gives the reply. `data` says what is shown and where: mount.js lists
   * it. Its `looks` are the fields that say where one looks, which is no step to undo.
   */
  constructor(ask, data) {
    [this.#ask, this.data, this.state] = [ask, data, data.state];
  }

  /** Nothing is asked for until the store is watched. Null ends that. */
  watch(watcher) {
    this.#watcher = watcher;
    if (watcher) this.refresh();
    else this.#waiting?.abort();
  }

  tell(what) {
    this.#watcher?.(what);
  }

  /** Take what the view around this one says of it now. A new `offer` brings a new state. */
  receive(data) {
    const before = this.data;
    this.data = { ...before, ...data };
    if (!sameJSON(data.offer, before.offer)) this.load(data.state);
    if (data.hidden === before.hidden) return;
    this.refresh();
    this.tell("waiting");
  }

  /** Whether the results on show are those of the state on show. */
  get current() {
    return this.state === this.answered && !this.#wanted && !this.#acting && !this.asking;
  }

  get looks() {
    return this.data.looks ?? [];
  }

  // Changes

  /** One step to undo. */
  change(fields, loaded = false) {
    this.remember(loaded);
    this.set({ ...this.state, ...fields }, loaded ? "loaded" : "edit");
  }

  /** A change that is no step to undo. */
  look(fields) {
    if (Object.entries(fields).every(([name, value]) => this.state[name] === value)) return;
    this.state = { ...this.state, ...fields };
    this.onState();
    this.#send();
    this.tell(Object.keys(fields).join() === "round" ? "round" : "results");
  }

  /** A control's new value. While it is `typing` or sliding, its values make one step. */
  put(path, value, typing = false) {
    const [name] = path.split(".");
    const joins = this.#typing === path;
    const state = withPart(this.state, path.split("."), value);
    if (this.looks.includes(name)) this.look({ [name]: state[name] });
    else if (!sameJSON(partAt(this.state, path), value)) {
      if (!joins) this.remember();
      this.set(state, "edit");
      this.#typing = path;
    }
    if (!typing) this.#typing = null;
  }

  /** A whole state from elsewhere, as one step to undo. */
  load(state, account = null) {
    const changed = Object.entries(state).filter(([name, v]) => !sameJSON(v, this.state[name]));
    const fields = Object.fromEntries(changed);
    if (changed.every(([name]) => this.looks.includes(name))) this.look(fields);
    else this.change(fields, "graphs" in fields || "example" in fields);
    this.account = account;
  }

  /** Mark the point that undo returns to. */
  remember(loaded = false) {
    this.past = [...this.past.slice(1 - UNDO_STEPS), { state: this.state, loaded }];
    [this.future, this.#typing] = [[], null];
  }

  set(state, what) {
    [this.state, this.problem, this.account] = [state, null, null];
    this.onState();
    this.#send();
    this.tell(what);
  }

  /** Have one of the view's actions carried out, after those before it. Gives its reply. */
  act(action) {
    this.#acting += 1;
    this.tell("waiting");
    return this.#actions = this.#actions.then(async () => {
      let reply = {};
      try {
        let from;
        do {
          from = this.state;
          reply = await this.ask("act", { action });
        } while (reply.state && from !== this.state); // or the edits made meanwhile would be lost
        this.problem = null;
        if (reply.state) this.load(reply.state);
      } catch (error) {
        const unreached = error instanceof TypeError; // as fetch throws
        this.problem = unreached ? "The server cannot be reached." : error.message;
      }
      this.#acting -= 1;
      this.refresh(!reply.state);
      this.tell("waiting");
      return reply;
    });
  }

  /** What came of an action that had to wait for a job. It is given once. */
  takeOutcome() {
    const outcome = this.results?.outcome;
    if (outcome) this.results = { ...this.results, outcome: null };
    if (outcome?.state) this.load(outcome.state);
    return outcome;
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length || this.dragging) return;
    const { state, loaded } = from.pop();
    to.push({ state: this.state, loaded });
    this.#typing = null;
    this.set({ ...state, ...this.looksKept(state, loaded) }, loaded ? "loaded" : "edit");
  }

  /** The looks that stay as they are on the way to another state. */
  looksKept() {
    return Object.fromEntries(this.looks.map((name) => [name, this.state[name]]));
  }

  sameResults(a, b) {
    return Object.keys(a).every((name) => this.looks.includes(name) || a[name] === b?.[name]);
  }

  // Requests

  /** What every request holds. */
  request() {
    const { view, place, panel, hidden, workspace } = this.data;
    return { view, place, panel, hidden, workspace, state: this.state };
  }

  ask(verb, body, signal) {
    return this.#ask(verb, { ...this.request(), ...body }, signal);
  }

  /** Ask again, since something beside the state may have changed. */
  refresh(whole = true) {
    this.#send(whole ? { whole } : {});
  }

  /** Resolves once every change has been answered, or turned down. */
  async sent() {
    await this.#actions;
    while (this.#sending) await this.#sending;
  }

  /** One request at a time, and the next holds whatever has changed meanwhile. */
  #send(extra = {}) {
    if (!this.#watcher) return;
    this.#wanted = { ...this.#wanted, ...extra };
    this.#sending ??= this.#exchange();
  }

  async #exchange() {
    await null; // changes made in one go make one request
    while (this.#wanted && this.#watcher) {
      const [state, wanted] = [this.state, this.#wanted];
      const whole = wanted.whole || !this.sameResults(state, this.answered);
      let what = "waiting";
      [this.#wanted, this.asking] = [null, true];
      this.#waiting?.abort();
      try {
        const reply = await this.ask("results", { whole });
        [this.results, this.answered] = [{ ...this.results, ...reply }, state];
        [this.offline, what] = [false, whole ? "results" : "panel"];
        if (reply.problem) this.problem = reply.problem;
        if (reply.pending && !this.#wanted) this.#awaitWorker(reply.pending);
      } catch (error) {
        this.offline = !(error instanceof Refusal);
        if (this.offline) this.#wanted = { ...wanted, ...this.#wanted };
        else if (state === this.state) what = this.#refused(error.message);
      }
      this.asking = false;
      this.tell(what);
      if (this.offline) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#sending = null;
  }

  /** Go back to the last state that worked, or else to the first, and say why. */
  #refused(message) {
    this.problem = message;
    const { answered } = this;
    if (!answered) {
      if (this.state !== this.data.state) this.refresh();
      this.state = this.data.state;
      return "waiting";
    }
    if (this.past.length && this.sameResults(this.past.at(-1).state, answered)) this.past.pop();
    const undone = this.future.findLastIndex((step) => this.sameResults(step.state, answered));
    if (undone >= 0) this.future.length = undone;
    const onlyLooks = this.sameResults(this.state, answered);
    this.state = this.answered = { ...answered, ...(onlyLooks || this.looksKept(answered)) };
    this.onState();
    return "results";
  }

  async #awaitWorker(seconds) {
    const { signal } = this.#waiting = new AbortController();
    await this.#ask("wait", { seconds }, signal).catch(() => {});
    if (!signal.aborted) this.refresh();
  }
}

/** What to say above a view, if anything. */
export function problemOf({ offline, problem }) {
  const unsent = "The server cannot be reached. Your changes are kept, and sent when it is back.";
  return offline ? unsent : problem;
}
