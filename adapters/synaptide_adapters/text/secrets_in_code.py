"""Finds the secrets that code, configuration and prose give to a name such as `password` or `API_TOKEN`.

The patterns are for text in small letters, which is searched several times faster than with `re.IGNORECASE`. Every
repetition in them is bounded, so the work for each name is too.
"""

import re
from collections.abc import Iterator

from synaptide_adapters.text.secret_values import (
    QUOTED,
    Span,
    could_be_key,
    could_be_password,
    describes_a_secret,
    is_path_or_address,
    is_placeholder,
    is_random,
    looks_generated,
    names_a_secret,
)

_KINDS_OF_KEY = "api access secret private account auth app client master license signing encryption shared".split()
_AFTER_A_KIND_OF_KEY = "|".join(f"(?<={kind}key)|(?<={kind}[_ .-]key)" for kind in _KINDS_OF_KEY)
_KNOWN_KIND_OF_KEY = re.compile(f"key(?:{_AFTER_A_KIND_OF_KEY})")
_SECRET_WORDS = tuple(
    re.compile(word + r"(?P<rest>(?:\w|-(?=\w)){0,40}+)")
    for word in (
        r"pass(?<!bypass)(?<!compass)(?:word|wd|phrase|code)?",
        r"pwd?",
        r"secret(?:[_.-]?key)?",
        r"token",
        rf"key(?:{_AFTER_A_KIND_OF_KEY}|(?<=_key)(?<!public_key)(?<!pub_key)(?=[ =:]{{1,3}}[\"']?\w{{8}}))",
        r"credentials?",
        r"auth(?:orization)?(?![a-z])",
        r"psk",
    )
)
"""Each has a pattern of its own, since a pattern that starts with fixed letters is found much faster."""
_SAME_SECRET = re.compile(r"[_-]?(?:\d{1,2}|base|value|prod|production|staging|dev|test|confirmation)?")
_ABOUT_A_SECRET = re.compile(
    r"(?:ids?|name|file|path|dir|ur[il]|endpoint|type|kind|field|label|header|prefix|pattern|regexp?|re|format|chars"
    r"|alphabet|algorithm|alg|method|version|ref|arn|length|len|size|at|time|date|expiry|ttl|address|hash|digest"
    r"|sha\d*|colou?r|class|user|host|provider)$"
)

