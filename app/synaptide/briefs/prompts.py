"""Tells a prompt that says something from small talk, a slash command or a machine's notice."""

import re

from synaptide.index.terms import terms
from synaptide_schema.advice import REVIEW

_WRAPPED = re.compile(r"<(hook_context|system-reminder|ide_\w+|environment_context)>.*?</\1>", re.DOTALL)
"""What a host puts around the user's words."""
_NOTICE = re.compile(
    r"<(?:[a-z]+[-_][\w-]+|skill|instructions)[\s>]|/[\w:.-]+(?:\s[^?]*)?$|![a-z]|\[Request interrupted"
    r"|Caveat: The messages below|This session is being continued|Stop hook feedback|# AGENTS\.md instructions|System: "
)
_SMALL_TALK = frozenset(
    terms(
        """
        yes yeah yep yup y nope nah n ok okay k sure fine good great nice cool perfect awesome excellent lgtm right
        thanks thank thx ty cheers please pls hi hello hey morning evening today bye sorry oops hmm wow ah oh lol
        go ahead on continue proceed carry keep going resume next again retry try once more now just still also too
        do done doing make fix ship finish wait stop hold cancel undo skip leave commit push merge save apply accept
        look looks sound sounds seem work worked works job well very much really all both everything thing way one
        let lets agree agreed exactly correct wrong got see understood didn doesn don isn won up out off back here
        first second last other option step rest same fail broken help change
        danke ja nein weiter gracias si vale merci oui non obrigado sim да нет спасибо 好 好的 继续 谢谢 はい ありがとう
        """
    )
)
_CORRECTION = re.compile(
    r"\W*(?:(?:no|wrong|stop|wait)(?=\s*[^\w\s]|$)|no (?:use|not|i|that)\b|nope|actually|instead|never\b"
    r"|(?:please )?(?:don['’]?t|do not)\b(?! forget)"
    r"|not (?:like )?that|that(?:['’]?s| is) (?:not|wrong)|i (?:said|told|meant|asked)"
    r"|you (?:should|must|forgot|broke|missed)|(?:undo|revert) th)",
    re.IGNORECASE,
)
_LASTING = re.compile(
    r"(?:^|[.!,;:—–] +|\n|\b(?:and|but|please|we|you|we should|you should|you must|should|must) )"
    r"(?:(?:never|always) (?!mind\b|\w+ed\b|\w+[^s]s\b|(?:got|get|see|have|be)\b)"
    r"|(?:don['’]?t|do not) ever |no longer use |stop (?:using|adding|writing|running|editing) )\w"
    r"|\b(?:must|should) (?:never|always) (?:have|be) \w"
    r"|(?:^|, )going forward\b|\b(?:from now on|in (?:the )?future,|as a rule|our convention|how many times"
    r"|i(?:['’]ve| have)? (?:already )?told you)\b"
    r"|\b(?:don['’]?t|do not|only|we) use\b.{0,80}\b(?:in this (?:project|repo|codebase)|here|anywhere)\b"
    r"|\bwe (?:don['’]?t|do not) (?:use|allow|edit|commit|import|do)\b|\bwe use \S+(?: \S+)?, not\b",
    re.IGNORECASE,
)
_PASTED = re.compile(r"```.*?```|^>.*?$", re.DOTALL | re.MULTILINE)
_RULE_CHARS = 1000
"""A longer prompt is a specification or a report, whose "never" and "always" are about its own task."""
_LOOKS_BACK = re.compile(
    r"\b(?:last (?:time|session|task|week)|(?:previous|earlier) (?:session|task|conversation)|yesterday"
    r"|leave off|left off|(?:did|have|were|was) (?:we|you|i) (?:already )?(?:tr[yi]|do|work|change)\w*)\b",
    re.IGNORECASE,
)
_SLASH_COMMAND = re.compile(r"(?:<command-message>.*?)?(?:<command-name>)?(/[\w:.-]+)(?=[\s<]|$)(.*)", re.DOTALL)
_HOUSEKEEPING = re.compile(r"/(?:compact|compress|model|cost|context|status|usage|config|permissions|hooks|mcp|help)")
_CHARS_JUDGED = 300


def users_words(prompt: str) -> str:
    """Nothing, unless a person has said something of their own that has a subject."""
    text = _WRAPPED.sub("", prompt).strip()
    if _NOTICE.match(text) or REVIEW.partition("\n")[0] in text:
        return ""
    is_small_talk = len(text) < _CHARS_JUDGED and all(term in _SMALL_TALK or _is_choice(term) for term in terms(text))
    return "" if is_small_talk and not looks_back(text) else text


def slash_command(prompt: str) -> str:
    """The command with its arguments, if the prompt is one that may set the agent a task."""
    found = _SLASH_COMMAND.match(prompt.strip())
    if not found or _HOUSEKEEPING.fullmatch(found[1]):
        return ""
    return " ".join([found[1], *re.sub(r"</?command-\w+>", " ", found[2]).split()])


def _is_choice(term: str) -> bool:
    """The letter or number of an option, and not the number of an error or an issue."""
    return term.isascii() and len(term) < (len("404") if term.isdigit() else 2)


def is_correction(text: str) -> bool:
    return bool(_CORRECTION.match(text))


def states_a_rule(text: str) -> bool:
    """Tells whether the user seems to say how things are to be done from now on. A question does not."""
    said = _PASTED.sub("", text)
    sentences = re.split(r"(?<=[.!?])\s+", said) if len(said) <= _RULE_CHARS else []
    return any(_LASTING.search(sentence) for sentence in sentences if not sentence.endswith("?"))


def looks_back(question: str) -> bool:
    return bool(_LOOKS_BACK.search(question))
