"""The explorer's files, signing in and out of it, and the page that describes every route."""

from functools import cache
from http import HTTPStatus
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.datastructures import Headers

import synaptide
from synaptide.http.access import cookie_name, token_in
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
_REASON_PLACE = b"<!-- The service puts the reason for signing in again here. -->"
_REVOKED = b"You were signed out, because your token has been revoked. Ask for a new one."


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


@router.post("/sign-in")
def sign_in(request: Request) -> Response:
    """Puts the request's token, which the middleware has checked, in a cookie that no script can read."""
    response = Response(status_code=HTTPStatus.NO_CONTENT)
    response.set_cookie(
        cookie_name(request.headers),
        token_in(request.headers),
        path=None,  # The browser then takes the explorer's own folder, wherever a proxy has put that.
        secure=request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        # With "strict", a link from another site would ask for the token again. `Access` refuses that site's writes.
        samesite="lax",
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    """Has the browser drop its cookie. The token itself stays valid."""
    response = Response(status_code=HTTPStatus.NO_CONTENT)
    _drop_cookie(response, request.headers)
    return response


def sign_in_page(headers: Headers) -> Response:
    """Returns the page that asks for a token. A browser whose token was refused is told why, and drops it."""
    was_signed_in = bool(token_in(headers))
    text = _files()["sign-in.html"].read_bytes().replace(_REASON_PLACE, _REVOKED if was_signed_in else b"")
    page = Response(text, Unauthenticated.status, _HEADERS | {"WWW-Authenticate": "Bearer"}, _TYPES[".html"])
    if was_signed_in:
        _drop_cookie(page, headers)
    return page


def _drop_cookie(response: Response, headers: Headers) -> None:
    response.set_cookie(cookie_name(headers), max_age=0, path=None, httponly=True)


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in _TYPES}
