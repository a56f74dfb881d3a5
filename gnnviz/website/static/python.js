// Starts gnnviz under Pyodide, from the files that website/bundle.py makes.

const ROOT = "/engine";
const [GZIP, XZ] = [0x1f, 0xfd]; // their first bytes

async function bytesOf(stream) {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function fromXZ(pyodide, bytes) {
  const packed = pyodide.toPy(bytes);
  const unpacked = pyodide.pyimport("lzma").decompress(packed);
  const copy = unpacked.toJs();
  for (const proxy of [packed, unpacked]) proxy.destroy();
  return copy;
}

function writePack(pyodide, pack) {
  const [{ FS }, bytes] = [pyodide, pack[0] === XZ ? fromXZ(pyodide, pack) : pack];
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
  const fetchPack = async (name) => {
    const bytes = await bytesOf(await read(manifest.packs[name]));
    if (bytes[0] !== GZIP) return bytes;
    return bytesOf(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  };
  const env = { PYDANTIC_DISABLE_PLUGINS: "1", PYTHONWARNINGS: "ignore" };
  const [pyodide, ...packs] = await Promise.all([
    fetchPack("python").then((library) => load({ env }, library)),
    ...manifest.first.map(fetchPack),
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
    writePack(pyodide, await fetchPack(answer.needs));
    fetched.add(answer.needs);
    pyodide.runPython("import importlib; importlib.invalidate_caches()");
    return call(method, ...values);
  };
  return { pyodide, call };
}
