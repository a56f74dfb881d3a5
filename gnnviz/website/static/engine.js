// The page's side of worker.js. It answers what app/static/route.js asks of the app's server.

import { saveAs } from "../../views/shell/static/dom.js";
import { Refusal } from "../../views/shell/static/store.js";
import { EngineNotice } from "./notice.js";

const KEPT_UPLOADS = 8; // as many as the engine keeps

/** The engine could not start, or has stopped. */
export class EngineFailure extends Refusal {}

export class Engine {
  state = "idle"; // or "loading", "ready" or "failed"
  hasRun = false;
  #worker = null;
  #why = "";
  #pending = new Map(); // { resolve, reject }, by each request's number
  #requests = 0;
  #uploads = []; // which a new worker is given again
  #notice = new EngineNotice(() => this.cancel(), () => this.#retry());

  /** `onReady()` is called when it can first answer. */
  constructor(manifest, onReady) {
    [this.manifest, this.onReady] = [manifest, onReady];
    this.#enter("idle");
  }

  #enter(state) {
    document.documentElement.dataset.engine = this.state = state;
    this.#notice.show(state, this.#pending.size > 0, this.#why);
  }

  start() {
    if (this.state !== "idle") return;
    this.#enter("loading");
    if (location.protocol === "file:" || globalThis.origin === "null") {
      return this.#fail("It runs only from a web server, and in no sandboxed frame.");
    }
    try {
      this.#worker = new Worker(this.manifest.worker, { type: "module" });
    } catch {
      return this.#fail("The browser refused to run it.");
    }
    this.#worker.onmessage = ({ data }) => this.#heard(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#fail("Its script could not be run.");
    };
    this.#worker.postMessage({ manifest: this.manifest });
    for (const values of this.#uploads) this.#worker.postMessage({ method: "upload", values });
  }

  #heard({ id, answer, ready, failed, progress }) {
    if (failed) return this.#fail(failed);
    if (progress) return this.#notice.progress(...progress);
    this.#pending.get(id)?.resolve(answer);
    this.#pending.delete(id);
    this.hasRun = true;
    this.#enter("ready");
    if (ready) this.onReady();
  }

  #stop(state, error) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
    this.#enter(state);
  }

  #fail(why) {
    this.#why = `Editing is off, since the engine could not run. ${why}`;
    this.#stop("failed", new EngineFailure(this.#why));
  }

  #retry() {
    this.#enter("idle");
    this.start();
  }

  /** Python cannot be interrupted, so its thread is ended. The next request starts another. */
  cancel() {
    this.#stop("idle", new Refusal("It was cancelled."));
  }

  async #call(method, ...values) {
    this.start();
    if (this.state === "failed") throw new EngineFailure(this.#why);
    const id = ++this.#requests;
    const answered = new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
    this.#worker.postMessage({ id, method, values });
    this.#enter(this.state);
    const { reply, refusal, file } = await answered;
    if (refusal) throw new Refusal(refusal);
    if (!file) return reply;
    saveAs(file[0], new Blob([Uint8Array.from(atob(file[1]), (letter) => letter.charCodeAt(0))]));
    return {};
  }

  /** A reply that is a file is saved. */
  ask(verb, body) {
    return this.#call("answer", verb, JSON.stringify(body));
  }

  /** Gives the key under which the engine keeps it. */
  async upload(file, most) {
    if (file.size > most) {
      throw new Error(`${file.name} is over the limit of ${most.toLocaleString("en")} bytes.`);
    }
    const values = [file.name, new Uint8Array(await file.arrayBuffer())];
    const key = await this.#call("upload", ...values);
    this.#uploads = [...this.#uploads.slice(1 - KEPT_UPLOADS), values];
    return key;
  }
}
