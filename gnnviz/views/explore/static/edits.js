// Edits to a graph document (see graphs/document.py). Each returns a new one, so undo is a stack.

export const NO_GRAPH = {
  title: "",
  names: [],
  edges: [],
  positions: [],
  node_attributes: {},
  edge_attributes: {},
  features: null,
  edge_labels: null,
  notes: [],
  directed: false,
  direction: "in",
  simple: false,
};
const WEIGHTS = ["weight", "edge_weight"];

function mapColumns(columns, change) {
  return Object.fromEntries(
    Object.entries(columns).map(([name, values]) => [name, change(values, name)]),
  );
}

export function columnOf(graph, owner, name) {
  const columns = graph[`${owner}_attributes`];
  return name !== null && Object.hasOwn(columns, name) ? columns[name] : null;
}

/** A changed graph is no longer what its title names. */
function edited(graph, changes) {
  const kept = graph.title === "Drawn" || graph.title.startsWith("Edited: ");
  const title = kept ? graph.title : graph.names.length ? `Edited: ${graph.title}` : "Drawn";
  return { ...graph, ...changes, title };
}

export function addNode(graph, position) {
  const taken = new Set(graph.names);
  let name = graph.names.length;
  while (taken.has(String(name))) name += 1;
  return edited(graph, {
    names: [...graph.names, String(name)],
    positions: [...graph.positions, position],
    node_attributes: mapColumns(graph.node_attributes, (values) => [...values, null]),
  });
}

export function moveNode(graph, node, position) {
  return { ...graph, positions: graph.positions.with(node, position) };
}

/** One more edge from u to v, even if that makes a loop or a parallel edge, which are then in use. */
export function connect(graph, u, v) {
  const repeats = u === v || graph.edges.some((edge) => edge.includes(u) && edge.includes(v));
  const usual = (name) => (WEIGHTS.includes(name) ? 1 : null);
  return edited(graph, {
    edges: [...graph.edges, [u, v]],
    edge_attributes: mapColumns(graph.edge_attributes, (values, name) => [...values, usual(name)]),
    simple: graph.simple && !repeats,
  });
}

/** Each edge becomes an arc, in the direction in which it was drawn, or each arc an edge. */
export function toggleArrows(graph) {
  return edited(graph, { directed: !graph.directed, direction: "in" });
}

export function reverse(graph, edge) {
  return edited(graph, { edges: graph.edges.with(edge, graph.edges[edge].toReversed()) });
}

/** Give an edge a weight, and put the weights to use. The other edges weigh 1 until they are set. */
export function weigh(graph, edge, weight) {
  const name = WEIGHTS.find((known) => columnOf(graph, "edge", known)) ?? WEIGHTS[0];
  const weights = columnOf(graph, "edge", name) ?? graph.edges.map(() => 1);
  const columns = { ...graph.edge_attributes, [name]: weights };
  return paint({ ...graph, edge_attributes: columns }, "edge", edge, name, weight);
}

/** The messages that reach a node: each as its edge, and whether it runs from that edge's start. */
export function inbox(graph, node) {
  const oneWay = graph.directed && graph.direction === "in";
  const apart = graph.directed && graph.direction === "both";
  const messages = graph.edges.flatMap(([u, v], edge) => [
    ...(v === node ? [{ edge, forward: true, sender: u }] : []),
    ...(u === node && !oneWay && (u !== v || apart) ? [{ edge, forward: false, sender: v }] : []),
  ]);
  if (!graph.simple && !(graph.directed && graph.direction === "none")) return messages;
  // Arcs both ways are one edge if direction is ignored, and parallel edges one if it is simple.
  const [copies, heard] = [new Map(), new Set()];
  return messages.filter(({ forward, sender }) => {
    const way = `${sender} ${forward}`;
    const copy = graph.simple ? 0 : copies.set(way, (copies.get(way) ?? 0) + 1).get(way);
    const key = `${apart ? way : sender} ${copy}`;
    return !(graph.simple && sender === node) && !heard.has(key) && heard.add(key);
  });
}

/** Keep these nodes in this order, and the edges between them. */
function reorder(graph, order) {
  const place = new Map(order.map((node, i) => [node, i]));
  const kept = graph.edges.map((edge) => edge.every((node) => place.has(node)));
  const pick = (values) => order.map((node) => values[node]);
  const filter = (values) => values.filter((_, i) => kept[i]);
  return {
    names: pick(graph.names),
    positions: pick(graph.positions),
    node_attributes: mapColumns(graph.node_attributes, pick),
    edges: filter(graph.edges).map((edge) => edge.map((node) => place.get(node))),
    edge_attributes: mapColumns(graph.edge_attributes, filter),
  };
}

export function removeNode(graph, node) {
  if (graph.names.length === 1) return NO_GRAPH;
  return edited(graph, reorder(graph, [...graph.names.keys()].toSpliced(node, 1)));
}

export function removeEdge(graph, edge) {
  return edited(graph, {
    edges: graph.edges.toSpliced(edge, 1),
    edge_attributes: mapColumns(graph.edge_attributes, (values) => values.toSpliced(edge, 1)),
  });
}

/** Label a node or an edge, and make that attribute the graph's own choice of labels. */
export function paint(graph, owner, index, attribute, value) {
  const count = (owner === "node" ? graph.names : graph.edges).length;
  const values = columnOf(graph, owner, attribute) ?? Array(count).fill(null);
  const columns = { ...graph[`${owner}_attributes`], [attribute]: values.with(index, value) };
  return edited(graph, {
    [`${owner}_attributes`]: columns,
    [owner === "node" ? "features" : "edge_labels"]: attribute,
  });
}

/** The same drawing, with its nodes in another order. Each keeps its name. */
export function shuffle(graph) {
  const order = [...graph.names.keys()];
  for (let i = order.length - 1; i > 0; i -= 1) {
    const j = Math.floor(Math.random() * i); // never i itself, so the order always changes
    [order[i], order[j]] = [order[j], order[i]];
  }
  return { ...graph, ...reorder(graph, order) };
}
