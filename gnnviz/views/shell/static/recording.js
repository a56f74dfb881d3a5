// Views without a server. Their replies were worked out in advance, by website/recordings.py.

import { partAt, sameJSON, Store } from "./store.js";

/** The reverse of packing.py. Gives the data, and a function from a key to its text. */
export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { data, texts } = await new Response(stream).json();
  const pieces = texts.flatMap(([, cut]) => cut.filter((piece) => typeof piece === "string"));
  const byKey = new Map(texts);
  const whole = (piece) => (typeof piece === "string" ? piece : pieces[piece]);
  return [data, (key) => byKey.get(key)?.map(whole).join("")];
}

/** The place of this value among those that were recorded, or else of the nearest number. */
function placeAmong(values, value) {
  const exact = values.findIndex((recorded) => sameJSON(recorded, value ?? null));
  const gaps = values.map((recorded) => Math.abs(recorded - value));
  return exact >= 0 ? exact : gaps.indexOf(Math.min(...gaps));
}

/** `data.dials` has the recorded values of each field that can be changed. */
export function recordedStore(data, text) {
  return new Store((_verb, { state, hidden }) => {
    const dials = Object.entries(data.dials);
    const places = dials.map(([path, values]) => placeAmong(values, partAt(state, path)));
    return Promise.resolve({ markup: text(hidden ? "hidden" : places.join()) });
  }, data);
}
