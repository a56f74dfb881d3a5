// Starts gnnviz under Pyodide, from the files that website/bundle.py makes.

const ROOT = "/engine";

async function bytesOf(stream) {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function writePack({ FS }, bytes) {
  let start = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const folders = new Set();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    const folder = `${ROOT}/${path}`.replace(/\/[^/]*$/, "");
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(`${ROOT}/${path}`, bytes.subarray(start, start += size), { canOwn: true });
  }
}

/**
 * `load(options, library)` is Pyodide's loader, given the bytes of Python's standard library.
 * `read(file)` gives a stream of that file's bytes, and `tell(share, doing)` hears of long work.
 * Gives the `pyodide`, and `call(method, ...values)` for the methods of engine/answers.py's Engine.
 */
export async function startPython(manifest, { load, read, tell }) {
  const inflated = async (name) =>
    bytesOf((await read(manifest.packs[name])).pipeThrough(new DecompressionStream("gzip")));
  const env = { PYDANTIC_DISABLE_PLUGINS: "1", PYTHONWARNINGS: "ignore" };
  const [pyodide, ...packs] = await Promise.all([
    inflated("python").then((library) => load({ env }, library)),
    ...manifest.first.map(inflated),
  ]);
  for (const pack of packs) writePack(pyodide, pack);
  const start = pyodide.runPython(`
def start(packs, tell):
    import gc, pathlib, sys
    gc.disable()  # imports make many objects and little garbage
    sys.path.insert(0, "${ROOT}")
    from gnnviz.website.engine import imports
    imports.install(packs)
    from gnnviz.website.engine.answers import Engine
    gc.freeze()
    gc.enable()
    return Engine(pathlib.Path("${ROOT}/lessons.json").read_text("utf-8"), tell)
start`);
  const engine = start(pyodide.toPy(manifest.onDemand), tell);
  const fetched = new Set();
  const call = async (method, ...values) => {
    const answer = JSON.parse(engine[method](...values));
    if (!answer.needs) return answer;
    if (fetched.has(answer.needs)) throw new Error(`The pack ${answer.needs} is incomplete.`);
    const packed = pyodide.toPy(await bytesOf(await read(manifest.packs[answer.needs])));
    const unpacked = pyodide.pyimport("lzma").decompress(packed);
    writePack(pyodide, unpacked.toJs());
    for (const proxy of [packed, unpacked]) proxy.destroy();
    fetched.add(answer.needs);
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
    return call(method, ...values);
  };
  return { pyodide, call };
}
