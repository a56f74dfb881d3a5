// Finds a view's reply among those that website/recordings.py worked out in advance.

import { partAt, sameJSON } from "../../views/shell/static/store.js";

/** The place of this value among those that were recorded, or else of the nearest number. */
function placeAmong(values, value) {
  const exact = values.findIndex((recorded) => sameJSON(recorded, value ?? null));
  const gaps = values.map((recorded) => Math.abs(recorded - value));
  return exact >= 0 ? exact : Math.max(gaps.indexOf(Math.min(...gaps)), 0);
}

export class ViewRecording {
  constructor({ frames }, text) {
    [this.frames, this.text] = [frames, text];
  }

  /** Each field that can be changed, with its recorded values. */
  get dials() {
    return Object.assign({}, ...this.frames.map(({ dials }) => dials));
  }

  /** Gives the `reply`, if there is one. */
  find(verb, { state, hidden, action }) {
    const { dials } = this;
    const fits = ([name, value]) => name in dials || sameJSON(value, state[name]);
    const frame = this.frames.find((frame) =>
      frame.hidden === Boolean(hidden) && Object.entries(frame.state).every(fits)
    );
    if (!frame) return {};
    if (verb === "act") return { reply: frame.actions[JSON.stringify(action)] };
    const places = Object.entries(frame.dials).map(([path, values]) =>
      placeAmong(values, partAt(state, path))
    );
    return { reply: { markup: this.text(frame.text + places.join()) } };
  }
}
