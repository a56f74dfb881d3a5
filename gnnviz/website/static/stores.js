// The stores of the site's views, and who answers each.

import { WorkspaceStore } from "../../views/explore/static/workspace.js";
import { restoreFigure, stashFigures } from "../../views/shell/static/reloading.js";
import { secret, Store } from "../../views/shell/static/store.js";
import { answerFrom } from "./answers.js";
import { BoardRecording, FixedBoardStore } from "./boards.js";
import { ViewRecording } from "./recordings.js";

const FRAMING = ["lessons", "present"]; // views whose own buttons were all recorded

export class Stores {
  #kept = new Map(); // by key, so that work outlasts a turn of the page
  #live = new Set();

  /** `leading(body)` gives the reply to an action that the site carries out itself, if it is one. */
  constructor(settings, engine, leading) {
    Object.assign(this, { settings, engine, leading });
    const data = { view: "explore", key: "explore", place: "page", state: settings.workspace };
    this.explore = this.#make(data, new BoardRecording(), Boolean(engine));
    const isFigure = ({ data }) => data.place === "lesson" && data.live;
    addEventListener("pagehide", () => stashFigures([...this.#kept.values()].filter(isFigure)));
  }

  /** For a view of a page, which has the recorded `views` and their `text`. */
  async of(data, { views, text }) {
    if (data.key === "explore") {
      await this.explore.data.recording.add(views.explore, text);
      return this.explore;
    }
    if (this.#kept.has(data.key) && data.place !== "slide") return this.#kept.get(data.key);
    const recorded = views[data.key];
    const tool = data.place === "page" && !FRAMING.includes(data.view);
    const recording = data.view === "explore"
      ? await new BoardRecording().add(recorded, text)
      : new ViewRecording(recorded, text, tool && this.settings.workspace);
    const store = this.#make(data, recording, recorded.live);
    if (data.place === "lesson" && recorded.live) restoreFigure(store);
    // What is changed in a talk is dropped when it moves on.
    if (data.place !== "slide" && data.view !== "present") this.#kept.set(data.key, store);
    return store;
  }

  /** A dialog stays as it was left. */
  ofDialog(data) {
    if (!this.#kept.has(data.key)) this.#kept.set(data.key, this.#make(data, null, true));
    return this.#kept.get(data.key);
  }

  /** Those that are on show ask again. */
  refresh() {
    for (const store of this.#live) store.refresh();
  }

  #make(given, recording, live) {
    const [client, engine] = [secret(), live ? this.engine : null];
    const ask = async (verb, body) => {
      const led = verb === "act" && this.leading(body, store);
      const workspace = body.workspace ?? this.explore.state;
      const address = body.place === "dialog" ? location.href : "";
      return await (led ||
        answerFrom(recording, engine, verb, { ...body, client, workspace, address }));
    };
    const { constants, looks } = this.settings;
    const data = { ...given, recording, live };
    const dials = live || FRAMING.includes(data.view) ? null : recording.dials;
    const store = data.view === "explore"
      ? new (live ? WorkspaceStore : FixedBoardStore)(ask, { ...constants, ...data })
      : new Store(ask, { looks: looks[data.view], ...data, dials });
    if (live) this.#live.add(store);
    return store;
  }
}
