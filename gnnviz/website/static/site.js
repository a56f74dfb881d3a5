// The script of every page of the static site. It is to the views what app/static/app.js is in the
// app: views/shell/static/mount.js says what they ask of it.

import { showProgress } from "../../lessons/progress.js";
import { Board } from "../../views/explore/static/board.js";
import { WorkspaceStore } from "../../views/explore/static/workspace.js";
import { button, el } from "../../views/shell/static/dom.js";
import { Mount } from "../../views/shell/static/mount.js";
import { unpack } from "../../views/shell/static/recording.js";
import { Shell } from "../../views/shell/static/shell.js";
import { Refusal, Store } from "../../views/shell/static/store.js";
import { BoardRecording, FixedBoardStore } from "./boards.js";
import { markSteps, PROGRESS } from "./contents.js";
import { Navigation } from "./navigation.js";
import { ViewRecording } from "./recordings.js";
import { wireReplay } from "./replay.js";

const ONLY_RECORDED = "This page is a recording. Changing that needs the gnnviz app.";
const DAMAGED = "This page could not be opened. Its file is damaged, or the browser is too old.";
const FRAMING = ["lessons", "present"]; // views whose own buttons were all recorded

class Site {
  #navigation = new Navigation(() => this.showPage());
  #mount = null;
  #page = null; // its `views` and their `text`

  constructor({ styles, constants, plotly, looks }) {
    Object.assign(this, { styles, constants, plotly, looks });
    for (const type of ["pageshow", "storage", "click"]) addEventListener(type, markSteps);
  }

  async showPage() {
    const [page, holder] = ["#page", "[data-packed]"].map((name) => document.querySelector(name));
    this.#mount?.destroy();
    markSteps();
    try {
      if (holder) await this.#showView(holder);
    } catch (error) {
      holder.replaceWith(el("p", { role: "alert" }, DAMAGED));
      console.error(error);
    }
    page.dataset.state = "ready";
  }

  async #showView(holder) {
    const [{ mounted, views }, text] = await unpack(holder.dataset.packed);
    if (!holder.isConnected) return;
    this.#page = { views, text };
    await (this.#mount = this.mount(holder)).show(mounted);
  }

  /** The page that an action leads to, if it leaves this one. */
  #addressAfter({ view, state, action }) {
    const [name, by] = Array.isArray(action) ? action : [];
    const link = (rel) => document.querySelector(`[rel=${rel}]`)?.href;
    if (view === "lessons" && ["go", "finish"].includes(name)) return link("next");
    if (view !== "present") return undefined;
    if (name === "leave") return "index.html";
    return state.at % 2 === Number(by > 0) ? link(by > 0 ? "next" : "prev") : undefined;
  }

  #answer(recording, verb, body) {
    const address = verb === "act" && this.#addressAfter(body);
    if (address) return this.#navigation.go(address).then(() => ({}));
    if (verb === "act" && body.view === "present") {
      return { state: { at: body.state.at + body.action[1] } };
    }
    const { reply } = recording.find(verb, body);
    if (!reply) throw new Refusal(ONLY_RECORDED);
    return reply;
  }

  // What mount.js asks of it

  async storeFor(data) {
    const { views: { [data.key]: recorded }, text } = this.#page;
    const board = data.view === "explore";
    const recording = board
      ? await new BoardRecording().add(recorded, text)
      : new ViewRecording(recorded, text);
    const ask = async (verb, body) => await this.#answer(recording, verb, body);
    if (board) return new FixedBoardStore(ask, { ...this.constants, ...data, recording });
    const dials = FRAMING.includes(data.view) ? null : recording.dials;
    return new Store(ask, { looks: this.looks[data.view], ...data, dials });
  }

  mount(holder, outer) {
    return new Mount(holder, this, outer);
  }

  draw(store, parent) {
    if (!(store instanceof WorkspaceStore)) return new Shell(store, parent, this);
    const board = new Board(store, parent, this);
    const { recording, lesson } = store.data;
    board.root.classList.add("recorded");
    if (lesson?.drawing) board.enlarge(null);
    board.toolbar.foot.append(el("span", { class: "left-out", role: "note" }, recording.leftOut));
    if (!lesson && !board.presenter.staged) {
      const present = button("Present", "Large type (P)", () => board.presenter.toggle());
      present.classList.add("present");
      board.presenter.leave.after(present);
    }
    return board;
  }

  shown(store, content) {
    if (!content) return;
    wireReplay(store, content);
    if (store.data.view !== "lessons" || !store.current) return;
    showProgress(PROGRESS, content);
    markSteps();
  }
}

new Site(globalThis.gnnvizSite).showPage();
