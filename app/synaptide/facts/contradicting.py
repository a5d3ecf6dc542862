"""Decides whether two clauses say things of one subject that cannot both be true."""

from synaptide.facts.clauses import BE, Clause, Phrase, stem, stems

_CONDITIONS = frozenset(("when", "if", "unless", "while", "until", "except", "during", ";"))
_PLACES = frozenset(("in", "on"))
_VERBS_OF_PLACE = stems("store keep kept live write written run host happen deploy listen save build built")
"""After these, "in" or "on" gives the value. After other verbs it says where the statement holds."""
_VERBS_OF_ONE_OBJECT = stems("use prefer return raise default set go come become equal target pick choose") | {BE}
"""A thing can call or support many others, but it returns or defaults to only one."""
_OPPOSITES = frozenset(
    frozenset(map(stem, pair.split("/")))
    for pair in """
    enable/disable include/exclude allow/forbid allow/deny allow/block accept/reject keep/drop keep/delete on/off
    before/after above/below over/under up/down required/optional public/private true/false first/last
    oldest/newest ascending/descending manually/automatically respect/ignore show/hide sync/async
    """.split()
)
_OPPOSING_PREFIXES = ("un", "in", "im", "a", "non", "non-", "dis")
_UNITS = (
    stems("ms s millisecond second sec minute min hour h day week month year"),
    stems("byte kb mb gb tb kib mib gib"),
)
_FREQUENCIES = stems("hourly daily nightly weekly monthly quarterly yearly")


def contradict(one: Clause, other: Clause) -> bool:
    """Two clauses contradict if they have one subject and differ only in a negation, an opposite or one value."""
    if one.subject != other.subject:
        return False
    if one.is_negated != other.is_negated:
        return _denies(one, other) if one.is_negated else _denies(other, one)
    if _differ_by_an_opposite(one, other):
        return True
    if one.is_negated or one.verb != other.verb:
        return False
    # What only one of them goes on to say is a detail.
    pairs = zip(one.phrases, other.phrases, strict=False)
    differing = [place for place, (ours, theirs) in enumerate(pairs) if ours != theirs]
    return len(differing) == 1 and _are_rival_values(one, other, differing[0])


def _words(clause: Clause) -> list[str]:
    words = [word for phrase in clause.phrases for word in (phrase.preposition, *phrase.words) if word]
    return words if clause.verb == BE else [clause.verb, *words]


def _denies(denial: Clause, claim: Clause) -> bool:
    """A denial that says more than the claim is an exception to it."""
    return bool(_words(denial)) and set(_words(denial)) <= set(_words(claim))


def _differ_by_an_opposite(one: Clause, other: Clause) -> bool:
    ours, theirs = _words(one), _words(other)
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    is_prefixed = len(short) > 3 and any(long == prefix + short for prefix in _OPPOSING_PREFIXES)
    return is_prefixed or frozenset(differing[0]) in _OPPOSITES


def _are_rival_values(one: Clause, other: Clause, place: int) -> bool:
    """Tells whether the phrases at this place, in which alone the clauses differ, fill one role with two values."""
    ours, theirs = one.phrases[place], other.phrases[place]
    if ours.preposition != theirs.preposition or set(ours.words) <= set(theirs.words):
        return False
    if set(theirs.words) <= set(ours.words):
        return False
    if any(phrase.preposition in _CONDITIONS for phrase in one.phrases[: place + 1]):
        return False
    if _has_a_number(ours) and _has_a_number(theirs):
        return _measure(ours) == _measure(theirs) and not _is_a_numbered_name(one, place)
    if not ours.preposition:
        is_frequency = _FREQUENCIES.issuperset((*ours.words, *theirs.words))
        return is_frequency or one.verb in _VERBS_OF_ONE_OBJECT
    if ours.preposition in _PLACES:
        is_first_place = not any(phrase.preposition for phrase in one.phrases[:place])
        return is_first_place and (one.verb in _VERBS_OF_PLACE or (one.verb == BE and place == 0))
    return ours.preposition != "for" and one.verb != stem("depend")


def _has_a_number(phrase: Phrase) -> bool:
    return any(word[0].isdigit() for word in phrase.words)


def _measure(phrase: Phrase) -> list[str | frozenset[str]]:
    """Returns what the phrase's numbers count. Units of one kind, such as minutes and hours, are the same."""
    words = (word for word in phrase.words if not word[0].isdigit())
    return [next((units for units in _UNITS if word in units), word) for word in words]


def _is_a_numbered_name(clause: Clause, place: int) -> bool:
    """In "The limit is 5 for plan 2", the second number says which plan is meant."""
    phrase = clause.phrases[place]
    return place > 0 and phrase.preposition in ("for", *_PLACES) and not phrase.words[0][0].isdigit()
