"""Finds the code in a Vue or Svelte component, and keeps each part of it on its own line."""

import re
from collections.abc import Iterator

from synaptide_adapters.extractors.languages import LANGUAGES, Language

_ATTRIBUTES = r"""((?:\s(?:"[^"]*"|'[^']*'|[^<>"'])*)?)"""
_BLOCK = re.compile(rf"<!--.*?(?:-->|\Z)|<(script|style){_ATTRIBUTES}(?<!/)>(.*?)(?:</\1\s*>|\Z)", re.DOTALL)
_LANG = re.compile(r"""\blang\s*=\s*["']?(\w+)""")
_DATA_TYPE = re.compile(r"""\btype\s*=\s*["']?[\w/+-]*(?:json|template|html|importmap)""")
_SETUP = re.compile(r"\ssetup\b")
_DIALECTS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}

_VUE_EXPRESSION = re.compile(
    r"""\{\{((?:(?!\{\{).)*?)\}\}|\s(?:v-|[:@])[\w:.\[\]-]+=(?:"([^"]*)"|'([^']*)')""", re.DOTALL
)
_SVELTE_EXPRESSION = re.compile(r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}|\s(?:use|transition|in|out|animate):(\w+)")
_BINDING = re.compile(
    r"""\sv-for=["']([^"']*?)\s(?:in|of)\s|\s(?:v-slot[\w:-]*|#[\w-]+)=["']([^"']*)"""
    r"""|\{#each\s[^{}]*?\sas\s([\w\s,:{}\[\]]*)|\{:(?:then|catch)\s([^}]*)|\slet:(\w+)"""
)
"""A template's own variables, those of its loops and slots, hide the script's names."""
_TAG = re.compile(r"<([A-Z][\w.]*|[a-z]\w*(?:-\w+)+)")
_STRING_OR_KEY = re.compile(r""""[^"\n]*"|'[^'\n]*'|(?:`|\})[^`{}]*(?:`|\$\{)|(?<=[{,])\s*\w+\s*:""")
_NAME = re.compile(r"(?<![\w$.])(?:\.\.\.)?((?![\d])[\w$]+(?:\??\.(?![\d])[\w$]+)*)(\s*\()?")
_WORD = re.compile(r"[\w$]+")
_KEYWORDS = frozenset(
    "as async await break case catch class const continue debugger default delete do else export extends false "
    "finally for from function if import in instanceof let new null of return super switch this throw true try type "
    "typeof undefined var void while with yield".split()
)

Part = tuple[int, str]
"""A place in the component's text, and the code that stands for what is there."""


def component_code(path: str, text: str) -> tuple[Language, str]:
    """Returns the language of the scripts, and the scripts with a statement for each name that the template uses."""
    blocks = list(_BLOCK.finditer(text))
    scripts = [block for block in blocks if block[1] == "script" and not _DATA_TYPE.search(block[2])]
    parts = [(script.start(3), script[3]) for script in scripts]

    is_svelte = path.lower().endswith(".svelte")
    # Without `setup`, a Vue template sees the component's options, and not the names of the script.
    if is_svelte or any(_SETUP.search(script[2]) for script in scripts):
        known = {word for script in scripts for word in _WORD.findall(script[3])} - _KEYWORDS
        template = _BLOCK.sub(_spaces, text)
        known -= {word for found in _BINDING.finditer(template) for word in _WORD.findall(found[found.lastindex or 0])}
        for place, name, call in _names_in(template, _SVELTE_EXPRESSION if is_svelte else _VUE_EXPRESSION):
            if _WORD.findall(name)[0] in known:
                parts.append((place, f";{name}{call};"))

    written = (lang for script in scripts for lang in _LANG.findall(script[2]))
    dialect = next((_DIALECTS[lang] for lang in written if lang in _DIALECTS), "javascript")
    return LANGUAGES[dialect], _on_their_lines(text, parts)


def _names_in(template: str, expression_pattern: re.Pattern[str]) -> Iterator[tuple[int, str, str]]:
    """Yields the place of each name in the template's tags and expressions, the name, and `()` if it is called."""
    for tag in _TAG.finditer(template):
        yield tag.start(), "".join(word[0].upper() + word[1:] for word in tag[1].split("-")).rstrip("."), ""
    for expression in expression_pattern.finditer(template):
        group = expression.lastindex or 0
        for name in _NAME.finditer(_STRING_OR_KEY.sub(_spaces, expression[group])):
            yield expression.start(group) + name.start(), name[1], "()" if name[2] else ""


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _on_their_lines(text: str, parts: list[Part]) -> str:
    pieces = []
    last_place = 0
    missing_lines = 0
    for place, code in sorted(parts):
        missing_lines += text.count("\n", last_place, place)
        pieces.append("\n" * missing_lines + code)
        last_place, missing_lines = place, -code.count("\n")
    return "".join(pieces) + "\n"
