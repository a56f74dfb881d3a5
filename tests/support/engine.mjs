// Puts requests to the site's engine, in real WebAssembly: node engine.mjs FOLDER
//
// FOLDER holds the bundle and manifest.json, and requests.json: a list of [method, ...values].
// The method "python" runs its value. The answers are written to answers.json.

import { openAsBlob, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

process.on("uncaughtException", (error) => {
  console.error(error.stack ?? error); // Node.js would quote the whole of Pyodide's one line
  process.exit(1);
});

const at = (...names) => join(process.argv[2], ...names);
const engine = (name) => at("gnnviz-engine", name);
writeFileSync(at("package.json"), '{"type": "module"}');
const { loadPyodide } = await import(pathToFileURL(engine("pyodide.mjs")));
const { startPython } = await import(pathToFileURL(engine("python.js")));
const { pyodide, call } = await startPython(JSON.parse(readFileSync(at("manifest.json"))), {
  load: (options, library) => {
    writeFileSync(at("library.zip"), library);
    return loadPyodide({ ...options, indexURL: engine(""), stdLibURL: at("library.zip") });
  },
  read: async (file) => (await openAsBlob(engine(file))).stream(),
  tell: () => {},
});
const answers = [];
for (const [method, ...values] of JSON.parse(readFileSync(at("requests.json")))) {
  answers.push(
    method === "python" ? JSON.parse(pyodide.runPython(values[0])) : await call(method, ...values),
  );
}
writeFileSync(at("answers.json"), JSON.stringify(answers));
