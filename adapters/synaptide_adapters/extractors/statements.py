"""Cuts code, settings or prose into statements, spelled so that comments and layout do not count.

Stored evidence holds hashes of these statements. A change to how they are cut or spelled is therefore a new format.
No grammar is used, so that any language is served, and so that a new release of a grammar marks no fact.
"""

import re
import sys
from functools import cache
from typing import NamedTuple

from synaptide_adapters.extractors.languages import Language

_STRING = (
    r"""(?:(?<!\w)[bfru]{1,2})?(?:(?P<long>\"\"\"|QQQ|`)(?P<lines>(?s:.*?))(?P=long)"""
    r"""|(?P<quote>["'])(?P<line>(?:\\.|(?!(?P=quote))[^\\\n]){0,2000})(?P=quote))"""
).replace("QQQ", "'" * 3)
_WORD_OR_SIGN = re.compile(r"""\w+|[^\w\s"'`\\]""")
_SENTENCE = re.compile(r"\S.*?(?:(?<=[.!?])(?=\s)|(?=\n\s*\n|\n\s*(?:[-*+#|]|\d+\.))|\Z)", re.DOTALL)
_JOINING = frozenset("=+&|?.")
"""A line that ends or starts with one of these goes on from its neighbour."""
_BEFORE_A_LIST = frozenset(("in", "return", "of", "else", "yield"))
_WITHIN_A_LINE = sys.maxsize
"""The indentation of a statement that does not start its line. Nothing is nested in it by indentation."""
_WORDS_OF_A_MESSAGE = 3
_NO_LAYOUT = str.maketrans("", "", " \t\n\r\f;,()\"'\\")
_SECTION = r"(?m:^)\[\[?[A-Za-z_][^\]\n]{0,200}\]\]?(?=[ \t\r]*(?:[#;\n]|\Z))"
"""The header of a section in TOML or INI. The keys after it stand within it, although they are not indented."""


class Statement(NamedTuple):
    code: str
    """Its tokens, with a space between each two. Quotes, brackets and commas are left out."""
    without_messages: str
    """The same without its strings of several words, which are mostly messages for people."""
    first: int
    """The number of its first line, counted from 0."""
    last: int
    parent: int
    """The place in the list of the statement in whose block it stands, or -1."""
    remark: str
    """The comments above it and beside it."""


def sentences(text: str) -> list[Statement]:
    """Returns the statements of a document."""
    found = []
    line = counted = 0
    for sentence in _SENTENCE.finditer(text):
        line += text.count("\n", counted, sentence.start())
        counted = sentence.start()
        words = " ".join(re.findall(r"\w+", sentence[0]))
        if words:
            found.append(Statement(words, words, line, line + sentence[0].count("\n"), -1, ""))
    return found


def statements(text: str, language: Language | None) -> list[Statement]:
    """Each element of a list or a table is a statement of its own, within the one that opens the list."""
    return _Cutter(text, language).run()


def bare_code(text: str, language: Language | None) -> str:
    """Returns the text without comments, docstrings, quotes and layout. That is much quicker than cutting it."""
    remarks = _remarks(language.line_comment if language else "", bool(language and language.indents))
    return remarks.sub(r"\g<kept>", text).translate(_NO_LAYOUT)


def without_comments(text: str, language: Language | None) -> str:
    """Returns the text without what looks like a comment. It serves where the whole file cannot be parsed."""
    return _remarks(language.line_comment if language else "", False).sub(r"\g<kept>", text)


def _comment(line_comment: str) -> str:
    """Returns the pattern of a language's comments. In an unknown language, the usual marks start one."""
    if not line_comment:
        return r"(?<!\S)(?:#|//) .*|<!--(?s:.*?)(?:-->|\Z)"
    if line_comment == "//":
        return r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
    return rf"(?<![$\w]){re.escape(line_comment)}.*"


@cache
def _remarks(line_comment: str, has_docstrings: bool) -> re.Pattern[str]:
    docstring = r"""(?m:^)[ \t]*r?(?P<doc>\"\"\"|QQQ)(?s:.*?)(?P=doc)|""".replace("QQQ", "'" * 3) * has_docstrings
    return re.compile(rf"{docstring}{_comment(line_comment)}|(?P<kept>{_STRING})")


@cache
def _tokens(line_comment: str) -> re.Pattern[str]:
    section = "(?!)" if line_comment else _SECTION
    return re.compile(
        rf"(?P<section>{section})|(?P<comment>{_comment(line_comment)})|{_STRING}|"
        rf"(?P<token>\n|\[\]|{_WORD_OR_SIGN.pattern})"
    )


