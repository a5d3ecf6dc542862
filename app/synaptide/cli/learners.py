"""Whose learning a command means."""

from typing import Annotated

import typer

from synaptide.cli.session import Session
from synaptide_adapters.git import history

UserOption = Annotated[
    str | None, typer.Option(envvar="SYNAPTIDE_USER", help="Keep this user's or agent's learning apart.")
]
NamespaceOption = Annotated[
    str | None, typer.Option(help="personal, ephemeral or branch:NAME. Default: by the git branch.")
]


def active_namespace(session: Session, chosen: str | None = None) -> str:
    return chosen or (session.workspace.namespace() if session.workspace else "personal")


def promote_merged(session: Session, source: str | None, user: str | None) -> list[str]:
    """Promotes the namespaces of this repository's branches whose work is over, and gives those branches."""
    if not session.workspace:
        return []
    held = (info["namespace"] for info in session.connection.get("namespaces", source=source, user=user)["namespaces"])
    branches = [namespace.removeprefix("branch:") for namespace in held if namespace.startswith("branch:")]
    merged = history.merged_branches(session.workspace, branches) if branches else []
    for branch in merged:
        session.connection.post("namespaces/promote", namespace=f"branch:{branch}", source=source, user=user)
    return merged