_GAP = r"[ \t]{0,40}+"
_END_OF_NAME = r"""(?:\\?["'`]\]?|\*\*)?"""
_TYPE = (
    rf"(?:\??{_GAP}:{_GAP}[&a-z][\w&'.:<>\[\]|? ]{{0,40}}?"  # Python, TypeScript, Rust, Kotlin and Swift.
    r"|[ \t]{1,40}(?:as string|string|\[\]byte|text|n?varchar2?\(\w{1,5}\))"  # Visual Basic, Go and SQL.
    r"|\[\w{0,20}\]"  # C.
    r"| ?\{ ?get;[a-z; ]{0,20}\})"  # C#.
)
_STRING = r"(?:[bru@ln]|u8|r#)?" + QUOTED
_BARE = r"""(?P<bare>(?:(?!\\[n"]|&\w{1,30}=|</)[^\s"'`;,]){4,4000}+)"""
_TEXT_OF_AN_ELEMENT = r"\s{0,60}+(?:<!\[cdata\[)?(?P<quoted>[^<\s\]]{1,4000}+)\s{0,60}+(?:</|\]\])"
_REST_OF_A_LINE = r"""(?=[^\s;,]{0,100}[;,])(?P<bare>(?:(?![;,&]\w{1,30}=)[^\s"'`]){8,200}+)(?<![;,)])(?!\S)"""
"""A value in a file of settings, where a comma or a semicolon does not end it."""
_VALUE = f"(?:{_STRING}|{_BARE})"
_ASSIGNMENTS = tuple(
    re.compile(_END_OF_NAME + form)
    for form in (
        rf"(?P<sign>=){_REST_OF_A_LINE}",
        rf"{_GAP}(?P<sign>:=|=>|<-|\?=|\|\|=|:-|[:=])(?:\*\*)?{_GAP}{_VALUE}",
        rf"{_TYPE}?{_GAP}(?P<sign>:?=)\s{{0,40}}+(?:\(\s{{0,40}}+)?{_STRING}",
        rf" for [^\s=]{{1,100}} = {_STRING}",  # SQL's SET PASSWORD.
        rf"(?: (?:for|of)(?: [\w.@-]{{1,40}}){{1,3}}?)?(?: is| was|:)(?: now)?:? {_VALUE}",
        # A Kubernetes variable, or a pair of attributes or elements in XML.
        rf"""(?:,|</\w{{1,20}}>|>)?\s{{1,60}}+\\?["']?(?:parameter)?value\\?["']?{_GAP}[:=]{_GAP}{_VALUE}""",
        rf""",\\?"value\\?":{_STRING}""",
        r"(?:</\w{1,20}>|>)\s{0,60}+<(?:value|string)>" + _TEXT_OF_AN_ELEMENT,
        r"""(?: [\w:]{1,20}="[^"\n]{0,60}"){0,3}>""" + _TEXT_OF_AN_ELEMENT,
        # YAML's block of text or anchor, and the default of a Terraform variable.
        rf":(?: [|>]-?\r?\n| [&!][\w!]{{1,40}} ){_GAP}{_VALUE}",
        rf" \{{[^{{}}]{{0,200}}?\bdefault{_GAP}={_GAP}{_STRING}",
    )
)
"""The ways to give a name its value. They are matched where the name ends."""
_CALL = r"(?:new )?[\w:.\[\]!]{1,40}\((?:default ?= ?)?"
_HINTS = tuple(
    re.compile(_END_OF_NAME + form)
    for form in (
        rf"\s{{0,40}}+(?:\(|,|===?|!==?|\.equals\(| to )\s{{0,40}}+(?:default ?[=:] ?)?(?:{_CALL})?{_STRING}",
        rf"\)?{_GAP}(?:\|\||\?\?|\?:|or|\.unwrap_or\(|\.unwrap_or_else\(\|_\||\.orelse\(|\) ?\{{){_GAP}{_STRING}",
        rf"{_TYPE}?{_GAP}(?::?=|:){_GAP}(?:{_CALL}){{1,2}}{_STRING}",
        rf":\r?\n{_GAP}{_VALUE}",
        r" ?= ?\[\[(?P<quoted>[^\s\]]{1,200}+)\]\]",  # Lua.
        rf"(?:[ \t]{{1,40}}+(?:to |\| )?|\{{)(?:-string |-asplaintext )?{_VALUE}",
    )
)
"""Setters, `define(name, value)`, defaults, comparisons and a mere space, where the value is often something else."""
_DIRECTIVE = re.compile(r"\s*(?:#\s*define |ENV |ARG |[sS]et[eE]nv |setx |set\(|set \$|set -\w+ |machine .*)?[\w.-]*")
"""What precedes the name in a line such as `ENV DB_PASSWORD value`, where a space does assign."""
_USUAL_LINE_CHARS = 200

_PASSWORD_IN_PROSE = re.compile(r"\b(?:the|with|and) password$")
_LONG_VALUE = re.compile(r"""[^\s"'`;,&<]{200,4000}+""")
_EXPRESSION = re.compile(r"[&*!@$:+-]*[A-Za-z_]\w*[?!]?(?:[(\[{<]|\.[A-Za-z_(]|->|::)|[(\[{/\\#=]")
_IDENTIFIER = re.compile(r"[&*!_]*(?:[A-Z]{0,5}[a-z]{2,}\d{0,2}_?|[A-Z]{2,}\d{0,2}_?){1,8}+")
_PLAIN_WORDS = re.compile(r"[a-z]{6,}|[a-z]+(?:[-_][a-z]+){2,}|\d{6,}")
_SETTING_OF_A_FIELD = re.compile(
    r"required|optional|string|hidden|hashed|encrypted|invalid|enabled|disabled|default|prompt|masked|filtered|confirmation"
)


def spans_after_names(text: str, lowered: str) -> Iterator[Span]:
    """Yields the secrets that follow a telling name. `lowered` is the same text in small letters."""
    for word in _SECRET_WORDS:
        judged_until = 0
        for name in word.finditer(lowered):
            if name.start() < judged_until or not _ends_a_word(text, name) or _ABOUT_A_SECRET.search(name["rest"]):
                continue
            yield from _values_of(text, lowered, name)
            # A long value may repeat the name, and would else be judged again each time.
            long_value = _LONG_VALUE.match(lowered, name.end())
            if long_value:
                judged_until = long_value.end() - _USUAL_LINE_CHARS


