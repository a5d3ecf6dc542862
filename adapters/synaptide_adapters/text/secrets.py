"""Masks keys, tokens and passwords in text.

The providers' formats come from Kingfisher's rule set, which is scanned offline: nothing found is ever validated
against a provider. Three rules of our own cover what no provider's format identifies.
"""

import re
import string
import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_MASK_START = "[masked:"
_LONG_RUN = re.compile(r"[A-Za-z0-9_+/=.~-]{16,}")
_RANDOM_LOOKING = re.compile(r"[A-Za-z][0-9]+[A-Za-z]|[0-9][A-Za-z]+[0-9]|[a-z][A-Z]{2,}[a-z]|[0-9]{8}")
_MARKERS = re.compile(r"PRIVATE KEY|://[^\s/@]{0,200}:[^\s/@]{1,200}@")
_PLACEHOLDER = re.compile(
    r"[\[<{$%*].*|.*[{}].*|x+|\.+|pass|pwd|(my|your|the)?[_-]?(password|passwd|secret|token)|.*(example|changeme).*",
    re.IGNORECASE | re.DOTALL,
)
_AWS_KEY_ID = re.compile(r"(?:AKIA|ASIA)(?<![A-Za-z0-9]....)[A-Z2-7]{16}\b")
_AUTHORIZATION = re.compile(r"(?:Bearer|Basic|bearer) +([A-Za-z0-9_+/.~-]{16,4000}={0,2})")
_ASSIGNMENT = re.compile(
    r"""(?:password|passwd|secret|token|(?:api|access|secret|private|account)[_ -]?key)["']?[ \t]{0,8}"""
    r"""(?::=|=>|[:=]|\bis\b)[ \t]{0,8}"""
    r"""(?:["'`]([^\s"'`]{8,4000})["'`]|([\w+/=!@#%^*~-]{8,4000}+)(?![(\[]|\.\w))""",
    re.ASCII,
)
"""For text in small letters, which is searched several times faster than with `re.IGNORECASE`."""
_WORDS_OF_CODE = re.compile(r"[a-z]+\d{0,3}(?:[_./-][a-z]+\d{0,3})+|[A-Z]+\d{0,3}(?:_[A-Z]+\d{0,3})+")
_TERM_OF_ART = re.compile(
    r"""(?: (?: argon | [bs]crypt | yescrypt | pbkdf | hkdf | [ch]mac | sha(?:ke)? | md | blake | keccak | ripemd
              | crc | murmur | xxh(?:ash)? | aes | 3?des | x?chacha | x?salsa | poly | gcm | cbc
              | rsa | (?:ec|ed)?dsa | ecdhe? | ed | curve | sec[pt] | prime | brainpoolp | nistp | kyber | dilithium
              | pkcs | asn | base | utf | uuidv? | oauth | saml | tlsv? | sslv? | fido | (?:[hrep]s|[apx])(?=\d{3}) )
            (?: \d{1,5} (?: [a-z]{1,2}\d? | url(?:safe)? | sum | crypt )? )?
        )+ (?: ed | hashed | encoded | signed | encrypted )?
      | \d{0,5} (?: bits? | bytes? | char(?:acter)?s? | digits? | seconds? | minutes? | hours? | days? )
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""Algorithms, encodings and units, with their sizes and variants."""
_PLAIN_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d{1,5}")
_CHARACTERS_A_SWITCH = 4
_CLASSES = bytes.maketrans(
    (string.digits + string.ascii_uppercase + string.ascii_lowercase).encode(), b"0" * 10 + b"A" * 26 + b"a" * 26
)
_OF_NO_CLASS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_SWITCHES = (b"0A", b"0a", b"A0", b"a0", b"aA")
_loading = threading.Lock()


class Masked(NamedTuple):
    text: str
    kinds: tuple[str, ...]
    """What was found, such as `github-pat`, each once and in order of appearance."""


class _Span(NamedTuple):
    start: int
    end: int
    kind: str


def mask_secrets(text: str, asks_providers: bool = True) -> Masked:
    """Replace each secret by `[masked:<kind>]`. Lines keep their numbers, and masking twice is the same as once.

    Without `asks_providers` the result is good only for a text in which `has_provider_secret` finds nothing.
    """
    spans = [*(_provider_spans(text) if asks_providers else ()), *_generic_spans(text)]
    spans.sort(key=lambda span: (span.start, -span.end))
    pieces, kinds, done = [], [], 0
    for start, end, kind in spans:
        if end <= done or _PLACEHOLDER.fullmatch(text, start, end):
            continue
        if start >= done:
            pieces += [text[done:start], f"{_MASK_START}{kind}]"]
            kinds.append(kind)
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = end
    return Masked("".join([*pieces, text[done:]]), tuple(dict.fromkeys(kinds)))


def has_provider_secret(text: str) -> bool:
    return any(_provider_spans(text))


def load_rules_aside() -> None:
    """Spares whoever masks next the wait: under a second, but about ten the first time on a machine."""
    threading.Thread(target=load_rules, name="secret-rules", daemon=True).start()


def load_rules() -> "Scanner":
    with _loading:
        return _scanner()


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner(base64=False)


def _provider_spans(text: str) -> Iterator[_Span]:
    if not may_have_provider_secret(text):
        return
    # One byte for each character keeps the offsets, and no rule looks beyond ASCII.
    for finding in load_rules().scan(text.replace("\0", " ").encode("ascii", "replace")):
        if finding.visible:
            kind = re.split(r"[./]", finding.rule_id)[-1].replace("generic-credential-uri", "url-password")
            yield _Span(finding.location["start_offset"], finding.location["end_offset"], kind)


def may_have_provider_secret(text: str) -> bool:
    """Most text has nothing shaped like a key, and then the rules need not even be loaded."""
    return bool(_MARKERS.search(text)) or any(_may_be_key(run[0]) for run in _LONG_RUN.finditer(text))


def _may_be_key(run: str) -> bool:
    return bool(_RANDOM_LOOKING.search(run)) or _is_random(run)


def _generic_spans(text: str) -> Iterator[_Span]:
    for found in _AWS_KEY_ID.finditer(text):
        yield _Span(*found.span(), "aws-access-key")
    for found in _AUTHORIZATION.finditer(text):
        if _is_random(found[1]):
            yield _Span(*found.span(1), "authorization")
    for found in _ASSIGNMENT.finditer(text.encode("ascii", "replace").lower().decode()):
        group = 1 if found[1] else 2
        value = text[found.start(group) : found.end(group)]
        has_digit_and_letter = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
        is_a_name = _WORDS_OF_CODE.fullmatch(value) or "://" in value or _describes_a_secret(value)
        if not is_a_name and (has_digit_and_letter or _is_random(value)):
            yield _Span(*found.span(group), "credential")


def _describes_a_secret(value: str) -> bool:
    """Whether it says how a secret is made or kept, as `argon2id`, `RS256-signed` and `32-byte` do."""
    parts = re.split(r"[-_/+]", value)
    others = [part for part in parts if not _TERM_OF_ART.fullmatch(part)]
    return len(others) < len(parts) and all(map(_PLAIN_PART.fullmatch, others))


def _is_random(value: str) -> bool:
    """Whether it switches among capitals, small letters and digits more often than words and names do."""
    classes = value.encode("ascii", "ignore").translate(_CLASSES, _OF_NO_CLASS)
    return sum(map(classes.count, _SWITCHES)) * _CHARACTERS_A_SWITCH > len(value)
