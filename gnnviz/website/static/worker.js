// The engine's own thread, so that its work never holds up the page. engine.js talks to it.
//
// It is sent { manifest } once, and then { id, method, values } for each request. It sends
// { ready }, { failed }, { progress: [share, doing] } and { id, answer }.

import { startPython } from "./python.js";

const fetchPlainly = globalThis.fetch;
let python;
let queue = Promise.resolve();

function fail(error) {
  postMessage({ failed: String(error?.message ?? error).trim().split("\n").at(-1).slice(0, 200) });
}

/** Pyodide fetches some files itself. It reports no progress, and waits for ever if one is lost. */
function watchDownloads({ sizes, packs, first }) {
  const arrived = {};
  const sum = (files, bytes) => files.reduce((total, file) => total + (bytes[file] ?? 0), 0);
  const starting = ["pyodide.asm.wasm", packs.python, ...first.map((name) => packs[name])];
  const count = async (file, stream) => {
    const [reader, together] = [stream.getReader(), starting.includes(file) ? starting : [file]];
    for (let part; !(part = await reader.read()).done;) {
      arrived[file] = (arrived[file] ?? 0) + part.value.length;
      const share = sum(together, arrived) / sum(together, sizes);
      postMessage({ progress: share < 1 ? [share, "Downloading"] : [null, ""] });
    }
  };
  globalThis.fetch = async (address, options) => {
    const file = String(address).replace(/.*\//, "");
    const response = await fetchPlainly(address, options).catch(() => null);
    if (!response?.ok) {
      fail(`The file ${file} could not be fetched.`);
      return new Promise(() => {}); // the page ends this thread
    }
    if (starting.includes(file) || file.endsWith(".pack")) {
      count(file, response.clone().body).catch(() => {}); // whoever reads the file fails too
    }
    return response;
  };
  const warn = console.warn;
  console.warn = (...said) => {
    if (/wasm instantiation failed/.test(said[0])) fail("The browser did not run its WebAssembly.");
    warn(...said);
  };
}

async function start(manifest) {
  watchDownloads(manifest);
  const { loadPyodide } = await import("./pyodide.mjs");
  python = await startPython(manifest, {
    load: (options, library) => {
      const stdLibURL = URL.createObjectURL(new Blob([library]));
      return loadPyodide({ ...options, stdLibURL, indexURL: new URL(".", import.meta.url).href });
    },
    read: async (file) => (await fetch(new URL(file, import.meta.url))).body,
    tell: (share, doing) => postMessage({ progress: [share, doing] }),
  });
  postMessage({ ready: true });
}

async function answer({ id, method, values }) {
  try {
    const converted = values.map((value) => python.pyodide.toPy(value));
    postMessage({ id, answer: await python.call(method, ...converted) });
  } catch (error) {
    fail(error);
  }
}

onmessage = ({ data }) => {
  queue = queue.then(() => (data.manifest ? start(data.manifest).catch(fail) : answer(data)));
};
