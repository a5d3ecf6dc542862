"""Asks the service on behalf of a checkout."""

import os

from synaptide.hooks.plain_http import FilesWanted, post
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.headers import BRANCH_HEADER, CHECKOUT_HEADER, FOLDER_HEADER, encoded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WAIT_SECONDS = 2.0


def ask(workspace: Workspace, installed: "dict[str, Any]", route: str, fields: "dict[str, Any]") -> "dict[str, Any]":
    source, branch = installed["source"], workspace.side_branch()
    moment = {
        "source": source,
        "episode": workspace.episode(source),
        "namespace": workspace.namespace(),
        "user": os.environ.get("SYNAPTIDE_USER") or None,
        "journal": bool(installed.get("journal")),
    }

    def send(header: str, value: str) -> "dict[str, Any]":
        headers = {header: value} | ({BRANCH_HEADER: encoded(branch)} if branch else {})
        return post(installed, f"agent/{route}", moment | fields, _WAIT_SECONDS, headers)

    if not installed.get("url"):
        return send(FOLDER_HEADER, encoded(workspace.top))
    try:
        return send(CHECKOUT_HEADER, f"{source}:")
    except FilesWanted:
        from synaptide.local.sending import OwnFiles

        files = OwnFiles(workspace, source)
    try:
        return send(CHECKOUT_HEADER, files.header())
    except FilesWanted:
        files.send(lambda route, body: post(installed, route, body, _WAIT_SECONDS))
    return send(CHECKOUT_HEADER, files.header())
