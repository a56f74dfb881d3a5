// Run by Node.js, in a folder that holds Pyodide: node compile.mjs FOLDER
// Writes a .pyc file beside each .py file in FOLDER.

import process from "node:process";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const pyodide = await loadPyodide({ indexURL: process.cwd(), env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/engine", process.argv[2]);
pyodide.runPython(`
import pathlib, py_compile, warnings
warnings.simplefilter("ignore")
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH  # which holds no time, so it is repeatable
for path in map(str, sorted(pathlib.Path("/engine").rglob("*.py"))):
    py_compile.compile(path, path + "c", doraise=True, optimize=2, invalidation_mode=mode)
`);
