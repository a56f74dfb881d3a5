"""Every size limit, in one place. docs/formats.md lists them for users."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from gnnviz.errors import InputError

FILE_BYTES = 100_000_000  # of a file, and of what a zip unpacks to
NODES = 100_000  # in one graph
EDGES = 1_000_000
GRAPHS = 200_000  # in one file or data set
COLLECTION_NODES = 5_000_000  # in all its graphs
LINES = 10_000_000  # in a file, or tags in XML
SHEET_CELLS = 2_000_000  # in one sheet of a workbook, which is slow to read
MEMBERS = 10_000  # of an archive
SMILES = 2_000  # characters; finding rings and laying them out takes more than linear time
ATOMS = 3_000  # in one MOL block
RINGS = 500  # in one molecule: its bonds, minus its atoms, plus its fragments
NESTING = 64  # levels of brackets or elements in a file
PAGE_NODES = 500  # Explore draws graphs up to this size, and summarises larger ones
PAGE_EDGES = 5_000
FIGURE = 500_000  # nodes and edges, over all the panels of an exported figure
TIKZ_MARKS = 40_000  # pdflatex holds a whole picture in its fixed memory
TIKZ_HEIGHT = 16_000  # pixels; no coordinate in TeX can pass 16,383
TABLE_BYTES = 400_000_000  # of an exported CSV file
LINK_CHARACTERS = 60_000  # proxies and chat programs allow less still
REQUEST_BYTES = 20_000_000  # a workspace that the board sends; large graphs stay on the server
LINK_BYTES = 4_000_000  # what a link may unpack to
HELD_BYTES = 2_000_000_000  # of all visitors' graphs and data sets, in the server's memory

ROUNDS = 5_000  # of refinement
ROUND_CELLS = 100_000_000  # rounds times nodes, since every round is kept
FEATURES = 10_000  # columns of a table, or entries of a vector
LABELS = 1_000  # different ones in a model's input, which has a column for each
CELLS = 50_000_000  # of a table, or numbers in the features of one graph
FEATURE_STEPS = 50_000_000  # arithmetic steps for a structural feature of one graph
FWL_NODES = 256  # in one graph, for 2-FWL

LAYERS = 32
WIDTH = 256
MOMENT = 8  # the highest order
AGGREGATORS = 24  # in one model
SCALERS = 6
MODELS = 8  # side by side
SEED = 2**31 - 1

CENSUSES = 20  # kept for one table in the app
RACERS = 8  # models that train together
EPOCHS = 2_000
BATCH = 4_096
REPEATS = 20  # seeds or folds

HAND_NODES = 12  # on the By hand page, and on an exercise sheet
HAND_COLUMNS = 64  # of a typed matrix
HAND_STEPS = 200
HAND_WORK = 50_000  # nodes and edges, times columns, times steps
VIEWS = 100  # in a lecturer's sequence
LESSON_BYTES = 200_000  # of a lesson's file

MULTISET = 1_000  # elements of one typed neighbourhood
MULTISET_WIDTH = 32  # its different labels, or the length of its vectors
EXPONENT = 300  # typed numbers lie between 10 to the minus this and 10 to this, or are 0
DIGITS = 60  # characters of one typed number

FORMULA_CHARACTERS = 200  # of an aggregator or a scaler
FORMULA_PARTS = 60  # its numbers, variables, operators and functions
FORMULA_NAME = 30  # characters
FORMULA_WORK = 1_000_000  # steps of exact arithmetic, for one aggregator on typed numbers
SOFTMAX_T = 1_000
POWERMEAN_P = 32

ISOMORPHISM_SECONDS = 5.0
JOB_SECONDS = 600  # for one piece of a visitor's background work
FROZEN_SECONDS = 30  # for which a busy worker may neither compute nor report


def check(count: int, limit: int, what: str, subject: str = "The graph") -> None:
    """Refuse a count that is past its limit."""
    if count > limit:
        raise InputError(f"{subject} has {count:,} {what}; the limit is {limit:,}.")


def in_words(fault: Mapping[str, Any]) -> str:
    """The reason for one of pydantic's errors, with a limit on length worded as `check` does."""
    if fault["type"] in ("too_long", "string_too_long"):
        unit = "characters" if fault["type"] == "string_too_long" else "entries"
        return f"it has {len(fault['input']):,} {unit}; the limit is {fault['ctx']['max_length']:,}"
    return str(fault["msg"]).removeprefix("Value error, ").rstrip(".")


def check_whole(value: object, low: int, high: int, what: str) -> None:
    """Refuse a setting that is not a whole number from low to high."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")


def check_network(layers: object, seed: object) -> None:
    """Refuse a depth or a seed, which can be done before torch is loaded. None is any depth."""
    check_whole(0 if layers is None else layers, 0, LAYERS, "The number of layers")
    check_whole(seed, 0, SEED, "The seed")
