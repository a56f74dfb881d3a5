// Finds a view's reply among those that website/recordings.py worked out in advance.

import { partAt, sameJSON } from "../../views/shell/static/store.js";

/** The place of this value among those that were recorded, or else of the nearest number. */
function placeAmong(values, value) {
  const exact = values.findIndex((recorded) => sameJSON(recorded, value ?? null));
  const gaps = values.map((recorded) => Math.abs(recorded - value));
  return exact >= 0 ? exact : Math.max(gaps.indexOf(Math.min(...gaps)), 0);
}

export class ViewRecording {
  /** A page's own view was recorded with `workspace`, as Explore's. */
  constructor({ frames }, text, workspace) {
    Object.assign(this, { frames, text, workspace });
  }

  /** Each field that can be changed, with its recorded values. */
  get dials() {
    return Object.assign({}, ...this.frames.map(({ dials }) => dials));
  }

  /** answers.js says what it gives. */
  find(verb, { state, hidden, action, workspace }) {
    const { dials } = this;
    const agrees = ([name, value]) => name in dials || sameJSON(value, state[name]);
    const frame = this.frames.find((frame) =>
      frame.hidden === Boolean(hidden) && Object.entries(frame.state).every(agrees)
    );
    if (!frame) return {};
    if (verb === "act") return { reply: frame.actions[JSON.stringify(action)] };
    const turned = Object.entries(frame.dials).map(([path, all]) => [all, partAt(state, path)]);
    const places = turned.map(([all, value]) => placeAmong(all, value));
    const reply = { markup: this.text(frame.text + places.join()), query: null };
    if (frame.checks || (this.workspace && !sameJSON(workspace, this.workspace))) {
      return { reply, fits: "barely" };
    }
    const exact = turned.every(([all, value], i) => sameJSON(all[places[i]], value));
    return { reply, fits: exact ? "exact" : "nearly" };
  }
}
