"""Reading text as a graph, and comparing graphs by their nodes' names."""

from gnnviz.formats import read_bytes


def encoded(content):
    return content.encode() if isinstance(content, str) else content


def read_all(content, **options):
    return read_bytes(encoded(content), "test", **options)


def read(content, **options):
    return read_all(content, **options).pick(0)


def edges(graph):
    return {frozenset(graph.names[v] for v in edge) for edge in graph.edges.tolist()}


def named(graph):
    """The same for a NetworkX graph."""
    return {frozenset(map(str, edge)) for edge in graph.edges}


def pairs(text):
    """The same for text such as "a-b b-c"."""
    return {frozenset(pair.split("-")) for pair in text.split()}


def notes(collection):
    """All that is said of a file and of its first graph."""
    return " ".join([*collection.notes, *collection.pick(0).notes])


def short(value):
    """A test's id."""
    return str(value)[:30]
