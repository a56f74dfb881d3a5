// The state and undo history of pages and of lessons' figures outlast a reload, in the tab's own
// storage.

import { keep, recall } from "./storage.js";
import { sameJSON } from "./store.js";

const [STASH, FIGURE_STASH] = ["gnnviz-pages", "gnnviz-figures"];
const KEPT_STEPS = [30, 3, 0]; // the most that fit

/** `named` are pairs of a name and a store. */
function stash(key, named) {
  const last = (history, steps) => history.slice(Math.max(history.length - steps, 0));
  const stashed = (steps) =>
    Object.fromEntries(named.map(([name, { state, past, future }]) => [
      name,
      { state, past: last(past, steps), future: last(future, steps) },
    ]));
  const address = location.href;
  KEPT_STEPS.some((steps) => keep("sessionStorage", key, { address, pages: stashed(steps) }));
}

export function stashPages(stores) {
  stash(STASH, Object.entries(stores));
}

/** A figure's key ends in the number of times that progress was reset, which a reload makes 0. */
export function stashFigures(stores) {
  const figures = recall("sessionStorage", FIGURE_STASH)?.pages ?? {};
  for (const store of stores) figures[store.data.key.replace(/\d+$/, "0")] = store;
  const edited = ([, { past, future }]) => past.length || future.length;
  stash(FIGURE_STASH, Object.entries(figures).filter(edited));
}

export function restoreFigure(store) {
  return Object.assign(store, recall("sessionStorage", FIGURE_STASH)?.pages[store.data.key]);
}

/** The `linked` pages have their states from the address. A new address is a step to undo. */
export function restorePages(stores, linked) {
  const { address, pages } = recall("sessionStorage", STASH) ?? {};
  for (const [page, store] of Object.entries(stores)) {
    if (!pages?.[page]) continue;
    const fromLink = store.state;
    Object.assign(store, pages[page]);
    if (address === location.href || !linked.includes(page)) continue;
    if (!sameJSON(fromLink, store.state)) store.remember(true);
    store.state = fromLink;
  }
}
