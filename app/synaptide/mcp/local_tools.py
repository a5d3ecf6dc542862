"""The tools as stdio serves them: for the checkout that the agent is in, with that checkout's files at hand."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synaptide.mcp.arguments import Fields
from synaptide.mcp.checkouts import Checkouts
from synaptide.mcp.tools import Place, listing, result_texts, tool_named
from synaptide_adapters.agents.whereabouts import folder_of_call
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import NotAllowed, SynaptideError

if TYPE_CHECKING:
    from synaptide.local.checkout import Checkout


class LocalTools:
    def __init__(self, checkouts: Checkouts, lists_all: bool) -> None:
        self._checkouts = checkouts
        self._lists_all = lists_all
        self._listed = listing(lists_all)

    def listed(self) -> list[Fields]:
        return self._listed

    def call(self, folder: str, name: str, arguments: Fields, cancelled: threading.Event) -> Fields:
        """Runs a tool, unless the call is cancelled while the service starts."""
        tool = tool_named(name)
        try:
            started_in = Workspace.around(folder)
            checkout = self._checkouts.at((started_in and folder_of_call(started_in, name, arguments)) or folder)
            fields = tool.request(arguments, _place(checkout))
            if cancelled.is_set():
                return {}
            texts, failed = result_texts(name, _run(checkout, name, fields), self._lists_all), False
        except (SynaptideError, OSError) as error:
            texts, failed = [str(error)], True
        return {"content": [{"type": "text", "text": text} for text in texts], "isError": failed}


def _run(checkout: "Checkout", name: str, fields: Fields) -> Any:
    if name == "learn_from":  # The files are read here, since a team's service cannot see them.
        from synaptide.local.uploading import upload

        options = {flag: fields.get(flag, False) for flag in ("extract", "force")}
        return upload(checkout, _inside(checkout, fields.get("path")), fields.get("source"), None, **options)
    if name == "study_status":
        from synaptide.local.status import studies

        return {"sources": studies(checkout, fields.get("source"))}
    if name == "check":
        from synaptide.local.checking import request_check

        return request_check(checkout, **fields)
    reply = getattr(checkout.client, name)(**fields)
    if name == "remember" and "rule" in fields:
        from synaptide.local.status import where_rules_are_not_enforced

        reply["warnings"] += where_rules_are_not_enforced(checkout)
    return reply


def _place(checkout: "Checkout") -> Place:
    """Asked anew at each call, since the branch may have changed."""
    source, workspace, user = checkout.source(), checkout.workspace, checkout.user
    if source and workspace:
        return Place(source, workspace.namespace(), workspace.episode(source), user)
    return Place(source, user=user)


def _inside(checkout: "Checkout", path: object) -> Path | None:
    top = checkout.repository.top if checkout.repository else checkout.cwd
    if path and not (top / str(path)).resolve().is_relative_to(top):
        raise NotAllowed(f"{path} is outside {top}. Run `synaptide learn` there instead.")
    return top / str(path) if path else None
