// The app in the browser: a store for each page, the address bar, dialogs and hand-overs.
//
// Streamlit only navigates. It calls this for each page that it opens.

import { followProgress } from "../../lessons/progress.js";
import { Board } from "../../views/explore/static/board.js";
import { WorkspaceStore } from "../../views/explore/static/workspace.js";
import { showDialog } from "../../views/shell/static/dialog.js";
import { button, el } from "../../views/shell/static/dom.js";
import { Mount } from "../../views/shell/static/mount.js";
import {
  restoreFigure,
  restorePages,
  stashFigures,
  stashPages,
} from "../../views/shell/static/reloading.js";
import { Shell } from "../../views/shell/static/shell.js";
import { keep, recall } from "../../views/shell/static/storage.js";
import { Refusal, sameJSON, secret, Store } from "../../views/shell/static/store.js";
import { Route } from "./route.js";

const SEQUENCE = "gnnviz-sequence";
const PROGRESS_KEY = "gnnviz-progress";
const TOO_LONG = "This is too much text for a link, so the address bar is behind.";

class App {
  pages = {}; // a store for each
  #figures = {}; // the stores of lessons' figures, by key
  #dialogs = {};
  #closeDialog = null;
  #saver = button("Save view", "Add this page to your sequence", () => this.#saveView());
  #holder = el("div");
  #mount = new Mount(this.#holder, this);

  constructor({ page, route, token, styles, constants, plotly }) {
    Object.assign(this, { page, styles, constants, plotly, route: new Route(route, token) });
    this.base = location.pathname.replace(new RegExp(`/${page}/?$|/$`), "");
    this.#saver.className = "gnnviz-save-view";
    this.ready = this.#start();
  }

  async #start() {
    const query = Object.fromEntries(new URLSearchParams(location.search));
    const opened = await this.#opened(query);
    [this.looks, this.starts] = [opened.looks, opened.starts];
    for (const [view, state] of Object.entries(opened.states)) {
      this.pages[view] = this.#store({ view, state, place: "page" });
    }
    const { lessons: _, present, ...reloaded } = this.pages; // a link says all of those two
    restorePages(reloaded, opened.linked);
    addEventListener("pagehide", () => {
      stashPages(reloaded);
      stashFigures(Object.values(this.#figures));
    });
    keepSequence(present);
    onReconnect(() => this.pages[this.page].refresh()); // a restarted server has lost its races
    this.pages[this.page].problem = opened.problem;
    addEventListener("popstate", () => {
      const { lesson, step } = Object.fromEntries(new URLSearchParams(location.search));
      if (this.#isAt("lessons") && lesson) this.pages.lessons.act(["go", lesson, Number(step)]);
    });
  }

  async #opened(query) {
    try {
      return await this.route.ask("open", { client: secret(), view: this.page, query });
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return this.#opened(query);
    }
  }

  #store(data) {
    const client = secret();
    const ask = (verb, body, signal) => {
      if (verb === "wait") return this.route.ask(verb, { client, ...body }, signal);
      const workspace = body.workspace ?? this.pages.explore.state;
      const address = body.place === "dialog" ? location.href : "";
      return this.route.ask(verb, { ...body, client, workspace, address }, signal);
    };
    return data.view === "explore"
      ? new WorkspaceStore(ask, { ...this.constants, ...data })
      : new Store(ask, { looks: this.looks[data.view], ...data });
  }

