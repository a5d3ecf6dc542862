"""Cuts a file into statements: its lines as they would be whatever a formatter did, without comments."""

import re
from functools import lru_cache
from itertools import pairwise

from synaptide_adapters.extractors import syntax
from synaptide_adapters.extractors.contents import content_of
from synaptide_adapters.extractors.text_files import is_document

_TOKEN = re.compile(r"""(?<!\w)[fru](?=["'])|(\w+|\n|[^\w\s"'`\\])""")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n\s*(?=[-*+#|]|\d+\.)")
_REMARK = re.compile(r"(?:^|(?<=\s))(?:#|//) .*", re.MULTILINE)
_OPERATORS = frozenset("=+&|?.")


@lru_cache(maxsize=64)
def statements(path: str, text: str) -> tuple[str, ...]:
    """Each as its tokens with a space between. Commas and braces end one too, so a long list is many."""
    if is_document(path):
        return tuple(filter(None, (" ".join(re.findall(r"\w+", part)) for part in _SENTENCE_END.split(text))))
    content = content_of(path, text)
    language = content.language if content and content.code == text else None
    if language:
        source = text.encode()
        text = syntax.without_comments(source, syntax.parse(language, source)).decode()
    else:
        text = _REMARK.sub("", text)
    tokens = [*filter(None, _TOKEN.findall(text)), ";", ";"]
    braces_wrap = language is not None and language.indents
    found: list[str] = []
    words: list[str] = []
    brackets: list[str] = []
    for token, following in pairwise(tokens):
        if token in "([{":
            brackets.append(token)
        elif token in ")]}" and brackets:
            brackets.pop()
        if token == "\n":
            is_wrapped = bool(language and brackets) and (braces_wrap or brackets[-1] != "{")
            if is_wrapped or (language and words and (words[-1] in _OPERATORS or following in _OPERATORS)):
                continue
        if token in "\n,;{}":
            found += [" ".join(words)] if words else []
            words = []
        elif token not in "()[]":
            words.append(token)
    return tuple(found)
