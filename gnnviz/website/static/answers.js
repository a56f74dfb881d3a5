// Chooses who answers a view: its recording, or the engine.
//
// A recording's `find(verb, body)` gives a `reply` if it has one, and how well that `fits`:
//   "exact"     it is what the engine would say
//   "nearly"    it will do until the engine has loaded
//   "barely"    it will do if the engine never loads

import { Refusal } from "../../views/shell/static/store.js";
import { EngineFailure } from "./engine.js";

const ONLY_RECORDED = "This page is a recording. Changing that needs the gnnviz app.";

/** `engine` is null for a view that does not run in the browser. */
export async function answerFrom(recording, engine, verb, body) {
  const { reply, fits = "exact" } = recording?.find(verb, body) ?? {};
  if (!engine) {
    if (!reply) throw new Refusal(ONLY_RECORDED);
    return reply;
  }
  // Only a recording knows the numbers that it gave to its remedies.
  if (reply && fits !== "barely" && (engine.state !== "ready" || body.action?.variant)) {
    if (fits === "nearly") engine.start();
    return reply;
  }
  try {
    return await engine.ask(verb, body);
  } catch (error) {
    const outdated = fits === "barely" && engine.hasRun; // the figure may have been edited since
    if (reply && error instanceof EngineFailure && !outdated) return reply;
    throw error;
  }
}
