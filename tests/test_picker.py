"""Picking graphs from a data set by their numbers."""

import pytest
from streamlit.testing.v1 import AppTest


def dialog():
    import streamlit as st
    from gnnviz.app.load.datasets import pick_graph

    import gnnviz
    from gnnviz.graphs.graph import Collection

    collection = Collection.of("Paths", *map(gnnviz.load, ["p2", "p3", "p4"]))
    try:
        picked = pick_graph(collection, "Graph A", 0), pick_graph(collection, "Graph B", 1)
        st.success(str([graph and len(graph) for graph in picked]))
    except gnnviz.InputError as error:
        st.error(str(error))


@pytest.mark.parametrize("wrong", [3, 500, -1])
@pytest.mark.parametrize("field", [0, 1])
def test_a_number_out_of_range_loads_nothing_and_can_be_corrected(field, wrong):
    app = AppTest.from_function(dialog, default_timeout=60).run()
    assert app.success[0].value == "[2, 3]"
    # The browser never sends a number outside a field's bounds.
    assert (app.number_input[field].min, app.number_input[field].max) == (None, None)
    app.number_input[field].set_value(wrong).run()
    message = f"Graph {'AB'[field]}: there is no graph {wrong}. Choose a number from 0 to 2."
    assert ([error.value for error in app.error], len(app.success)) == ([message], 0)
    assert len(app.number_input) == 2
    app.number_input[field].set_value(2).run()
    app.number_input[1 - field].set_value(None).run()
    assert app.success[0].value == ("[4, None]", "[None, 4]")[field]
