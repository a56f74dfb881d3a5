// The script of every page of the static site. It is to the views what app/static/app.js is in the
// app: views/shell/static/mount.js says what they ask of it.

import { showProgress } from "../../lessons/progress.js";
import { Board } from "../../views/explore/static/board.js";
import { WorkspaceStore } from "../../views/explore/static/workspace.js";
import { showDialog } from "../../views/shell/static/dialog.js";
import { el } from "../../views/shell/static/dom.js";
import { Mount } from "../../views/shell/static/mount.js";
import { unpack } from "../../views/shell/static/recording.js";
import { Shell } from "../../views/shell/static/shell.js";
import { secret } from "../../views/shell/static/store.js";
import { fixBoard } from "./boards.js";
import { markSteps, PROGRESS } from "./contents.js";
import { Engine } from "./engine.js";
import { linkedPage, linkQuery, Navigation, showInAddress } from "./navigation.js";
import { wireReplay } from "./replay.js";
import { Stores } from "./stores.js";

const DAMAGED = "This page could not be opened. Its file is damaged, or the browser is too old.";
const EDITING = ".draw, .columns.drawing *, [type=text], textarea"; // where the engine is wanted next

class Site {
  #navigation = new Navigation(() => this.showPage());
  #mount = null;
  #page = null; // its `mounted` view, its recorded `views` and their `text`
  #store = null; // of the page's own view
  #board = null; // the page's own, if it is Explore's
  #closeDialog = null;

  constructor(settings) {
    const { styles, plotly, engine } = this.settings = settings;
    Object.assign(this, { styles, plotly });
    this.engine = engine && new Engine(engine, () => this.stores.refresh());
    this.stores = new Stores(settings, this.engine, (body) => this.#leading(body));
    for (const type of ["pageshow", "storage", "click"]) addEventListener(type, markSteps);
  }

  async showPage() {
    const [page, holder] = ["#page", "[data-packed]"].map((name) => document.querySelector(name));
    this.#closeDialog?.();
    this.#mount?.destroy();
    this.#store = this.#board = null;
    markSteps();
    const elsewhere = !holder && linkedPage(this.settings.files);
    if (elsewhere) return location.replace(elsewhere);
    try {
      if (holder) await this.#showView(holder);
    } catch (error) {
      holder.replaceWith(el("p", { role: "alert" }, DAMAGED));
      console.error(error);
    }
    page.dataset.state = "ready";
  }

  async #showView(holder) {
    const [data, text] = await unpack(holder.dataset.packed);
    const [{ mounted }, page] = [data, { ...data, text }];
    const store = await this.stores.of(mounted, page);
    if (mounted.example) startFrom(store, mounted.state);
    if (mounted.linkable) await this.#openLink(store);
    if (!holder.isConnected) return;
    [this.#page, this.#store] = [page, store];
    await (this.#mount = this.mount(holder)).show({ ...mounted, store });
  }

  /** Links are those of the app. One that cannot be read leaves the page as it was recorded. */
  async #openLink(store) {
    const [query, { view }] = [linkQuery(), store.data];
    if (!query) return;
    try {
      const { states, linked, problem } = await this.engine.ask("open", {
        client: secret(),
        view,
        query,
      });
      if (linked.includes("explore")) startFrom(this.stores.explore, states.explore);
      if (linked.includes(view)) startFrom(store, states[view]);
      store.problem = problem;
    } catch ({ message }) {
      store.problem = `The link could not be opened. ${message}`;
    }
  }

  /** The reply to an action that turns the page, or a talk's clicker. */
  #leading({ view, state, action, place }) {
    const [name, by] = Array.isArray(action) ? action : [];
    const go = (address) => address && this.#navigation.go(address).then(() => ({}));
    const turn = (rel) => go(document.querySelector(`[rel=${rel}]`)?.href);
    if (view === "lessons" && ["go", "finish"].includes(name)) return turn("next");
    if (view === "explore" && place === "page" && !this.#board?.presenter.active) {
      return go(this.settings.files.examples[action.example]);
    }
    if (view !== "present") return undefined;
    if (name === "leave") return go("index.html");
    if (state.at % 2 !== Number(by > 0)) return { state: { at: state.at + by } };
    return turn(by > 0 ? "next" : "prev") ?? {};
  }

  // What mount.js asks of it

  storeFor(data) {
    return data.store ?? this.stores.of(data, this.#page);
  }

  mount(holder, outer) {
    return new Mount(holder, this, outer);
  }

  draw(store, parent) {
    const drawn = new (store instanceof WorkspaceStore ? Board : Shell)(store, parent, this);
    if (drawn instanceof Board && store === this.#store) this.#board = drawn;
    if (drawn instanceof Board && !store.data.live) fixBoard(drawn);
    for (const type of store.data.live ? ["pointerdown", "focusin"] : []) {
      drawn.root.addEventListener(
        type,
        ({ target }) => target.matches(EDITING) && this.engine.start(),
      );
    }
    return drawn;
  }

  upload(file, most) {
    return this.engine.upload(file, most);
  }

  shown(store, content) {
    if (content) wireReplay(store, content);
    if (!store.current) return;
    if (store.data.view === "lessons") {
      showProgress(PROGRESS, content);
      markSteps();
    } else if (store === this.#store && store.results.query && this.#navigation.settled) {
      showInAddress(store.results.query);
    }
  }

  outcome({ open, chosen }, store) {
    if (open) this.open(open);
    if (chosen !== undefined) this.#closeDialog?.(chosen);
    if (open?.stay) store.refresh();
  }

  /** A hand-over: one step to undo on that page. */
  async open({ view, state, account, stay }) {
    if (view === "explore" && state) this.stores.explore.load(state, account);
    if (stay) return;
    this.#closeDialog?.();
    if (view === this.#store?.data.view) return;
    await this.#navigation.go(this.settings.files.tools[view] ?? "index.html");
    if (view !== "explore" && state && view === this.#store?.data.view) this.#store.load(state);
  }

  /** The opener's action `then` gets what is chosen in it. */
  async dialog({ view, state, then }, opener) {
    try {
      await this.engine.ask("act", { client: secret(), view, action: ["retry"] });
    } catch {
      return; // the engine's notice says why
    }
    await opener.sent(); // so that the address bar holds its state
    if (this.#closeDialog) return;
    const key = JSON.stringify([view, state]);
    const data = { view, state: { ...this.settings.starts[view], ...state }, place: "dialog", key };
    const [store, beside] = [this.stores.ofDialog(data), document.getElementById("page")];
    this.#closeDialog = showDialog(this, { ...data, store }, beside, (chosen) => {
      this.#closeDialog = null;
      if (chosen !== undefined && then) opener.act([then, chosen]);
    });
  }
}

/** It is a step to undo only if the store has had some use. */
function startFrom(store, state) {
  if (store.results || store.past.length) store.load(state);
  else store.state = state;
}

new Site(globalThis.gnnvizSite).showPage();
