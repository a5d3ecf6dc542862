"""The explorer's files, and the page that describes every route."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.openapi.docs import get_swagger_ui_html

import synaptide
from synaptide_schema.errors import NotFound, Unauthenticated

router = APIRouter(include_in_schema=False)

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
_SWAGGER_UI = "web/vendor/swagger-ui-5.36.0"
_SWAGGER_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"


@router.get("/docs")
def api_page() -> Response:
    """Returns Swagger UI, with a policy that lets it ask no other host. FastAPI's own page would ask several."""
    page = get_swagger_ui_html(
        openapi_url="openapi.json",
        title="Synaptide's API",
        swagger_js_url=f"{_SWAGGER_UI}.js",
        swagger_css_url=f"{_SWAGGER_UI}.css",
        swagger_favicon_url="web/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
    )
    page.headers["Content-Security-Policy"] = _SWAGGER_POLICY
    return page


@router.get("/")
def page() -> Response:
    """The explorer."""
    return page_file("index.html")


@router.get("/web/{name:path}")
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
