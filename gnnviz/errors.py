"""What bad input raises, and helpers for its messages."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show a user."""


class NeedsAppError(InputError):
    """Input that may be sound, but that the engine in a browser lacks a library for."""


class OverflowedError(InputError):
    """A network's numbers grew past what a float holds."""


class UndefinedError(OverflowedError):
    """A formula has no value on its inputs: it overflows, divides by zero or leaves its domain."""


class FormulaError(InputError):
    """A mistake in a typed formula. `place` is the index of the character at fault, if one is."""

    place: int | None = None


class ModuleError(InputError):
    """A user's torch module cannot be loaded, built or run. Beside other models, it is left out."""


def quoted(text: object, length: int = 40) -> str:
    """Quote a piece of the user's input for a message, shortened and on one line."""
    shown = str(text)
    return repr(shown if len(shown) <= length else shown[: length - 1] + "…")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Write '1 node' or '1,200 nodes'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str]) -> str:
    """Write 'GIN', 'GIN and PNA' or 'GIN, PNA and GAT'."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def on_lines(lines: Sequence[int]) -> str:
    """Write 'on line 9' or 'on lines 61, 63 and 393'."""
    most = 20
    more = [f"{len(lines) - most:,} more"] if lines[most:] else []
    return f"on line{'s' if lines[1:] else ''} {listed([*map(str, lines[:most]), *more])}"
