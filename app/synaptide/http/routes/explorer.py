"""The web page, and the routes that are made for it."""

from functools import cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response

import synaptide
from synaptide.admin import identity
from synaptide.briefs import review as reviewing
from synaptide.http.routing import BrainDep, CheckoutDep, make_router
from synaptide.search import neighbourhood as surrounding
from synaptide_schema.api.neighbourhood import Neighbourhood, Surround
from synaptide_schema.api.review import Identity, OfProject, Review, ReviewFilter, Revision
from synaptide_schema.errors import NotFound, Unauthenticated

router = make_router("Finding")
pages = APIRouter(include_in_schema=False)

_FOLDER = Path(synaptide.__file__).with_name("web")
# Not by `mimetypes`: on Windows it asks the registry, which may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@router.post("/neighbourhood")
def neighbourhood(request: Surround, brain: CheckoutDep) -> Neighbourhood:
    """Some items, their nearest neighbours, and the edges among them all."""
    return surrounding.neighbourhood(brain, request)


@router.get("/review")
def review(asked: Annotated[ReviewFilter, Query()], brain: CheckoutDep) -> Review:
    """The facts that need a person, newest first, each with what has changed and what may contradict it."""
    return reviewing.review(brain, asked)


@router.get("/whoami")
def whoami(brain: BrainDep) -> Identity:
    """Your token's name and role, and the projects that it sees."""
    return identity.identity(brain)


@router.get("/revision")
def revision(asked: Annotated[OfProject, Query()], brain: CheckoutDep) -> Revision:
    """A number that rises with every change. The files of `source`, or of all, are looked at first."""
    return identity.revision(brain)


@pages.get("/")
def page() -> Response:
    """The explorer."""
    return page_file("index.html")


@pages.get("/web/{name:path}")
def page_file(name: str) -> Response:
    """The explorer's scripts and styles."""
    if not (path := _files().get(name)):
        raise NotFound(f"The explorer has no file {name[:200]!r}. Load the page again.")
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix], headers=_HEADERS)


def sign_in_page() -> Response:
    """Without the challenge for a password, which would keep some browsers from showing it."""
    page = page_file("sign-in.html")
    page.status_code, page.headers["WWW-Authenticate"] = Unauthenticated.status, "Bearer"
    return page


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in _TYPES}
