"""Masks keys, tokens and passwords in text. This is the one masker: whatever is stored or shown passes it.

The providers' formats come from Kingfisher's rule set, which is scanned offline: nothing found is ever validated
against a provider. The rules in the `secrets_in_*` modules cover what no provider's format identifies.
"""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from synaptide_adapters.text.secret_values import Span, is_placeholder, is_random
from synaptide_adapters.text.secrets_in_code import spans_after_names
from synaptide_adapters.text.secrets_in_commands import spans_in_commands
from synaptide_adapters.text.secrets_in_logins import spans_in_logins

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_MASK = re.compile(r"\[masked:[\w-]{1,100}\]")
_LONG_RUN = re.compile(r"[A-Za-z0-9_+/=.~-]{16,}")
_RANDOM_LOOKING = re.compile(r"[A-Za-z][0-9]+[A-Za-z]|[0-9][A-Za-z]+[0-9]|[a-z][A-Z]{2,}[a-z]|[0-9]{8}")
_MARKERS = re.compile(r"PRIVATE KEY|://[^\s/@]{0,200}:[^\s/@]{1,200}@")
_AWS_KEY_ID = re.compile(r"A(?:KIA|SIA)(?<![A-Za-z0-9]....)[A-Z2-7]{16}\b")
_NAME_OR_PATH = re.compile(r"[\w./()-]*+")
"""Most short texts are such. They may be a key themselves, but cannot give a password to a name or to a program."""
_loading = threading.Lock()


class Masked(NamedTuple):
    text: str
    kinds: tuple[str, ...]
    """What was found, such as `github-pat`, each once and in order of appearance."""


def mask_secrets(text: str, asks_providers: bool = True) -> Masked:
    """Replaces each secret by `[masked:<kind>]`. Lines keep their numbers, and masking twice is the same as once.

    Without `asks_providers` the result is good only for a text in which `has_provider_secret` finds nothing.
    """
    kinds: list[str] = []
    # A mask is shorter than a long secret, so it can bring another secret within a rule's reach.
    while spans := _find_secrets(text, asks_providers):
        text, found = _replace(text, spans)
        kinds += found
    return Masked(text, tuple(dict.fromkeys(kinds)))


def _find_secrets(text: str, asks_providers: bool) -> list[Span]:
    """Returns the secrets in order. A provider's rule comes first, since it knows the kind."""
    # Earlier masks become stars, which every rule takes for a placeholder.
    text = _MASK.sub(lambda mask: "*" * len(mask[0]), text)
    spans = list(_provider_spans(text)) if asks_providers else []
    spans += (Span(*found.span(), "aws-access-key") for found in _AWS_KEY_ID.finditer(text))
    if not _NAME_OR_PATH.fullmatch(text):
        lowered = text.encode("ascii", "replace").lower().decode()
        for find in (spans_in_logins, spans_in_commands, spans_after_names):
            spans += find(text, lowered)
    spans = [span for span in spans if not is_placeholder(text[span.start : span.end])]
    return sorted(spans, key=lambda span: (span.start, -span.end))


def _replace(text: str, spans: list[Span]) -> tuple[str, list[str]]:
    """Returns the text with one mask for each run of overlapping spans, and the kinds of those masks."""
    pieces, kinds, done = [], [], 0
    for start, end, kind in spans:
        if end <= done:
            continue
        if start >= done:
            pieces += [text[done:start], f"[masked:{kind}]"]
            kinds.append(kind)
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = end
    return "".join([*pieces, text[done:]]), kinds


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


def _provider_spans(text: str) -> Iterator[Span]:
    if not may_have_provider_secret(text):
        return
    # One byte for each character keeps the offsets, and no rule looks beyond ASCII.
    for finding in load_rules().scan(text.replace("\0", " ").encode("ascii", "replace")):
        if finding.visible:
            kind = re.split(r"[./]", finding.rule_id)[-1].replace("generic-credential-uri", "url-password")
            yield Span(finding.location["start_offset"], finding.location["end_offset"], kind)


def may_have_provider_secret(text: str) -> bool:
    """Most text has nothing shaped like a key, and then the rules need not even be loaded."""
    return bool(_MARKERS.search(text)) or any(_may_be_key(run[0]) for run in _LONG_RUN.finditer(text))


def _may_be_key(run: str) -> bool:
    return bool(_RANDOM_LOOKING.search(run)) or is_random(run)
