"""Splits an English statement into its subject, its verb and what it says, by word lists and word order."""

import re
from functools import lru_cache
from typing import NamedTuple

from synaptide.index.terms import analyse

NEGATION = re.compile(r"\b(?:not|no(?: longer)?|never|cannot|avoid|without|\w+n['’]t)\b", re.IGNORECASE)
BE = "be"
_TOKEN = re.compile(r"`[^`]+`|\d+(?:[.:,]\d+)*(?![\w-]*[\d_])|[-/]*\w+(?:[-./:]+\w+)*[+#]*|[<>=!]+|[:;%]")
_INSTEAD = re.compile(r"(?:, not|,? instead of|,? rather than|,? because|, since|, so) .*", re.IGNORECASE | re.DOTALL)
_ANY_MORE = re.compile(r"\b(?:any ?more|at most|at least|up to|by default)\b", re.IGNORECASE)
_PREPOSITIONS = frozenset(
    "in on at to from with by as into over under above below per via against after before for during within "
    "when if unless while until except ;".split()
)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Returns the stem of a plain word. A name with digits or signs is only put in lower case."""
    terms = analyse(word).terms if word.isalpha() and word not in _PREPOSITIONS else ()
    return terms[-1] if terms else word.lower()


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


_FORMS_OF_BE = frozenset("is are was were be been : =".split())
_AUXILIARIES = frozenset("do does did must should shall can may will".split())
_SKIPPED = frozenset(
    "the a an we our you it its their please now always all every currently current still also only just "
    "not no never longer".split()
)
_VERBS = stems(
    "accept add allow avoid build cache call come commit default depend deploy drop exclude expire format get go "
    "happen has have hold include install keep last limit listen live make name need pin prefer raise read require "
    "retry return run send set squash start store support take talk use write"
)
_NUMBERS = {word: str(n) for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}
_READ_AS = {"without": "with", "avoid": "use", **_NUMBERS}


class Phrase(NamedTuple):
    preposition: str
    """It is empty for the words that follow the verb directly."""
    words: tuple[str, ...]


class Clause(NamedTuple):
    subject: frozenset[str]
    """It has the qualifiers that come before the verb. An instruction has no subject."""
    verb: str
    phrases: tuple[Phrase, ...]
    is_negated: bool


@lru_cache(maxsize=8192)
def clause_of(text: str) -> Clause:
    """Returns the parts of a statement. A reason or a rejected alternative at its end is left out."""
    text = _ANY_MORE.sub(" ", _INSTEAD.sub("", text))
    tokens = _tokens(text)
    place = _place_of_verb(tokens)
    subject = frozenset(word for word in _content(tokens[:place]) if word not in _PREPOSITIONS)
    verb, said = _verb_and_rest(tokens[place:])
    return Clause(subject, verb, _phrases(said), bool(NEGATION.search(text)))


def _tokens(text: str) -> list[str]:
    text = re.sub(r"\bcan['’]t|\bwon['’]t|\bcannot", "can", text, flags=re.IGNORECASE)
    text = re.sub(r"n['’]t\b|['’]s\b", "", text)
    text = re.sub(r"(?<=\w) A\b", " `A`", text)  # In "Service A" it is a name, and no article.
    tokens = [token.lower() for token in _TOKEN.findall(text)]
    return [_READ_AS.get(token, token) for token in tokens]


def _content(tokens: list[str]) -> list[str]:
    kept = (token for token in tokens if token not in _SKIPPED and token not in _AUXILIARIES)
    return [stem(token.strip("`()") or token) for token in kept]


def _place_of_verb(tokens: list[str]) -> int:
    """Returns the place of the likeliest verb. Without one, a last number is taken for what is said of the rest."""
    places = [place for place, token in enumerate(tokens) if token not in _SKIPPED]
    for place in places:
        if tokens[place] in ("when", "if", "unless", "that", "which", ";") and place != places[0]:
            break
        if tokens[place] in _FORMS_OF_BE or tokens[place] in _AUXILIARIES:
            return place
    if places and _is_an_instruction(tokens, places[0]):
        return places[0]
    candidates = [place for place in places[1:] if _may_be_a_verb(tokens, place)]
    for place in candidates:
        if stem(tokens[place]) in _VERBS and place + 1 not in candidates:
            return place
    for place in candidates:
        if tokens[place].endswith(("s", "ed")):
            return place
    return next((place for place in places[1:][-2:] if tokens[place][0].isdigit()), len(tokens))


def _is_an_instruction(tokens: list[str], first: int) -> bool:
    before = set(tokens[:first])
    if before & {"we", "you", "always", "never", "please"}:
        return True
    return not before and stem(tokens[first]) in _VERBS and not tokens[first].endswith("s")


def _may_be_a_verb(tokens: list[str], place: int) -> bool:
    token, before = tokens[place], tokens[place - 1]
    if not token.isalpha() or token in _PREPOSITIONS or before in _PREPOSITIONS or before in ("the", "a", "an"):
        return False
    if token.endswith(("ss", "us")) or place == len(tokens) - 1:
        return False
    # In "Deploys of the shop happen", the verb agrees with the word before "of".
    head = tokens[tokens.index("of", 1) - 1] if "of" in tokens[1 : place - 1] else before
    return token.endswith(("s", "ed")) or (head.endswith("s") and stem(token) in _VERBS)


def _verb_and_rest(tokens: list[str]) -> tuple[str, list[str]]:
    """The verb of "is stored in Redis" is "store", and that of "is Redis" is "be"."""
    tokens = [token for token in tokens if token not in _SKIPPED and token not in _AUXILIARIES]
    if not tokens or tokens[0][0].isdigit():
        return BE, _content(tokens)
    if tokens[0] not in _FORMS_OF_BE:
        return stem("have" if tokens[0] == "has" else tokens[0]), _content(tokens[1:])
    is_passive = len(tokens) > 2 and re.fullmatch(r"[a-z]+ed|kept|built|written|sent|run|cut|set|held", tokens[1])
    return (stem(tokens[1]), _content(tokens[2:])) if is_passive else (BE, _content(tokens[1:]))


def _phrases(words: list[str]) -> tuple[Phrase, ...]:
    phrases = [Phrase("", ())]
    for word in words:
        if word in _PREPOSITIONS:
            phrases.append(Phrase(word, ()))
        else:
            phrases[-1] = phrases[-1]._replace(words=(*phrases[-1].words, word))
    return tuple(phrase for phrase in phrases if phrase.preposition or phrase.words)
