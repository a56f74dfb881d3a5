// Keeps a page's link in the address bar. It draws nothing.

import { writeQuery } from "./address.js";

const sessions = new WeakMap();

export default function ({ data, parentElement }) {
  // After a restart the server starts from the link that the tab opened with, not today's.
  if ((sessions.get(parentElement) ?? data.session) !== data.session) return location.reload();
  sessions.set(parentElement, data.session);
  writeQuery(data.query);
}