def _ends_a_word(text: str, name: re.Match[str]) -> bool:
    """Tells `tokenForAdmin` and `TOKEN_2` from `tokenizer` and `PASSED`."""
    if not name["rest"][:1].isalpha():
        return True
    place = name.start("rest")
    return text[place - 1].islower() and text[place].isupper()


def _values_of(text: str, lowered: str, name: re.Match[str]) -> Iterator[Span]:
    if name[0].startswith("key") and not _KNOWN_KIND_OF_KEY.match(lowered, name.start()):
        if not text[name.start() : name.end()].isupper():  # `STRIPE_KEY` is a setting, and `cache_key` a variable.
            return
        is_exact = False
    else:
        is_exact = bool(_SAME_SECRET.fullmatch(name["rest"])) and not name[0].startswith(("auth", "credential"))
    for form in (*_ASSIGNMENTS, *_HINTS):
        found = form.match(lowered, name.end())
        if not found:
            continue
        span = _span_of(found)
        value = text[span.start : span.end]
        if found.groupdict().get("bare") and _is_code(text, name, found, value):
            continue
        if not is_exact:
            is_secret = looks_generated(value)
        elif form in _HINTS:
            is_secret = _is_secret_by_hint(text, name, found, value)
        elif name[0].startswith("p"):
            is_secret = could_be_password(value) or _is_password_of_plain_words(text, name, found, value)
        else:
            is_secret = could_be_key(value)
        if is_secret:
            yield span
            return


def _span_of(found: re.Match[str]) -> Span:
    """Returns the value without its quotes, and without the punctuation that closes what it stands in."""
    if found.groupdict().get("quoted"):
        return Span(*found.span("quoted"))
    value = found["bare"].rstrip(".:?)]}>\\")
    return Span(found.start("bare"), found.start("bare") + len(value))


def _is_code(text: str, name: re.Match[str], found: re.Match[str], value: str) -> bool:
    """Returns whether a value without quotes is an expression or a variable, and so no secret itself."""
    if _EXPRESSION.match(value):
        is_called = found["bare"].endswith((")", "]", "(", "[", "{")) or text.startswith(("'", '"', ","), found.end())
        return is_called or not looks_generated(value)
    if _is_environment_variable(text, name, found) or not _IDENTIFIER.fullmatch(value) or is_random(value):
        return False
    is_in_a_statement = text.startswith((",", ";", ")"), found.start("bare") + len(value))
    is_connection_string = found.groupdict().get("sign") == "=" and " " not in found[0] and text[name.start()].isupper()
    return (names_a_secret(value) and not value[0].isupper()) or (is_in_a_statement and not is_connection_string)


def _is_environment_variable(text: str, name: re.Match[str], found: re.Match[str]) -> bool:
    return text[name.start() : name.end()].isupper() and found[0].startswith("=") and " " not in found[0][:2]


def _is_secret_by_hint(text: str, name: re.Match[str], found: re.Match[str], value: str) -> bool:
    if looks_generated(value):
        return True
    if not name[0].startswith("p") or not could_be_password(value) or names_a_secret(value):
        return False
    if found.groupdict().get("quoted"):
        return True
    if _PASSWORD_IN_PROSE.search(text, max(name.start() - len(" with "), 0), name.end()):
        return value[0].isalpha()
    ends_the_line = text[found.end() : found.end() + 1] in ("", "\n", "\r", ";")
    before = text[max(name.start() - _USUAL_LINE_CHARS, 0) : name.start()]
    return ends_the_line and bool(_DIRECTIVE.fullmatch(before.rpartition("\n")[2]))


def _is_password_of_plain_words(text: str, name: re.Match[str], found: re.Match[str], value: str) -> bool:
    """A password such as `swordfish` is known only by its place: a string or a variable that is assigned."""
    is_assigned_string = found.groupdict().get("sign") and found.groupdict().get("quote") in ("'", '"')
    is_clear = name[0].startswith(("passw", "passphrase"))
    if not (_is_environment_variable(text, name, found) or (is_assigned_string and is_clear)):
        return False
    if names_a_secret(value) or _SETTING_OF_A_FIELD.fullmatch(value) or describes_a_secret(value):
        return False
    if is_placeholder(value) or is_path_or_address(value):
        return False
    is_a_phrase = " " in value and "$" not in value and _is_environment_variable(text, name, found)
    return is_a_phrase or bool(_PLAIN_WORDS.fullmatch(value))
