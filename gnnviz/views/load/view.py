"""The Load dialog, which every page that takes a user's graphs shares."""

from gnnviz.views.load import files, generator, picker, reading_controls
from gnnviz.views.load.state import LoadState
from gnnviz.views.shell.view import Panel, View

LOAD = View(
    "load",
    "Load",
    LoadState,
    None,
    question=lambda state: "Load graphs" if state.purpose == "explore" else "Load a data set",
    tabs={
        "paste": Panel("Paste", files.paste),
        "upload": Panel("Upload", files.upload),
        "generate": Panel(
            "Generate", generator.families, offered=lambda state: state.purpose == "explore"
        ),
        "data-set": Panel("Data set", picker.data_sets),
    },
    actions=(
        *(files.take_file, files.toggle_feature, files.load, files.use, files.open_workspace),
        *(reading_controls.choose, reading_controls.choose_ends, reading_controls.guess_again),
        *(picker.download, picker.read_again, picker.use_chosen, picker.show_pair),
        generator.load_generated,
    ),
    dialog=True,
)