  async show(page, parent) {
    await this.ready;
    this.page = page;
    if (this.#holder.parentNode !== parent) {
      this.#mount.destroy();
      parent.append(this.#holder, this.#saver);
    }
    this.#saver.hidden = page === "present";
    this.#mount.show({ view: page, key: page, store: this.pages[page] });
  }

  // What mount.js asks of it

  /** What is changed on a slide is dropped when the talk moves on. */
  storeFor(data) {
    if (data.store || data.place === "slide") return data.store ?? this.#store(data);
    if (data.place === "dialog") return this.#dialogs[data.key] ??= this.#store(data);
    return this.#figures[data.key] ??= restoreFigure(this.#store(data));
  }

  mount(holder, outer) {
    return new Mount(holder, this, outer);
  }

  draw(store, parent) {
    return new (store instanceof WorkspaceStore ? Board : Shell)(store, parent, this);
  }

  upload(file, most) {
    return this.route.upload(file, most);
  }

  shown(store, content) {
    if (store.data.view === "lessons" && store.current) {
      followProgress(PROGRESS_KEY, content, store);
    }
    if (store !== this.pages[this.page] || !store.current || !this.#isAt(this.page)) return;
    const { query } = store.results;
    if (!query) return void (store.problem ??= TOO_LONG);
    const search = Object.keys(query).length ? `?${new URLSearchParams(query)}` : "";
    if (search === location.search) return;
    // Back goes to a lesson's previous step. An entry for each edit would bury it.
    const stepped = query.lesson && new URLSearchParams(location.search).has("step");
    history[stepped ? "pushState" : "replaceState"](history.state, "", location.pathname + search);
  }

  #isAt(page) {
    return location.pathname.replace(/\/$/, "") === this.#pathOf(page).replace(/\/$/, "");
  }

  #pathOf(page) {
    return `${this.base}/${page === "explore" ? "" : page}`;
  }

  outcome({ open, chosen }, store) {
    if (open) this.open(open);
    if (chosen !== undefined) this.#closeDialog?.(chosen);
    if (open?.stay) store.refresh();
  }

  /** A hand-over: one step to undo on that page. */
  open({ view, state, account, stay }) {
    if (state) this.pages[view].load(state, account);
    if (stay) return;
    this.#closeDialog?.();
    if (view === this.page) return;
    history.pushState(null, "", this.#pathOf(view));
    dispatchEvent(new PopStateEvent("popstate")); // which Streamlit follows
  }

  /** The opener's action `then` gets what is chosen in it. */
  async dialog({ view, state, then, store }, opener) {
    await opener.sent(); // so that the address bar holds its state
    if (this.#closeDialog) return;
    const key = JSON.stringify([view, state]);
    const data = { view, state: { ...this.starts[view], ...state }, place: "dialog", key };
    const shown = store ?? this.storeFor(data);
    this.#closeDialog = showDialog(this, { ...data, store: shown }, this.#holder, (chosen) => {
      this.#closeDialog = null;
      if (chosen !== undefined && then) opener.act([then, chosen]);
    });
  }

  #saveView() {
    const { present } = this.pages;
    const store = this.#store({ ...present.data, place: "dialog", panel: "save" });
    store.state = { ...present.state, playing: false, saved: false };
    store.onState = () => present.load({ draft: store.state.draft });
    this.dialog({ view: "save", store }, this.pages[this.page]);
  }
}

function onReconnect(then) {
  const [frame, state] = [document.querySelector(".stApp"), "data-test-connection-state"];
  new MutationObserver(() => frame.getAttribute(state) === "CONNECTED" && then())
    .observe(frame, { attributeFilter: [state] });
}

/** The visitor's own sequence is in the browser's storage, and follows changes in other tabs. */
function keepSequence(store) {
  let stored;
  const follow = () => store.look({ draft: stored = recall("localStorage", SEQUENCE) ?? {} });
  follow();
  addEventListener("storage", ({ key }) => key === SEQUENCE && follow());
  store.onState = () => {
    if (!sameJSON(stored, store.state.draft)) {
      keep("localStorage", SEQUENCE, stored = store.state.draft);
    }
  };
}

// A restarted server may send a newer script, which must not start afresh over a visitor's work.
export default function ({ data: [data], parentElement }) {
  (globalThis.gnnvizApp ??= new App(data)).show(data.page, parentElement);
}
