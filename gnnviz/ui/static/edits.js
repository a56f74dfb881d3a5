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
};

function mapColumns(columns, change) {
  return Object.fromEntries(
    Object.entries(columns).map(([name, values]) => [name, change(values)]),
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

export function connect(graph, u, v) {
  if (u === v || graph.edges.some((edge) => edge.includes(u) && edge.includes(v))) return graph;
  return edited(graph, {
    edges: [...graph.edges, [u, v]],
    edge_attributes: mapColumns(graph.edge_attributes, (values) => [...values, null]),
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
