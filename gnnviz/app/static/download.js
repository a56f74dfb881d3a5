// Collects the files that were asked for. Its notes are put on the page itself, since the component
// may be gone before a file is ready.

import { button, el } from "./dom.js";

const SAVING_MS = 60_000;
const collected = new Set();

function addNote(note) {
  // An open dialog makes everything else inert, but for what is marked as lying above it.
  const above = { class: "gnnviz-notes", "data-react-aria-top-layer": "true" };
  const notes = document.querySelector(".gnnviz-notes") ?? el("div", above);
  const { color, backgroundColor } = getComputedStyle(document.querySelector(".stApp"));
  Object.assign(note.style, { color, backgroundColor });
  if (!notes.isConnected) document.body.append(notes);
  return notes.appendChild(note);
}

async function collect(address, name) {
  const waiting = addNote(el("div", { role: "status" }, `Making ${name}…`));
  const fail = (cause) => {
    const text = `${name} could not be made. ${cause}`;
    const close = button("Close", "Close this note", () => note.remove());
    const note = addNote(el("div", { role: "alert" }, text, close));
  };
  try {
    const answer = await fetch(address, { method: "POST" });
    if (answer.ok) {
      const href = URL.createObjectURL(await answer.blob());
      el("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
    } else if (answer.headers.get("content-type")?.startsWith("text/plain")) {
      fail(await answer.text());
    } else fail(`The server answered with error ${answer.status}.`); // a proxy's page
  } catch {
    fail("The connection to the server was lost.");
  } finally {
    waiting.remove();
  }
}

export default function ({ data }) {
  for (const [address, name] of Object.entries(data)) {
    if (!collected.has(address)) collect(address, name);
    collected.add(address);
  }
}
