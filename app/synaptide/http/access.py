"""Who a request is from."""

import ipaddress
import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import cookie_parser

from synaptide.service.settings import Settings
from synaptide_adapters.data_folder.tokens import Tokens
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.errors import Invalid, NotAllowed, Unauthenticated

OPEN_PATHS = ("/healthz", "/readyz")
"""Load balancers ask these without a token. They say nothing of what is stored."""
_PAGE_FILES = "/web/"
"""The same for every brain. The page that asks for a token needs them."""
_NOBODY = Caller("nobody", "read", frozenset())


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Access:
    def __init__(self, settings: Settings) -> None:
        self._tokens = Tokens(settings.tokens_path)
        self._needs_token = settings.require_tokens or not is_loopback(settings.host)
        if self._needs_token and not self._tokens.list():
            raise Invalid(
                f"Serving on {settings.host} needs tokens, and there are none. "
                "Run `synaptide token create NAME --role admin` with the same --data."
            )

    def caller(self, path: str, headers: Headers) -> Caller:
        host, origin = headers.get("host", ""), headers.get("origin")
        # A page elsewhere can make a browser send requests here, with the cookie that it holds.
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            raise NotAllowed("A web page from another origin may not use this service.")
        # A page can also point a name of its own at this machine, and so be of the same origin.
        if not self._needs_token and not is_loopback(_host_name(host)):
            raise NotAllowed("This service answers only to localhost. Behind a proxy, set `require_tokens`.")
        token = token_in(headers)
        if known := token and self._tokens.caller_for(token):
            return known
        if not self._needs_token:
            return LOCAL
        if path in OPEN_PATHS or path.startswith(_PAGE_FILES):
            return _NOBODY
        if token:
            raise Unauthenticated("The token is unknown or revoked. Ask for a new one.")
        raise Unauthenticated("This service needs a token. Send `Authorization: Bearer TOKEN`, or set SYNAPTIDE_TOKEN.")


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def token_in(headers: Headers) -> str:
    """Returns the bearer token that a program sends, or else the token in a browser's cookie, or else nothing."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    cookies = cookie_parser("; ".join(headers.getlist("cookie")))
    return cookies.get(cookie_name(headers), "")


def cookie_name(headers: Headers) -> str:
    """Returns the name of the sign-in cookie. It has the port in it, since all ports of a host share their cookies."""
    port = re.search(r":([0-9]+)$", headers.get("host", ""))
    return f"synaptide_token_{port[1]}" if port else "synaptide_token"
