"""Short explanations, shown in place wherever a term or a verdict appears."""

from gnnviz.comparison.methods import EXACT

TERMS = {
    **{test.title: test.about for test in EXACT.values()},
    **{f"{name}-limit": f"{test.title} cannot tell them apart." for name, test in EXACT.items()},
    "class": "A group of nodes that look alike so far. They share a colour and a number.",
    "ideal": "The most that an architecture could tell apart with perfect weights, computed "
    "exactly.",
    "readout": "The step that pools a graph's node vectors into one vector for the whole graph.",
    "gap": "The largest difference between the two vectors, entry by entry.",
    "message-passing": "Each layer gives a node a new vector from its own and its neighbours'.",
    "isomorphism": "A renaming of the nodes that turns one graph into the other.",
    "features": "What each node starts with. Uniform features give every node the same.",
    "seeds": "A seed picks one set of random weights.",
    "embedding": "The vector that a network gives a node or a graph.",
    "multiset": "A collection in which order does not count and repeats do: {a, a, b} is not {a, "
    "b}.",
    "aggregator": "A function, such as sum, mean or max, that turns any number of neighbours' "
    "vectors into one.",
    "degree": "A node's number of neighbours.",
    "one-hot": "A vector of zeros with a single 1, whose place says which label it is.",
    "injective": "Different inputs always give different outputs, so nothing is lost.",
    "MLP": "A multilayer perceptron: linear layers with activations between them.",
    "regular": "Every node has the same degree.",
    "rooted subtree": "A node, its neighbours below it, their neighbours below them, and so on. "
    "Nodes may come up again.",
    "scaler": "A factor that depends on a node's degree, and multiplies an aggregate.",
    "Dirichlet energy": "The squared differences between neighbours' vectors, added up over the "
    "edges. Here it is divided by the vectors' size, so that mere shrinking does not count.",
    "influence": "How far one node's vector moves when another node's input is nudged: the size of "
    "the derivative, or Jacobian.",
    "ceiling": "The best training accuracy possible: graphs that look alike must get one answer.",
    "separated": "It tells the two apart.",
    "isomorphic": "They are the same but for the nodes' names, so nothing should tell them apart.",
    "wl-limit": "WL cannot tell them apart, so no message-passing network can on these features.",
    "weights": "Its ideal tells them apart, but these particular weights do not.",
    "readout-limit": "The layers hold the difference, but pooling the nodes drops it.",
    "too-shallow": "More layers would tell them apart.",
    "architecture-limit": "WL tells them apart, but this architecture cannot, whatever its "
    "weights.",
}
