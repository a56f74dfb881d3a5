"""What gnnviz, and NetworkX's layout, call in SciPy. It suits graphs small enough to draw."""

from . import linalg as linalg
from . import optimize as optimize
from . import sparse as sparse
