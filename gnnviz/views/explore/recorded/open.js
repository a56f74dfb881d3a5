// Puts a recorded board on a page, and says under it what only the app can do.

import { Board } from "../static/board.js";
import { button, el, saveAs } from "../../shell/static/dom.js";
import { unpack } from "../../shell/static/recording.js";
import { RecordedStore } from "./recorded.js";

function footnote(store) {
  const { file } = store;
  const download = () => saveAs("workspace.gnnviz.json", new Blob([file]));
  const save = button("Workspace file", "For Load in the app", download);
  const how = file ? [": save the ", save, " and open it there with Load."] : ["."];
  return [
    el("span", { class: "left-out", role: "note" }, store.data.recorded.leftOut),
    el("span", { class: "engine" }, "Editing needs the gnnviz app", ...how),
  ];
}

function showRecording(store, parent) {
  const board = new Board(store, parent);
  const present = button("Present", "Large type (P)", () => board.presenter.toggle());
  present.classList.add("present");
  board.root.classList.add("recorded");
  board.toolbar.foot.append(...footnote(store));
  if (!store.data.lesson && !board.presenter.staged) board.presenter.leave.after(present);
  return board;
}

/** `holder` is made by page.py. Resolves to the board. */
export async function openRecording(holder, parent = holder) {
  try {
    return showRecording(new RecordedStore(...await unpack(holder.dataset.packed)), parent);
  } catch (error) {
    const why = "This board could not be opened. The file is damaged, or the browser is too old.";
    parent.replaceChildren(el("p", { class: "gnnviz-problem", role: "alert" }, why));
    throw error;
  }
}
