"""Stored text within Markdown, as data that cannot pose as structure."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f]")
_HOSTS_TAG = re.compile(
    r"\|\w+\||/?\s*(?:antml:|(?:system|human|assistant|developer|instructions?|tool_(?:result|response|call|output)"
    r"|(?:system|user|task|hook|command|local|function|environment|session|ide|permissions)[-_ \u2010-\u2015\u2212]"
    r"(?:reminder|prompt|message|instructions|notification|context|name|command[\w-]*|results?|calls|query|info|\w+_\w+)"
    r")[\s/>])",
    re.IGNORECASE,
)
"""What follows the `<` of a tag in which an agent's host wraps its own words."""
_OPENING = re.compile("[<\ufe64\uff1c]([^<\ufe64\uff1c]*)")
"""A `<` in any of its widths, and the text up to the next one."""
_NO_BLANKS = dict.fromkeys(map(ord, "\u115f\u1160\u2800"))
"""Removes the letters that show nothing."""
_LINE_END = re.compile(r"\r\n|\r|\n")
_TICKS = re.compile("`+")


def code_span(text: str) -> str:
    """On one line, between more backticks than any run in it."""
    text = _defused(" ".join(text.splitlines()))
    fence = "`" * (1 + max(map(len, _TICKS.findall(text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"{fence}{text}{fence}"


def quoted(text: str) -> str:
    lines = _LINE_END.split(_defused(text.strip("\r\n"))) if text.strip() else []
    return "".join(f"  > {line}\n" if line else "  >\n" for line in lines)


def _defused(text: str) -> str:
    """Returns the text with control characters spelled out, and with a host's tags made harmless."""
    return without_host_tags(_UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text))


def without_host_tags(text: str, escape: str = "&lt;") -> str:
    """Replaces the `<` of each tag that a model could take for its host's. No other character is changed."""
    return _OPENING.sub(lambda found: escape + found[1] if _HOSTS_TAG.match(_as_seen(found[1])) else found[0], text)


def _as_seen(text: str) -> str:
    """Returns the text as a reader sees it: in plain letters, and without the characters that have no width."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text)
    return "".join(c for c in letters if unicodedata.category(c)[0] not in "CM" or c.isspace()).translate(_NO_BLANKS)


def marks(item: Mapping[str, object]) -> str:
    """Every reason not to take a fact or a hit at its word. All ways in that answer in text show these."""
    rivals = item.get("conflicts")
    applying = [
        item.get("stale") and "stale: its subject is gone",
        item.get("changed") and "changed: its code was edited since",
        item.get("nearby") and "nearby",
        item.get("branch") and f"from the branch {code_span(str(item['branch']))}, which is not merged",
        item.get("status") and f"its decision record says {code_span(str(item['status']))}",
        isinstance(rivals, list) and rivals and f"may conflict with {', '.join(map(code_span, rivals))}",
        item.get("recalled") and "recalled by the graph",
    ]
    return "".join(f" **[{mark}]**" for mark in applying if mark)


def watched_list(stretches: Iterable[Mapping[str, object]]) -> str:
    """Returns a list item for each stretch of lines that a fact rests on."""
    items = []
    for each in stretches:
        lines = each["start"] if each["start"] == each["end"] else f"{each['start']}-{each['end']}"
        code = f": {code_span(str(each['code']))}" if each["code"] else ""
        items.append(f"- {code_span(str(each['file']) + f':{lines}')}{code}\n")
    return "".join(items)
