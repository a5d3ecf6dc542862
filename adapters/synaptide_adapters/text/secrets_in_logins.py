"""Finds the secrets that are known by their place in a login: in a URL, a header, a statement of SQL or a call."""

import re
from collections.abc import Iterator

from synaptide_adapters.text.secret_values import (
    QUOTED,
    Span,
    could_be_key,
    could_be_password,
    is_random,
    looks_generated,
    names_a_secret,
)

_AUTHORIZATION = tuple(
    re.compile(scheme + r" {1,8}([A-Za-z0-9_+/.~-]{16,4000}={0,2})") for scheme in ("Bearer", "Basic", "bearer")
)
_SHORT_AUTHORIZATION = re.compile(r"""Authorization["']?[:,] ?["']?(?:Bearer|Basic|[Tt]oken) ([^\s"'`]{8,4000}+)""")
_VALUE_BEFORE_ITS_NAME = re.compile(
    r"""value(?:: |=)["']?(?P<value>[^\s"']{1,200}+)["']?\s{1,60}+(?:name|key)(?:: |=)["']?[\w.-]{0,60}"""
    r"""(?:pass|password|secret|token|api_?key)(?![\w.-])"""
)
_URL = re.compile(r"""://[^\s/:@"'`]{0,200}+:(?P<value>[^\s/"'`]{1,200})@[\w\[$({<%]""")
_GO_DATA_SOURCE = re.compile(r"@(?:tcp|unix)\(")
_PASSWORD_BEFORE_THE_HOST = re.compile(r"""\w:(?P<value>[^\s"'`:]+)$""")
_LONGEST_LOGIN = 200
_STRING_OF_SQL = r"'(?P<quoted>[^'\n]{1,200}+)'"
_IDENTIFIED_BY = re.compile(
    r"""identified (?:with \w{1,40} )?by (?:password )?(?P<quote>["']?)(?P<value>[^\s"';]{1,200}+)(?P=quote)"""
)
_STATEMENT_ABOUT_A_USER = re.compile(r"(?:create|alter) (?:user|role) |grant ")
_CERTAIN_PLACES = (
    re.compile(r"jdbc:oracle:\w{1,8}:\w{1,100}/(?P<quoted>[^\s@]{1,200})@"),
    re.compile(r"password(?:(?<=with password)|(?<=login password)|(?<=encrypted password)) " + _STRING_OF_SQL),
)
_LINE_OF_PGPASS = re.compile(r":[56]43\d:[\w*-]{1,64}:[\w*-]{1,64}:(?P<value>[^\s:]{1,200}+)(?!\S)")
_CALLS_THAT_LOG_IN = tuple(
    re.compile(name + r"(?P<first>[^,()\n]{1,200}+),(?P<others>[^()\n]{1,300}+)")
    for name in (
        r"connect(?:ion)?\(",
        r"login\(",
        r"auth(?:enticat(?:e|ion)|_?token)?(?: ?[=:] ?)?[(\[]",
        r"credentials?(?:\.\w{1,10})?\(",
        r"mysqli\(",
        r"pdo\(",
        r"sequelize\(",
    )
)
_STRING_ARGUMENT = re.compile(r"(?:^|,)\s{0,8}" + QUOTED)


def spans_in_logins(text: str, lowered: str) -> Iterator[Span]:
    """Yields the secrets that no name announces. `lowered` is the same text in small letters."""
    yield from _in_headers(text)
    yield from _in_addresses(text)
    yield from _before_their_names(text, lowered)
    yield from _in_calls(text, lowered)
    yield from _in_database_logins(text, lowered)


def _in_database_logins(text: str, lowered: str) -> Iterator[Span]:
    for pattern in _CERTAIN_PLACES:
        for found in pattern.finditer(lowered):
            yield Span(*found.span("quoted"))
    for found in _IDENTIFIED_BY.finditer(lowered):
        # Prose says "identified by" too, but seldom in capitals or after the start of such a statement.
        earliest = max(found.start() - _LONGEST_LOGIN, 0)
        is_sql = text[found.start()].isupper() or _STATEMENT_ABOUT_A_USER.search(lowered, earliest, found.start())
        start, end = found.span("value")
        if is_sql and (found["quote"] or could_be_password(text[start:end])):
            yield Span(start, end)
    for found in _LINE_OF_PGPASS.finditer(text):
        if could_be_password(found["value"]):
            yield Span(*found.span("value"))


def _in_headers(text: str) -> Iterator[Span]:
    for found in _SHORT_AUTHORIZATION.finditer(text):
        if could_be_key(found[1]):
            yield Span(*found.span(1), "authorization")
    for pattern in _AUTHORIZATION:
        for found in pattern.finditer(text):
            if is_random(found[1]):
                yield Span(*found.span(1), "authorization")


def _before_their_names(text: str, lowered: str) -> Iterator[Span]:
    """A pair of attributes in XML, or of keys in YAML, may come in either order."""
    for found in _VALUE_BEFORE_ITS_NAME.finditer(lowered):
        start, end = found.span("value")
        if could_be_password(text[start:end]):
            yield Span(start, end)


def _in_addresses(text: str) -> Iterator[Span]:
    for found in _URL.finditer(text):
        if len(found["value"]) > len("bar"):
            yield Span(*found.span("value"), "url-password")
    for host in _GO_DATA_SOURCE.finditer(text):
        login = _PASSWORD_BEFORE_THE_HOST.search(text, max(host.start() - _LONGEST_LOGIN, 0), host.start())
        if login:
            yield Span(*login.span("value"), "url-password")


def _in_calls(text: str, lowered: str) -> Iterator[Span]:
    """The first argument is a user or a host. A later one is taken for the password if it is shaped like one."""
    for pattern in _CALLS_THAT_LOG_IN:
        for call in pattern.finditer(lowered):
            for argument in _STRING_ARGUMENT.finditer(text, call.end("first"), call.end("others")):
                value = argument["quoted"]
                if looks_generated(value) or (could_be_password(value) and not names_a_secret(value)):
                    yield Span(*argument.span("quoted"))
