import assert from "node:assert/strict";
import { partAt, problemOf, Refusal, Store } from "../../gnnviz/views/shell/static/store.js";

const START = { texts: { numbers: ["1, 3", "2, 2"] }, size: 6, tab: "fool" };
const PAGE = { view: "aggregators", place: "page", state: START, looks: ["tab"] };

/** A store that has its first results. The test may replace `server.answer`. */
async function opened(data = PAGE) {
  const server = { asked: [], answer: (_verb, { state }) => ({ of: state }) };
  const store = new Store(async (verb, body, signal) => {
    server.asked.push({ verb, ...body });
    return await server.answer(verb, body, signal);
  }, data);
  store.watch(() => {});
  await store.sent();
  server.asked.length = 0;
  return { store, server, usual: server.answer };
}

Deno.test("a control changes one part of the state, and the earlier state stays whole", async () => {
  const { store } = await opened();
  store.put("texts.numbers.1", "4");
  assert.deepEqual(store.state.texts.numbers, ["1, 3", "4"]);
  assert.deepEqual([partAt(START, "texts.numbers.1"), partAt(START, "no.such")], [
    "2, 2",
    undefined,
  ]);
  store.undo();
  assert.deepEqual(store.state, START);
  await store.sent();
});

Deno.test("the keystrokes of one entry are one step to undo, and the next entry another", async () => {
  const { store } = await opened();
  for (const text of ["7", "7,", "7, 8"]) store.put("texts.numbers.0", text, true);
  store.put("texts.numbers.0", "7, 8");
  store.put("texts.numbers.0", "9", true);
  store.put("size", 5, true);
  const undone = store.past.map(({ state }) => state.texts.numbers[0]);
  assert.deepEqual(undone, ["1, 3", "7, 8", "9"]);
  await store.sent();
});

Deno.test("a value that is no change is no step, and nothing is sent", async () => {
  const { store, server } = await opened();
  store.put("size", 6);
  store.put("tab", "fool");
  store.load(structuredClone(START));
  await store.sent();
  assert.deepEqual([store.past, server.asked], [[], []]);
});

Deno.test("a tab is no step to undo, and undo leaves it open", async () => {
  const { store } = await opened();
  store.put("size", 5);
  store.put("tab", "race");
  store.undo();
  assert.deepEqual([store.state, store.past], [{ ...START, tab: "race" }, []]);
  store.redo();
  assert.deepEqual(store.state, { ...START, size: 5, tab: "race" });
  await store.sent();
});

Deno.test("a hand-over is one step to undo, also on a page that is not on show", () => {
  const store = new Store(() => assert.fail("Nobody is watching."), PAGE);
  store.load({ texts: { numbers: ["5", "6"] }, size: 2 }, "From a lesson.");
  assert.deepEqual([store.state.size, store.account, store.past.length], [2, "From a lesson.", 1]);
  store.undo();
  assert.deepEqual([store.state, store.account], [START, null]);
});

Deno.test("the history keeps the last 200 steps", () => {
  const store = new Store(null, PAGE);
  for (let size = 7; size <= 300; size++) store.put("size", size);
  while (store.past.length) store.undo();
  assert.equal(store.state.size, 100);
});

Deno.test("quick clicks are carried out in turn, each on the result of the last", async () => {
  const { store, server, usual } = await opened();
  server.answer = (verb, body) =>
    verb === "act" ? { state: { ...body.state, size: body.state.size + 1 } } : usual(verb, body);
  for (let click = 0; click < 5; click++) store.act(["more"]);
  assert.equal(store.current, false);
  await store.sent();
  assert.deepEqual([store.results.of.size, store.past.length, store.current], [11, 5, true]);
});

Deno.test("an action gets a choice that the server has yet to confirm", async () => {
  const { store, server, usual } = await opened();
  const slow = Promise.withResolvers();
  server.answer = (verb, body) => verb === "act" ? {} : slow.promise.then(() => usual(verb, body));
  store.put("size", 2);
  await store.act(["save"]);
  const saves = server.asked.filter(({ verb }) => verb === "act");
  assert.deepEqual(saves.map(({ state }) => state.size), [2]);
  slow.resolve();
  await store.sent();
});

Deno.test("an action that fails says why, and the next one works", async () => {
  const { store, server, usual } = await opened();
  for (
    const [error, said] of [
      [new Refusal("Too many."), "Too many."],
      [new TypeError("Failed to fetch"), "The server cannot be reached."],
    ]
  ) {
    server.answer = (verb, body) => verb === "act" ? Promise.reject(error) : usual(verb, body);
    store.act(["add"]);
    await store.sent();
    assert.deepEqual([problemOf(store), store.state], [said, START]);
  }
  server.answer = usual;
  store.act(["add"]);
  await store.sent();
  assert.equal(problemOf(store), null);
});

Deno.test("a refused change is taken back, and the tab that was opened meanwhile stays", async () => {
  const { store, server } = await opened();
  server.answer = () => Promise.reject(new Refusal("At most 8."));
  store.put("size", 99);
  store.put("tab", "race");
  await store.sent();
  assert.deepEqual(store.state, { ...START, tab: "race" });
  assert.deepEqual([problemOf(store), store.past], ["At most 8.", []]);
});

Deno.test("a restored state that is refused gives way to the page's first", async () => {
  const answer = (_, { state }) => state.old ? Promise.reject(new Refusal("No.")) : { of: state };
  const store = new Store(answer, PAGE);
  store.state = { old: true };
  store.watch(() => {});
  await store.sent();
  assert.deepEqual([store.results.of, store.current], [START, true]);
});

Deno.test("unfinished results are asked for again, and an outcome is given once", async () => {
  const { store, server } = await opened();
  const [worker, outcome] = [Promise.withResolvers(), { state: { ...START, size: 1 } }];
  const replies = [{ pending: 0.4 }, { pending: null, outcome }];
  server.answer = (verb) => verb === "wait" ? worker.promise : replies.shift() ?? {};
  store.refresh();
  await store.sent();
  assert.deepEqual(server.asked.map(({ verb }) => verb), ["results", "wait"]);
  await new Promise((resolve) => {
    server.answer = ((answer) => (verb) => (resolve(), answer(verb)))(server.answer);
    worker.resolve();
  });
  await store.sent();
  assert.deepEqual([store.takeOutcome(), store.takeOutcome()], [outcome, null]);
  assert.equal(store.state.size, 1);
  await store.sent();
});

Deno.test("a lesson's figure takes a state again only when that is offered anew", async () => {
  const figure = { ...PAGE, place: "lesson", offer: 0, hidden: true };
  const { store, server } = await opened(figure);
  store.put("size", 2);
  store.receive({ ...figure, hidden: false });
  await store.sent();
  assert.deepEqual([store.state.size, server.asked.at(-1).hidden], [2, false]);
  store.receive({ ...figure, offer: 1, state: { ...START, size: 3 } });
  assert.equal(store.state.size, 3);
  store.undo();
  assert.equal(store.state.size, 2);
  await store.sent();
});

Deno.test("an offer that the lesson repeats at each redraw is taken once", async () => {
  const figure = () => ({ ...PAGE, place: "lesson", offer: [false, 0] }); // as it is parsed anew
  const { store } = await opened(figure());
  store.put("size", 2);
  store.receive(figure());
  assert.equal(store.state.size, 2);
  await store.sent();
});
