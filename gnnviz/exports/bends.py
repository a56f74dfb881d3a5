"""Bend the edges that would pass behind other nodes, where they could not be seen.

A bent edge is a parabola, given by its bulge: the step from the straight edge's middle to its own.
"""

import numpy as np

from gnnviz.graphs.graph import Floats, Ints

_SHARES = np.array([0.02, 0.04, 0.07, 0.1, 0.14, 0.18, 0.23, 0.29, 0.36, 0.45])  # of the length
_TRIED = np.column_stack([_SHARES, -_SHARES]).ravel()  # the gentlest first
_CLEAR = 1.4  # radii between a bent edge and a node's centre, which clears a square too
_IN_LINE = 0.1  # radii from a node's centre, within which an edge lies along that node's edges


def bulges(points: Floats, edges: Ints, radius: float, width: float) -> Floats:
    """One for each edge, and 0 for a straight one. No bulge leaves the panel's `width`."""
    found = np.zeros((len(edges), 2))
    for edge, (u, v) in enumerate(edges.tolist()):
        along = points[v] - points[u]
        if (length := float(np.hypot(*along))) <= 2 * radius:
            continue
        across, offsets = np.array([along[1], -along[0]]), points - points[u]
        places = offsets @ along / length**2
        between = (places > 0) & (places < 1)
        between[[u, v]] = False
        places, sides = places[between], offsets[between] @ across / length
        nearest = np.abs(sides).min(initial=np.inf)
        if nearest >= radius:
            continue
        middles = (points[u, 0] + points[v, 0]) / 2 + _TRIED * across[0]
        shares = _TRIED[(middles > 0) & (middles < width), None]
        heights, slopes = 4 * shares * length * places * (1 - places), 4 * shares * (1 - 2 * places)
        gaps = (np.abs(sides - heights) / np.hypot(1, slopes)).min(axis=1)
        if (clear := gaps >= _CLEAR * radius).any():
            found[edge] = shares[clear.argmax()] * across
        elif len(gaps) and (gaps.max() >= radius or nearest < _IN_LINE * radius):
            found[edge] = shares[gaps.argmax()] * across
    return found


def traced(curves: Floats, steps: int = 24) -> Floats:
    """Points along each of these quadratic Bézier curves, which are rows of three points."""
    t = np.linspace(0, 1, steps + 1)[:, None]
    points: Floats = np.hstack([(1 - t) ** 2, 2 * t * (1 - t), t**2]) @ curves.reshape(-1, 3, 2)
    return points
