"""Stored text within Markdown, as data that cannot pose as structure."""

import re

_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")
_TAG = re.compile(r"<(?=/[A-Za-z]|[!?]|[A-Za-z][\w:]*[-_:][\w:-]*[\s>])")
_TICKS = re.compile("`+")


def code_span(text: str) -> str:
    """On one line, between more backticks than any run in it."""
    text = _defused(" ".join(text.splitlines()))
    fence = "`" * (1 + max(map(len, _TICKS.findall(text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"{fence}{text}{fence}"


def quoted(text: str) -> str:
    return "".join(f"  > {line}".rstrip() + "\n" for line in _defused(text).strip().splitlines())


def _defused(text: str) -> str:
    """Without invisible characters, and without the kind of tag that an agent's host wraps its own words in."""
    return _TAG.sub("&lt;", _UNSEEN.sub("", text.replace("\x85", "\n")))
