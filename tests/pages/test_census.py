"""The Census page: its counts, the pairs behind them, and several censuses as one table."""

import gnnviz
from gnnviz.views.census.state import CensusState
from tests.support.tab import Tab, address_of


def opened(pool=None, **fields):
    return Tab(address_of("census", CensusState(**fields)), pool=pool)


def test_a_confused_pair_opens_in_explore_where_a_remedy_parts_it():
    tab, direct = opened(collection="regular", methods=("gin", "2-fwl")), gnnviz.census("regular")
    assert f"1 to 12 of {direct.unseparated:,} pairs" in tab.text
    assert f"WL confuses {direct.unseparated:,} of {direct.pairs:,} pairs. 2-FWL: 0;" in tab.answer
    tab.press("Next")
    assert f"13 to 24 of {direct.unseparated:,} pairs" in tab.text
    tab.press("Previous")
    tab.click(tab.all(".card button")[0])
    assert (tab.verdicts[0], tab.verdicts[-1]) == ("wl-limit", "separated")
    assert gnnviz.wl(*tab.workspace.graphs).isomorphic is False
    tab.take_offer("Cycle counts")
    assert (tab.verdicts[0], tab.workspace.features) == ("separated", "cycles")


def test_a_census_is_cancelled_and_run_again(workers, busy):
    with busy():
        tab = opened(workers, collection="strongly-regular", methods=(), seed=1234)
        assert tab.answer == "Working it out…"
        tab.press("Cancel")
        assert "It was cancelled." in tab.text
    tab.press("Run again")
    tab.until("WL confuses")


def test_a_counterexample():
    tab = opened(collection="strongly-regular", methods=(), tab="search")
    tab.press("Open in Explore: The smallest pair without labels: 3 nodes")
    assert tab.verdicts == ["separated", "separated", "architecture-limit"]


def test_two_censuses_make_one_table_whose_cells_open():
    tab = opened(collection="csl", methods=("2-fwl",), tab="table")
    for title in ("Circular skip links", "Strongly regular pairs"):
        tab.choose("Collection", title)
        assert title in tab.texts(".grid")[0]
        tab.press("Keep this census")
        assert not tab.can_press("Keep this census")
    tab.press("Forget the kept ones")
    assert "Circular skip links" not in tab.texts(".grid")[0]
    tab.press("Bring them back")
    assert "| 2-FWL | 0 | 0 |" in tab.download("Markdown").decode()
    tab.click(tab.all(".grid .count")[0])
    tab.click(tab.all(".card button")[0])
    assert list(map(len, tab.workspace.graphs)) == [41, 41]


def test_two_pastes_of_equal_sizes_are_two_columns():
    tab = opened(collection="data-set", methods=(), tab="table")
    for other in ("C1CC1.C1CC1", "C1CC1CCC"):
        tab.press("Load a data set")
        tab.paste(f"C1CCCCC1\n{other}")
        tab.press("Use this data set")
        tab.press("Keep this census")
        assert not tab.can_press("Keep this census")
    assert "| WL | 1 | 0 |" in tab.download("Markdown").decode()


def test_a_census_names_its_duplicates():
    tab = opened(collection="data-set", methods=())
    tab.press("Load a data set")
    tab.give_file("few.csv", "name,smiles,y\n<b>a</b>,CCO,1\nb,OCC,2\nc,CC=O,3\n")
    assert "3 molecules" in tab.text
    tab.press("Use this data set")
    tab.until("1 pair is an isomorphic duplicate.* The targets differ in 1 of them")
    assert "<b>a</b>, line 2" in tab.texts(".named")[0]
    tab.choose("Features", "Features: label")
    assert "2 other pairs only look alike" in tab.text
