"""The web page, and the one route that is made for drawing."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response

import synaptide
from synaptide.http.routing import CheckoutDep, make_router
from synaptide.search import neighbourhood as surrounding
from synaptide_schema.api.neighbourhood import Neighbourhood, Surround
from synaptide_schema.errors import NotFound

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


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in _TYPES}
