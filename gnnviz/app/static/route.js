// The browser's side of app/route.py.

import { saveAs } from "../../views/shell/static/dom.js";
import { Refusal } from "../../views/shell/static/store.js";

export class Route {
  /** `token` stands in for the cookie, where the browser blocks that. */
  constructor(address, token) {
    [this.address, this.token] = [address, token];
  }

  /** A reply that is a file is saved. */
  async ask(verb, body, signal) {
    const reply = await this.#post(verb, "application/json", JSON.stringify(body), signal);
    const name = reply.headers.get("gnnviz-file");
    if (!name) return reply.json();
    saveAs(decodeURIComponent(name), await reply.blob());
    return {};
  }

  /** Gives the key under which the server keeps it. */
  async upload(file, most) {
    if (file.size > most) {
      throw new Error(`${file.name} is over the limit of ${most.toLocaleString("en")} bytes.`);
    }
    const verb = `upload?${new URLSearchParams({ name: file.name })}`;
    return (await this.#post(verb, "application/octet-stream", file)).json();
  }

  async #post(verb, type, body, signal) {
    const headers = { "content-type": type, "gnnviz-visitor": this.token };
    const reply = await fetch(`${this.address}/${verb}`, { method: "POST", headers, body, signal });
    if (reply.ok) return reply;
    if (reply.headers.get("content-type")?.startsWith("text/plain") && reply.status <= 500) {
      throw new Refusal(await reply.text());
    }
    // A proxy's own page: it has a limit, wants a login, or cannot reach gnnviz.
    const message = `The server answered with error ${reply.status}.`;
    throw reply.status < 500 ? new Refusal(message) : new Error(message);
  }
}