class _Cutter:
    def __init__(self, text: str, language: Language | None) -> None:
        self._text, self._language = text, language
        self._indents = [len(line) - len(line.lstrip()) for line in text.split("\n")]
        self._found: list[Statement] = []
        self._line = 0
        self._brackets: list[str] = []
        """Those that are open. One that does not open a block or a list is noted as a parenthesis."""
        self._depth = 0
        """How many blocks and lists are open."""
        self._open: list[tuple[tuple[int, int], int]] = []
        """The depth and indentation of each statement that later ones may stand in, and its place."""
        self._words: list[str] = []
        self._plain_words: list[str] = []
        self._remarks: list[str] = []
        self._first = self._last = 0
        self._level = 0, 0
        self._previous = "\n"
        self._is_at_a_line_end = False

    def run(self) -> list[Statement]:
        for found in _tokens(self._language.line_comment if self._language else "").finditer(self._text):
            token = found["token"]
            if token == "\n":
                self._is_at_a_line_end = True
                self._previous = token
            elif found["section"]:
                self._take_section(found[0])
            elif found["comment"]:
                self._take_remark(found[0])
            else:
                self._end_at_a_line_end(token)
                if token:
                    self._take(token)
                else:
                    self._take_string(found)
                self._previous = token or "string"
            self._line += found[0].count("\n")
        self._end()
        return self._found

    def _take_section(self, header: str) -> None:
        self._end_at_a_line_end(None)
        self._add(_WORD_OR_SIGN.findall(header.strip("[]")), is_a_message=False)
        self._level, self._previous = (self._depth, -1), "]"
        self._end()

    def _take_remark(self, remark: str) -> None:
        if self._previous == "\n":
            self._end_at_a_line_end(None)
        self._remarks.append(remark)

    def _end_at_a_line_end(self, following: str | None) -> None:
        """Ends the statement if a line has ended since its last token, unless it was only wrapped there."""
        if not self._is_at_a_line_end:
            return
        language = self._language
        if language and self._words:
            is_in_brackets = bool(self._brackets) and (language.indents or self._brackets[-1] != "{")
            if is_in_brackets or self._words[-1] in _JOINING or following in _JOINING:
                self._is_at_a_line_end = following is None
                return
        self._is_at_a_line_end = False
        if self._words:
            self._end()

    def _take(self, token: str) -> None:
        if token in ("(", "[", "{"):
            is_an_index = self._previous.isidentifier() or self._previous in (")", "]")
            opens_a_list = token == "[" and (not is_an_index or self._previous in _BEFORE_A_LIST)
            self._brackets.append(token if token == "{" or opens_a_list else "(")
            if self._brackets[-1] != "(":
                self._end()
                self._depth += 1
        elif token in (")", "]", "}"):
            if self._brackets and self._brackets.pop() != "(":
                self._end()
                self._depth -= 1
        elif token == ";" or (token == "," and self._brackets[-1:] in (["["], ["{"])):
            self._end()
            while token == "," and self._open and self._open[-1][0][0] >= self._depth:
                self._open.pop()  # The next element stands beside this one, however it is indented.
        elif token != ",":
            self._add([token], is_a_message=False)

    def _take_string(self, found: re.Match[str]) -> None:
        content = found["lines"] if found["long"] else found["line"]
        is_a_docstring = found["long"] and not self._words and self._language and self._language.indents
        if is_a_docstring and not self._brackets:
            self._remarks.append(content)
            return
        is_a_message = self._language is not None and len(content.split()) >= _WORDS_OF_A_MESSAGE
        self._add(_WORD_OR_SIGN.findall(content) or ['""'], is_a_message)
        self._last += content.count("\n")

    def _add(self, tokens: list[str], is_a_message: bool) -> None:
        if not self._words:
            starts_its_line = self._previous == "\n"
            self._first = self._line
            self._level = self._depth, self._indents[self._line] if starts_its_line else _WITHIN_A_LINE
        self._last = self._line
        self._words += tokens
        if not is_a_message:
            self._plain_words += tokens

    def _end(self) -> None:
        if not self._words:
            return
        while self._open and self._open[-1][0] >= self._level:
            self._open.pop()
        parent = self._open[-1][1] if self._open else -1
        self._open.append((self._level, len(self._found)))
        spellings = " ".join(self._words), " ".join(self._plain_words)
        self._found.append(Statement(*spellings, self._first, self._last, parent, " ".join(self._remarks)))
        self._words, self._plain_words, self._remarks = [], [], []
