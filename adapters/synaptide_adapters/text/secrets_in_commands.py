"""Finds the passwords that are given to programs on a command line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from synaptide_adapters.text.secret_values import (
    QUOTED,
    Span,
    could_be_key,
    could_be_password,
    describes_a_secret,
    is_path_or_address,
    is_placeholder,
)

_LONGEST_COMMAND = 300
"""How far before an option the name of its program is looked for."""
_ARGUMENT = rf"""(?:{QUOTED}|(?P<bare>(?![-=])(?:(?!\\[n"])[^\s"'`;|<>]){{1,4000}}+))"""
_SPACE = r"(?:[ \t]|\\\r?\n){1,40}+"
_SMALL_WORDS = (
    "is|are|was|and|or|but|to|for|in|on|of|with|as|at|by|if|so|when|the|an|it|can|will|does|not|must|should"
    "|only|also|now|here|instead|because|which|that|works|fails"
)


class _Option(NamedTuple):
    """An option that takes a password only when it is given to certain programs."""

    programs: re.Pattern[str]
    with_value: re.Pattern[str]


def _option(programs: str, option: str) -> _Option:
    # A path such as /var/lib/mysql names a folder, while /usr/bin/mysql names the program.
    program = rf"(?:(?<![\w./-])|(?<=bin/)|(?<=\./))(?:{programs})(?:\.exe)?(?=\s)"
    return _Option(re.compile(program), re.compile(option + _ARGUMENT))


_ANY_SEPARATOR = rf"(?:=|{_SPACE})?"
_USER = r"""["']?[^\s:%"']{0,100}+"""
_OPTIONS = (
    _option(r"mysql[a-z_]{0,20}|mariadb[a-z-]{0,20}|7z[az]?|(?:un)?rar", "-p"),
    _option(
        r"mongo[a-z]{0,10}|cqlsh|cypher-shell|smbmap"
        r"|(?:docker|podman|buildah|skopeo|nerdctl|oras|crane|registry|az|oc|cf|fly|auth) login|twine upload",
        f"-p{_ANY_SEPARATOR}",
    ),
    _option(r"(?:redis|valkey|keydb)-(?:cli|benchmark)", f"-a{_SPACE}"),
    _option(r"sqlcmd|bcp|[io]sql|mosquitto_[ps]ub|ipmitool|(?:un)?zip", f"-P{_ANY_SEPARATOR}"),
    _option(r"ldap[a-z]{3,8}|security add-[a-z]{7,8}-password", f"-w{_SPACE}"),
    _option("ssh-keygen", f"-[NP]{_SPACE}"),
    _option(r"openssl (?:enc|aes[\w-]{0,12})", f"-k{_SPACE}"),
    _option(r"curl|https?|xh|lftp", rf"(?:-[a-zA-Z]{{0,5}}[uUa]|--(?:proxy-)?user|--auth){_ANY_SEPARATOR}{_USER}:"),
    _option(r"smbclient|rpcclient", f"(?:-U|--user){_ANY_SEPARATOR}{_USER}%"),
)
_ANY_OF_THESE_OPTIONS = re.compile(r"-(?<=\s-)(?:[pPawkUuN]|[a-zA-Z]{1,5}u\b|-(?:proxy-)?user|-auth)")
_END_OF_A_COMMAND = re.compile(r"\s[|&]|; |(?<![\\\r])\r?\n")
_NAMED_OPTION = re.compile(
    r"-(?<![\w-]-)-?+(?!no-|ask-|prompt-|use-|with-|skip-|reset-|show-)(?:[a-z]{1,20}[-.]){0,3}"
    r"(?:(?P<password>[a-z]{0,8}(?:password|passwd|passphrase)|(?:store|key|require)?pass|pwd)"
    r"|token|secret|(?:api|access|secret)-?key)"
    rf"(?P<separator>=|{_SPACE})(?:pass:)?{_ARGUMENT}",
    re.IGNORECASE,
)
_NAME_OF_AN_OPTION = re.compile(r"-(?<![\w-]-)(?=[\w.-]{0,60}?(?:pass|pwd|token|secret|key))")
_BY_POSITION = (
    re.compile(rf"sshpass(?: -v)? -p{_ANY_SEPARATOR}{_ARGUMENT}"),
    re.compile(rf"pass:(?<=\spass:){_ARGUMENT}"),  # OpenSSL's -passin and -passout.
    re.compile(rf"htpasswd -(?=\w{{0,4}}b)\w{{1,9}}(?: (?!(?:{_SMALL_WORDS}) )[^\s|>]{{1,200}}){{1,3}} {_ARGUMENT}"),
    re.compile(rf"rabbitmqctl (?:add_user|change_password) \S{{1,100}} {_ARGUMENT}"),
    re.compile(rf"mysqladmin [^\n|;]{{0,200}}? password {_ARGUMENT}"),
    re.compile(rf"net use [^\n]{{0,200}}? /user:\S{{1,100}} (?!/){_ARGUMENT}"),
    re.compile(rf"ConvertTo-SecureString (?:-String |-AsPlainText )?(?=[\"']){_ARGUMENT}"),
    re.compile(rf"sqlplus (?:-\w )?\w{{1,100}}/(?:{QUOTED}|(?P<bare>[^\s@\"'`]{{1,200}}))"),
    re.compile(
        r"""(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) ["']?(?:\w{1,32}:)?(?P<bare>[^\s"'|]{1,200}+)["']? ?\|"""
        r"(?=[^\n|]{0,200}?(?:--password-stdin|--with-token|sudo -S|chpasswd|passwd --stdin))"
    ),
)
_PORTS = re.compile(r"[\d.]+(?::\d+){1,2}(?:/\w+)?")
_NAME_IN_A_USAGE_LINE = re.compile(r"[A-Z_]+|\w|(?:string|str|text|value|arg|argument|option|flag|parameter|switch)s?")
_PROSE = re.compile(rf" (?:(?:{_SMALL_WORDS})(?![^\s.,])|[a-z]+ (?:the|an?|its?|your|that|about) )")
"""The start of a sentence's next words, as in "sshpass -p is unsafe" and "sshpass -p shows the password"."""
_NEXT_OPTION_OR_END = re.compile(r"[ \t]{0,8}(?:$|[\n`|;&\\]|-)")
_EARLIER_OPTION = re.compile(r"\s--?[a-zA-Z][\w-]*[= ][^\s-]\S*\s+$")


def spans_in_commands(text: str, lowered: str) -> Iterator[Span]:
    """Yields the passwords in the text's commands. `lowered` is the same text in small letters."""
    yield from _options_of_known_programs(text)
    yield from _options_named_for_a_secret(text, lowered)
    for pattern in _BY_POSITION:
        for found in pattern.finditer(text):
            yield from _unless_a_stand_in(text, _argument_of(found))


def _options_of_known_programs(text: str) -> Iterator[Span]:
    for candidate in _ANY_OF_THESE_OPTIONS.finditer(text):
        place = candidate.start()
        for option in _OPTIONS:
            found = option.with_value.match(text, place)
            if found and option.programs.search(text, _start_of_command(text, place), place + len("-p")):
                yield from _unless_a_stand_in(text, _argument_of(found))


def _start_of_command(text: str, place: int) -> int:
    earliest = max(place - _LONGEST_COMMAND, 0)
    ends = [found.end() for found in _END_OF_A_COMMAND.finditer(text, earliest, place)]
    return ends[-1] if ends else earliest


def _options_named_for_a_secret(text: str, lowered: str) -> Iterator[Span]:
    for candidate in _NAME_OF_AN_OPTION.finditer(lowered):
        found = _NAMED_OPTION.match(text, candidate.start())
        if not found:
            continue
        span = _argument_of(found)
        value = text[span.start : span.end]
        if not found["password"]:
            if could_be_key(value):
                yield span
        elif could_be_password(value):
            yield span
        elif _is_in_a_command(text, found):
            yield from _unless_a_stand_in(text, span)


def _is_in_a_command(text: str, option: re.Match[str]) -> bool:
    """Tells `login --password swordfish` from prose, such as "pass --password before the host"."""
    if option["separator"] == "=" or option["quote"] in ("'", '"'):
        return True
    if not option[0].startswith("--") or option["quote"]:
        return False
    if _EARLIER_OPTION.search(text, _start_of_command(text, option.start()), option.start()):
        return len(option["bare"]) >= len("secret")
    return bool(_NEXT_OPTION_OR_END.match(text, option.end())) and option["bare"].isalnum()


def _argument_of(found: re.Match[str]) -> Span:
    """Returns the argument without its quotes, and without the punctuation of a sentence that it ends."""
    if found.groupdict().get("quoted"):
        return Span(*found.span("quoted"))
    value = found["bare"].partition("&&")[0].rstrip(".,:)]\\")
    return Span(found.start("bare"), found.start("bare") + len(value))


def _unless_a_stand_in(text: str, span: Span) -> Iterator[Span]:
    value = text[span.start : span.end]
    if is_placeholder(value) or is_path_or_address(value) or describes_a_secret(value):
        return
    if _PROSE.match(text, span.start - 1):
        return
    if not _PORTS.fullmatch(value) and not _NAME_IN_A_USAGE_LINE.fullmatch(value):
        yield span
