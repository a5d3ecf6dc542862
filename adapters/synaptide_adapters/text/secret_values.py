"""Tells a secret from the names, placeholders and ordinary words that stand in the same places."""

import re
import string
from typing import NamedTuple

QUOTED = r"""\\?(?P<quote>["'`])(?P=quote){0,2}(?P<quoted>(?:(?!\\?(?P=quote))[^\n]){1,4000}+)\\?(?P=quote)"""
"""A pattern for a string on one line. Its quotes may be tripled, or escaped as they are within JSON."""

_PLACEHOLDER = re.compile(
    r"""\*.* | <.*> | \[.*\] | %\(.* | %[a-z_]*%? | [^{]*+\{.*\}.* | \$\(.*
      | .*(?:\$\{|\$\(\w+[ )]|\{\{|\*\*\*|\.\.\.).* | [x_-]+ | \W*
      | (?:my|your|the|a|some|new|old|db|user)? [_-]? (?:pass|password|passwd|pwd?|secret|token) s?
      | your[_-].* | .*[_-]here | .*(?:example|change[_-]?me|placeholder|redacted).*
      | true | false | null | none | nil | undefined | yes | no
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_VARIABLE = re.compile(r"[$@][A-Za-z_][\w:.>-]*|\$\d|\$[\w$]*/.*")
_PATH_OR_ADDRESS = re.compile(r"(?:~|\.{0,2})(?:/[\w.-]+)+/?|[A-Za-z]:\\.*|[\w.+-]+@[\w-]+(?:\.[a-z]+)+")
_WORDS_OF_CODE = re.compile(r"_*[a-z]+\d{0,3}(?:[_./:-]+[a-z]+\d{0,3})+|_*[A-Z]+\d{0,3}(?:_[A-Z]+\d{0,3})+")
_TERM_OF_ART = re.compile(
    r"""(?: (?: argon | [bs]crypt | yescrypt | pbkdf | hkdf | [ch]mac | sha(?:ke)? | md | blake | keccak | ripemd
              | crc | murmur | xxh(?:ash)? | aes | 3?des | x?chacha | x?salsa | poly | gcm | cbc
              | rsa | (?:ec|ed)?dsa | ecdhe? | ed | curve | sec[pt] | prime | brainpoolp | nistp | kyber | dilithium
              | pkcs | asn | base | utf | uuidv? | oauth | saml | tlsv? | sslv? | fido | (?:[hrep]s|[apx])(?=\d{3})
              | u?int | float | [ui](?=\d) | rfc | iso | cve | v(?=\d) )
            (?: \d{1,5}+ (?: url(?:safe)? | sum | crypt | [a-z]{1,2}\d? )? )?
        ){1,4} (?: ed | hashed | encoded | signed | encrypted )?
      | \d{0,5} (?: bits? | bytes? | char(?:acter)?s? | digits? | seconds? | minutes? | hours? | days? )
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""Algorithms, encodings, types and units, with their sizes and variants."""
_RATE_OR_RULE = re.compile(r"\d+/\d*[a-z]+(?:[/,].*)?|[a-z]+(?::\d+)?(?:\|[a-z_]+(?::\d+)?)+|\^.*\$")
"""A limit such as `5/minute`, a list of checks such as `required|min:8`, or a regular expression."""
_PLAIN_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d{1,5}")
_SYMBOL_WITHIN_A_WORD = re.compile(r"[A-Za-z][!@#$%^&*]+[A-Za-z]")
_NAMES_A_SECRET = re.compile(r"pass|pwd|secret|token|key|credential", re.IGNORECASE)
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 8
_CHARACTERS_A_SWITCH = 4
_CLASSES = bytes.maketrans(
    (string.digits + string.ascii_uppercase + string.ascii_lowercase).encode(), b"0" * 10 + b"A" * 26 + b"a" * 26
)
_OF_NO_CLASS = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_SWITCHES = (b"0A", b"0a", b"A0", b"a0", b"aA")


class Span(NamedTuple):
    """Where a secret lies in a text, and what kind of secret it is."""

    start: int
    end: int
    kind: str = "credential"


def is_placeholder(value: str) -> bool:
    """Returns whether the value only stands for a secret, as `$PASSWORD`, `<token>` and `changeme` do."""
    if _PLACEHOLDER.fullmatch(value):
        return True
    if _VARIABLE.fullmatch(value) or value.startswith(("[", "<", "{", "(")):
        return len(value) < _SHORTEST_KEY or not is_random(value)
    return False


def is_path_or_address(value: str) -> bool:
    """Returns whether the value is a file's path, a URL or an email address."""
    if "://" in value:
        return True
    return bool(_PATH_OR_ADDRESS.fullmatch(value)) and not is_random(value)


def names_a_secret(value: str) -> bool:
    """Returns whether the value holds a word such as `password`, as the name of a field or a variable would."""
    return bool(_NAMES_A_SECRET.search(value))


def could_be_password(value: str) -> bool:
    """Returns whether the value is shaped like a password that a person chose: letters with digits or symbols."""
    if len(value) < _SHORTEST_PASSWORD or not _is_one_opaque_word(value):
        return False
    if _has_digit_and_letter(value) or _SYMBOL_WITHIN_A_WORD.search(value):
        return True
    return len(value) >= _SHORTEST_KEY and is_random(value)


def could_be_key(value: str) -> bool:
    """Returns whether the value is shaped like a key or a token, which is longer than the shortest passwords."""
    if len(value) < _SHORTEST_KEY or not _is_one_opaque_word(value):
        return False
    return _has_digit_and_letter(value) or is_random(value)


def looks_generated(value: str) -> bool:
    """Returns whether the value is so unlike any word that a weak hint is enough to take it for a secret."""
    return could_be_key(value) and _has_digit_and_letter(value) and is_random(value)


def is_random(value: str) -> bool:
    """Returns whether the value switches among capitals, small letters and digits more often than names do."""
    classes = value.encode("ascii", "ignore").translate(_CLASSES, _OF_NO_CLASS)
    return sum(map(classes.count, _SWITCHES)) * _CHARACTERS_A_SWITCH > len(value)


def describes_a_secret(value: str) -> bool:
    """Returns whether the value says how a secret is made or kept, as `argon2id` and `32-byte` do."""
    parts = re.split(r"[-_/+.]", value)
    others = [part for part in parts if not _TERM_OF_ART.fullmatch(part)]
    return len(others) < len(parts) and all(map(_PLAIN_PART.fullmatch, others))


def _is_one_opaque_word(value: str) -> bool:
    if " " in value or "\t" in value or _WORDS_OF_CODE.fullmatch(value) or _RATE_OR_RULE.fullmatch(value):
        return False
    return not (is_placeholder(value) or is_path_or_address(value) or describes_a_secret(value))


def _has_digit_and_letter(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))
