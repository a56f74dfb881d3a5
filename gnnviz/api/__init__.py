"""The public functions. Only those that run a network load torch.

Wherever a graph is expected, these are accepted: a NetworkX graph, a PyG `Data`, what `load`
returns, or anything that `load` takes. Results draw themselves in a notebook, and their `link()`
opens the same graphs in the app.
"""
