"""Whose learning a command means."""

from typing import Annotated

import typer

UserOption = Annotated[
    str | None, typer.Option(envvar="SYNAPTIDE_USER", help="Keep this user's or agent's learning apart.")
]
NamespaceOption = Annotated[
    str | None, typer.Option(help="personal, ephemeral or branch:NAME. Default: by the git branch.")
]
