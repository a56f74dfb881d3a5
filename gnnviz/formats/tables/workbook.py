"""Excel workbooks, through openpyxl. A sheet becomes tab-separated text, a line for each row."""

import csv
import io
import warnings
from datetime import datetime, time
from itertools import islice
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.archives import Folder, as_input_error
from gnnviz.jobs.progress import report

_FAULTS = (KeyError, TypeError, IndexError, AttributeError, SyntaxError)  # of damaged parts


def recognise(folder: Folder) -> bool:
    if "xl/workbook.xml" in folder.sizes:
        return True
    if any(name.endswith("/data.pkl") for name in folder.sizes):
        raise InputError("This is a file of torch.save, which is never unpickled. Pass its Data.")
    if folder.sizes.keys() & {"[Content_Types].xml", "content.xml"}:
        raise InputError("This is a document, but no .xlsx workbook. Save its table as CSV.")
    return False


class Workbook:
    def __init__(self, folder: Folder, data: bytes) -> None:
        import openpyxl

        folder.check(folder.sizes)
        for name in (name for name in folder.sizes if name.startswith("xl/worksheets/")):
            sheet = folder.read(name)
            cells = sum(map(sheet.count, (b"<c ", b"<c>", b":c ")))
            limits.check(cells, limits.SHEET_CELLS, "cells", "A sheet")
        with as_input_error("workbook", *_FAULTS), warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            self._sheets: dict[str, Any] = {sheet.title: sheet for sheet in book.worksheets}
            for page in book.worksheets:
                page.reset_dimensions()  # which some programs get wrong
            shown = [page for page in book.worksheets if page.sheet_state == "visible"]
            sizes = {page.title: _filled(page) for page in shown}
        if not sizes:
            raise InputError("There is no graph here: the workbook shows no sheet.")
        self.main = max(sizes, key=sizes.__getitem__)  # the first is often a cover
        self.names = [name for name, size in sizes.items() if size or name == self.main]

    def text(self, name: str) -> str:
        if name not in self._sheets:
            listed = ", ".join(map(quoted, self.names[:12]))
            raise InputError(f"There is no sheet {quoted(name)}. The sheets are: {listed}.")
        writer = csv.writer(file := io.StringIO(), "excel-tab", lineterminator="\n")
        cells = 0
        with as_input_error("workbook", *_FAULTS), warnings.catch_warnings(action="ignore"):
            for line, row in enumerate(self._sheets[name].values, 1):
                writer.writerow(map(_cell, row))
                # The blanks above and to the left of a far cell take time too.
                limits.check(
                    cells := cells + max(len(row), 1),
                    limits.SHEET_CELLS,
                    "cells or more",
                    "The sheet",
                )
                limits.check(file.tell(), limits.FILE_BYTES, "bytes or more", "The sheet")
                if not line % 1000:
                    report(0.1, f"Reading row {line:,}")
        return file.getvalue()


def _filled(sheet: Any) -> int:
    """The number of filled cells in a sheet's first 200 rows."""
    return sum(len(row) - row.count(None) for row in islice(sheet.values, 200))


def _cell(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else " ".join(str(value).splitlines())
