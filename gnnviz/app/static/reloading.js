// Every page's state and undo history outlast a reload, in the tab's own storage.

import { keep, recall } from "../../views/shell/static/storage.js";
import { sameJSON } from "../../views/shell/static/store.js";

const STASH = "gnnviz-pages";
const KEPT_STEPS = [30, 3, 0]; // the most that fit

export function stashPages(stores) {
  const stashed = (steps) => {
    const last = (history) => history.slice(Math.max(history.length - steps, 0));
    return Object.fromEntries(
      Object.entries(stores).map(([page, { state, past, future }]) => [
        page,
        { state, past: last(past), future: last(future) },
      ]),
    );
  };
  const address = location.href;
  KEPT_STEPS.some((steps) => keep("sessionStorage", STASH, { address, pages: stashed(steps) }));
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
