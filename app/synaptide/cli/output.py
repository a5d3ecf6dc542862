"""Results go to standard output, and everything else to standard error. Stored text is never markup."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import orjson

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_WIDTH_OF_A_PIPE = 1000


def harmless(value: object) -> str:
    """The value as text that cannot steer a terminal."""
    return "" if value is None else _CONTROL.sub("�", str(value).replace("\r\n", "\n"))


def say(text: object) -> None:
    print(harmless(text), flush=True)


def note(text: object) -> None:
    print(harmless(text), file=sys.stderr)


def say_json(value: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    sys.stdout.buffer.flush()


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], if_empty: str = "Nothing.") -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = (Column(Text(harmless(column)), overflow="fold") for column in columns)
    grid = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(harmless(cell)) for cell in row))
    if grid.row_count:
        Console(width=None if sys.stdout.isatty() else _WIDTH_OF_A_PIPE).print(grid)
    else:
        note(if_empty)


def place(file: str, line: int | None) -> str:
    return f"{file}:{line}" if file and line else file


@contextmanager
def working(description: str) -> Iterator[None]:
    """A progress bar for work of unknown length, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        progress.add_task(harmless(description), total=None)
        yield


def guess_mark(entry: Mapping[str, object]) -> str:
    """Returns the words that follow an edge or a path which is not certain."""
    return "" if entry.get("resolved", True) else " (by name)"
