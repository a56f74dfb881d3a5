// Plays a recorded race, by moving the slider that website/races.py gives it.

import { setText } from "../../views/shell/static/dom.js";

const FRAME_MS = 250;
const playing = new WeakMap(); // a timer for each store

/** Call it after each redraw. */
export function wireReplay(store, content) {
  const button = content.querySelector("[data-replay]");
  if (!button) return;
  const last = store.data.dials.frame.length - 1;
  const frame = () => store.state.frame ?? 0;
  const pause = () => {
    clearInterval(playing.get(store));
    playing.delete(store);
  };
  const advance = () => {
    if (frame() + 1 >= last || !content.isConnected) pause();
    store.put("frame", Math.min(frame() + 1, last), true);
    store.tell("waiting");
  };
  const idle = frame() === last ? "Again" : frame() ? "Go on" : "Start";
  setText(button, playing.has(store) ? "Pause" : idle);
  button.onclick = () => {
    if (playing.has(store)) pause();
    else {
      if (frame() === last) store.put("frame", 0, true);
      playing.set(store, setInterval(advance, FRAME_MS));
    }
    store.tell("waiting");
  };
}
