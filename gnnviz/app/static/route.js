// The browser's side of ui/explore/route.py.

import { Refusal } from "./store.js";

export function askRoute(address) {
  return async (verb, body, signal) => {
    const reply = await fetch(`${address}/${verb}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
    if (reply.ok) return reply.json();
    if (reply.headers.get("content-type")?.startsWith("text/plain") && reply.status <= 500) {
      throw new Refusal(await reply.text());
    }
    // A proxy's own page: it has a limit, wants a login, or cannot reach gnnviz.
    const message = `The server answered with error ${reply.status}.`;
    throw reply.status < 500 ? new Refusal(message) : new Error(message);
  };
}
