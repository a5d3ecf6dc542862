"""The options that commands share."""

import functools
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from synaptide.cli.session import Session
from synaptide_schema.errors import Invalid

_PANEL = "Which brain, and how to print"
DataOption = Annotated[
    Path | None, typer.Option("--data", help="The brain's folder. Also SYNAPTIDE_DATA.", rich_help_panel=_PANEL)
]
UrlOption = Annotated[
    str | None, typer.Option("--url", help="A service to talk to. Also SYNAPTIDE_URL.", rich_help_panel=_PANEL)
]
TokenOption = Annotated[
    str | None, typer.Option("--token", help="The service's token. Also SYNAPTIDE_TOKEN.", rich_help_panel=_PANEL)
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.", rich_help_panel=_PANEL)]
SeenOption = Annotated[str | None, typer.Option(help="Refuse unless its `state`, as --json gives it, is this.")]
SourceOption = Annotated[str | None, typer.Option("--source", help="Default: this repository's source.")]


def _session(
    url: UrlOption = None, data: DataOption = None, token: TokenOption = None, as_json: JsonOption = False
) -> Session:
    return Session(url, data, token, as_json)


def with_session(command: Callable[..., None]) -> Callable[..., None]:
    """Turns a function whose first parameter is a Session into a command that has the session's options."""
    shared = inspect.signature(_session).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(_session(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def text_or_input(words: list[str] | str) -> str:
    """The words as typed, or standard input for `-`."""
    text = words if isinstance(words, str) else " ".join(words)
    return sys.stdin.buffer.read().decode("utf-8-sig").rstrip("\r\n") if text == "-" else text


def named_value(typed: str) -> tuple[str, Any]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise Invalid(f"The parameter {typed!r} has no value. Write NAME=TEXT, or NAME:=JSON.")
    try:
        return (name[:-1], json.loads(value)) if name.endswith(":") else (name, value)
    except ValueError as error:
        raise Invalid(f"The parameter {typed!r} is not JSON after its := ({error}).") from None
