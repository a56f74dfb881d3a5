// Puts a recorded board on a page, and says under it what only the app can do.

import { Board } from "./board.js";
import { button, el } from "./dom.js";
import { RecordedStore, unpack } from "./recorded.js";

function saveWorkspace(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  el("a", { href, download: "workspace.gnnviz.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function footnote(store) {
  const { file } = store;
  const save = button("Workspace file", "For Load in the app", () => saveWorkspace(file));
  const how = file ? [": save the ", save, " and open it there with Load."] : ["."];
  return [
    el("span", { class: "left-out", role: "note" }, store.data.recorded.leftOut),
    el("span", { class: "engine" }, "Editing needs the gnnviz app", ...how),
  ];
}

/** `holder` is made by board/page.py. Resolves to the board. */
export async function openRecording(holder, parent = holder) {
  try {
    const store = new RecordedStore(...await unpack(holder.dataset.packed));
    const board = new Board(store, parent);
    const present = button("Present", "Large type (P)", () => board.presenter.toggle());
    present.classList.add("present");
    board.root.classList.add("recorded");
    board.toolbar.foot.append(...footnote(store));
    if (!store.data.lesson) board.presenter.leave.after(present);
    return board;
  } catch (error) {
    const why = "This board could not be opened. The file is damaged, or the browser is too old.";
    parent.replaceChildren(el("p", { class: "gnnviz-problem", role: "alert" }, why));
    throw error;
  }
}
