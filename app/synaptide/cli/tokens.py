from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import DataOption, JsonOption
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_schema.errors import NotFound

if TYPE_CHECKING:
    from pathlib import Path

    from synaptide_adapters.data_folder.tokens import Tokens

commands = typer.Typer()
token = typer.Typer(no_args_is_help=True, help="Make and revoke tokens, on the service's own machine.")
commands.add_typer(token, name="token", rich_help_panel="The service")


class Role(StrEnum):
    read = "read"
    write = "write"
    admin = "admin"


def _tokens(data: "Path | None", may_be_new: bool = False) -> "Tokens":
    from synaptide.service.settings import load_settings
    from synaptide_adapters.data_folder.tokens import Tokens

    settings = load_settings(data=data)
    if may_be_new:
        DataFolder(settings.data).create()
    elif data and not data.is_dir():
        raise NotFound(f"There is no data folder at {data}.")
    return Tokens(settings.tokens_path)


@token.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what it is for. The audit log shows it.")],
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What it may do.")] = Role.write,
    source: Annotated[list[str] | None, typer.Option(help="Limit it to this source.")] = None,
    data: DataOption = None,
) -> None:
    """Print a new token. Only its hash is kept."""
    output.say(_tokens(data, may_be_new=True).create(name, role.value, source or ()))


@token.command("list")
def list_tokens(data: DataOption = None, as_json: JsonOption = False) -> None:
    """List the tokens."""
    known = _tokens(data).list()
    if as_json:
        output.say_json({"tokens": known})
    else:
        rows = ([t["name"], t["role"], ", ".join(t["sources"] or ["all"]), t["created"][:10]] for t in known)
        output.table(["name", "role", "sources", "created"], rows, "No tokens.")


@token.command()
def revoke(name: Annotated[str, typer.Argument(help="The token's name.")], data: DataOption = None) -> None:
    """Revoke a token, from the next request on."""
    _tokens(data).revoke(name)
    output.note(f"Revoked {name}.")
