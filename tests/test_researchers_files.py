"""Slips of a chemist's table and a researcher's model, which once gave wrong answers in silence."""

import json

import networkx as nx
import pytest
import torch
from safetensors.torch import save_file
from torch import nn
from torch_geometric import nn as pyg

import gnnviz
from gnnviz import InputError
from gnnviz.cli import main
from gnnviz.studies.training.task import kind_of
from tests.support.reading import notes, read_all


def table(heading, *cells):
    rows = (f"{'C' * n},{cell}\n" for n, cell in enumerate(cells, 1))
    return f"smiles,{heading}\n{''.join(rows)}"


def test_a_word_among_many_whole_numbers_is_a_missing_value():
    found = read_all(table("mp", *range(100, 130), "dec."))
    assert (kind_of(found), found.targets[-1]) == ("numbers", None)
    assert "'dec.'" in notes(found)
    assert read_all(table("chromosome", *range(1, 23), "X")).targets[-1] == "X"


@pytest.mark.parametrize("cells", [("1.0 uM", "2.3 nM", "3.6 nM"), ("1.0 ± 0.2", "2.3 ± 0.1")])
def test_measurements_with_text_are_no_classes(cells):
    with pytest.raises(InputError, match="plain numbers"):
        kind_of(read_all(table("Ki", *cells)))


def test_yes_and_no_in_any_case_are_two_classes():
    assert set(read_all(table("toxic", "Yes", "yes", "NO", "No")).targets) == {"yes", "no"}


@pytest.mark.parametrize("aside", ["SD", "Batch", "Document Year"])
def test_bookkeeping_is_no_target(aside):
    assert read_all(table(f"logS,{aside}", "1.5,1", "2.5,2", "0.5,4")).target == "logS"


@pytest.fixture
def melting(tmp_path):
    (file := tmp_path / "own.csv").write_text(table("T", *(300.5 + n for n in range(20))))
    return file


def test_an_input_is_never_written_over(melting, capsys):
    before, other = melting.read_bytes(), f"{melting.parent}/./own.csv"
    for words in (["train", "--predictions"], ["census", "-o"]):
        assert main([words[0], str(melting), words[1], other]) == 2
        assert "is an input" in capsys.readouterr().err
    assert melting.read_bytes() == before


def test_predict_finds_the_true_values_and_goes_past_bad_rows(melting, tmp_path):
    model, new = gnnviz.train(melting, epochs=1), tmp_path / "new.csv"
    new.write_text("smiles,T,MW\nCC,1.5,30.1\nC1CC,2.5,1.5\nCCC,3.5,44.1\n")
    done = gnnviz.predict(model, new)
    assert (done.targets, done.lines) == ((1.5, 3.5), (2, 4))
    assert gnnviz.predict(model, new, target="MW").targets == (30.1, 44.1)
    assert "the first of 20 graphs" in " ".join(gnnviz.predict(model, gnnviz.load(melting)).notes)


def test_an_audit_names_its_target_and_features(melting):
    said = "The target is 'T', as numbers. Nodes have the features 'label', and edges no labels."
    assert gnnviz.audit(melting, "gin", features="label").notes[0] == said


class Identity(nn.Linear):
    def forward(self, x, edge_index):
        return x + 0 * super().forward(x)


def labelled(*labels):
    graph = nx.path_graph(len(labels))
    nx.set_node_attributes(graph, dict(enumerate(labels)), "kind")
    return graph


def test_trained_weights_get_each_label_in_its_own_column_or_a_warning(tmp_path):
    model = Identity(7, 7)
    save_file(model.state_dict(), file := tmp_path / "w.safetensors")
    done = gnnviz.compare(labelled(0, 5), labelled(0, 0), model, features="kind", weights=file)
    assert done.embeddings[-1][0].argmax(axis=1).tolist() == [0, 5]
    done = gnnviz.compare(labelled(*"CO"), labelled(*"CC"), model, features="kind", weights=file)
    assert all(words in " ".join(done.notes) for words in ("C = 0, O = 1", "may not be as in"))
    for weights, said in ((model.state_dict(), "load_state_dict"), ("none.st", "no file")):
        with pytest.raises(InputError, match=said):
            gnnviz.compare("p3", "c3", model, weights=weights)


class Dropping(nn.Module):
    def forward(self, x, edge_index):
        return nn.functional.dropout(x.expand(-1, 64) + 1)


@pytest.mark.slow
def test_a_random_model_is_capped_at_wl_and_not_merged_whole():
    done = gnnviz.census("trees", Dropping())
    assert (done.order_dependent, done.unseparated) == (True, 0)


class Zinc(nn.Module):
    def __init__(self):
        super().__init__()
        self.atoms, self.conv = nn.Embedding(28, 8), pyg.GraphConv(8, 8)

    def forward(self, data):
        print("a line of the user's own")
        h = self.conv(self.atoms(data.x.squeeze()), data.edge_index)
        return pyg.global_add_pool(h.tanh(), data.batch)


def test_squeeze_print_and_unread_bonds(tmp_path, capsys):
    assert main(["census", "atlas", "--method", f"{__file__}:Zinc", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["graphs"] == 1252
    (file := tmp_path / "butenes.smi").write_text("C/C=C/C\nC/C=C\\C\n")
    done = gnnviz.compare(f"{file}@0", f"{file}@1", Zinc(), features="chemistry")
    assert done.message.endswith("It ignores the bond labels.")


class Columns(nn.Module):
    def __init__(self):
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding.from_pretrained(torch.eye(9)) for _ in range(2))

    def forward(self, x, edge_index):
        return torch.cat([table(x[:, i]) for i, table in enumerate(self.tables)], dim=1)


def test_a_label_of_several_columns_reaches_embedding_tables_as_those_numbers():
    done = gnnviz.compare(labelled("5, 2", "7, 0"), labelled("5, 2"), Columns(), features="kind")
    assert done.embeddings[-1][0].nonzero()[1].tolist() == [5, 11, 7, 9]


def test_a_solution_sheet_keeps_exact_sums():
    done = gnnviz.layer("p4", "gcn-sym", "1;1;1;1")
    assert r"\frac{1}{2} + \frac{1}{\sqrt{6}}" in done.markdown()
