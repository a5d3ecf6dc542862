"""The state of a task in hand. Each line is a fact of the kind `session`, so it can be found and forgotten."""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from synaptide.briefs.brief_text import Note
from synaptide.briefs.drift import has_drifted
from synaptide.core.brain import Brain
from synaptide.core.draft import RELATIONS, Draft
from synaptide.core.gate import safe_text
from synaptide.core.projects import project_named
from synaptide.core.view import View
from synaptide.facts.forgetting import is_forgotten
from synaptide.facts.remembering import next_sequence
from synaptide.index.pieces import pieces
from synaptide.usage.namespaces import Owner
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.agents import Work, WorkingLine, WorkingState
from synaptide_schema.api.finding import Profile
from synaptide_schema.codec import to_json
from synaptide_schema.entries import EpisodeLine
from synaptide_schema.errors import NotFound
from synaptide_schema.ids import FACTS, digest, gid_of, is_private, make_id, private_prefix
from synaptide_schema.rows import NO_PROPS, Fact
from synaptide_schema.times import DAY, now

GOAL, SUBTASK, FINDING, HYPOTHESIS, UNKNOWN, RESULT = "goal", "subtask", "finding", "hypothesis", "unknown", "result"
KEPT_DAYS = 14
"""After this all but findings are dropped."""
_PIECE_TOKENS = 256
_LAST_FEW = 3


class Episode(NamedTuple):
    name: str
    number: int
    facts: list[Fact]
    """Oldest first."""

    @property
    def label(self) -> str:
        return self.name if self.number == 1 else f"{self.name}#{self.number}"

    def open(self, role: str) -> list[Fact]:
        clock = now()
        return [fact for fact in self.facts if role_of(fact) == role and (fact.valid_until or clock + 1) > clock]


def role_of(fact: Fact) -> str | None:
    return None if fact.props == NO_PROPS else orjson.loads(fact.props).get("role")


def current_episode(view: View, name: str, user: str | None) -> Episode:
    """Returns the caller's own working memory of this name. Other users' of the same name are kept apart."""
    owner, name = Owner.of(view.caller, user).name, safe_text(view, name)
    own = (line for line in view.all(EpisodeLine) if (line.episode, line.owner) == (name, owner))
    lines = [(line.number, view.record.facts[line.ends[0]]) for line in own]
    lines = [(number, fact) for number, fact in lines if view.allows(fact)]
    latest = max((number for number, _ in lines), default=1)
    return Episode(
        name, latest, sorted((f for n, f in lines if n == latest), key=lambda fact: (fact.at, fact.sequence))
    )


def work(brain: Brain, request: Work) -> WorkingState:
    lines = [(role, mask_secrets(text).text) for role, text in _lines(request)]
    lines = [
        (role, piece) for role, text in lines for piece in (pieces(text, _PIECE_TOKENS) if role == RESULT else [text])
    ]
    with brain.reading() as view:
        request = request.model_copy(update={"project": request.project and project_named(view, request.project)})
        goals = current_episode(view, request.episode, request.user).open(GOAL)
        drifted = bool(request.goal and goals and has_drifted(view, goals[-1].text, request.goal))
    if lines or request.done or request.close:
        brain.caller.require_source(request.project or FACTS)
        brain.write("working_memory", lambda draft: _plan(draft, request, lines, drifted))
    with brain.reading() as view:
        return _describe(current_episode(view, request.episode, request.user), drifted)


def _lines(request: Work) -> Iterator[tuple[str, str]]:
    lists = {
        GOAL: [request.goal or ""],
        SUBTASK: request.subtasks,
        FINDING: request.findings,
        HYPOTHESIS: request.hypotheses,
        UNKNOWN: request.unknowns,
        RESULT: request.results,
    }
    return ((role, text.strip()) for role, texts in lists.items() for text in texts if text.strip())


def _plan(draft: Draft, request: Work, lines: list[tuple[str, str]], drifted: bool) -> None:
    episode, clock = current_episode(draft.view, request.episode, request.user), now()
    owner = Owner.of(draft.view.caller, request.user).name
    ending = [fact for named in request.done for fact in _settled(episode, named)]
    if drifted:
        ending += [fact for role in (GOAL, SUBTASK, HYPOTHESIS, UNKNOWN) for fact in episode.open(role)]
        episode = Episode(episode.name, episode.number + 1, [])
    ending += [goal for goal in episode.open(GOAL) if request.goal and (GOAL, goal.text) not in lines]
    for fact in ending:
        draft.put(fact._replace(expires_at=clock, valid_until=clock))
    for number, (role, text) in enumerate(lines):
        # A piece of a result is stored once for its owner's project, whichever episodes meet it.
        place = (request.project or "", "" if role == RESULT else episode.label, *filter(None, [owner]))
        prefix = private_prefix(draft.view.caller.name) if owner else make_id(FACTS, "")
        id = f"{prefix}{role}-{digest(*place, text)[:16]}"
        key = gid_of(id)
        if is_forgotten(draft, id):
            continue
        known = draft.get(Fact, id)
        if not known or role == RESULT or (known.valid_until or clock + 1) <= clock:
            until = None if role == FINDING else clock + KEPT_DAYS * DAY
            fact = Fact(id, key, "session", text, clock, episode=episode.label, project=request.project, stamped=True)
            sequence, props = next_sequence(draft, number), to_json({"role": role})
            fact = fact._replace(author=request.author, sequence=sequence, props=props)
            draft.put(fact._replace(expires_at=until, valid_until=until))
        draft.put(EpisodeLine((id,), episode.name, episode.number, owner))
    if request.close:
        _close(draft, episode.name, owner, clock)


def _close(draft: Draft, name: str, owner: str, clock: float) -> None:
    for entry in {*draft.view.all(EpisodeLine), *draft.drafted(EpisodeLine)}:
        fact = draft.get(Fact, entry.ends[0])
        if (entry.episode, entry.owner) == (name, owner) and fact and draft.view.allows(fact):
            if role_of(fact) == FINDING:
                _share(draft, entry, fact)
            elif fact.is_current(clock):
                draft.put(fact._replace(expires_at=clock, valid_until=clock))


def _share(draft: Draft, entry: EpisodeLine, finding: Fact) -> None:
    """Takes a finding out of its working memory, so that it becomes a fact which everyone may read."""
    draft.drop(entry)
    if is_private(finding.id):
        key = finding.key.rpartition("~")[2]
        shared = finding._replace(id=make_id(FACTS, key), key=key)
        draft.drop(finding)
        draft.put(shared)
        draft.rename({finding.id: shared.id})


def _settled(episode: Episode, named: str) -> list[Fact]:
    wanted = named.strip().casefold()
    lines = [fact for fact in episode.facts if role_of(fact) in (SUBTASK, HYPOTHESIS, UNKNOWN)]
    if found := [fact for fact in lines if wanted in (fact.id, fact.text.casefold())]:
        return found
    raise NotFound(f"No subtask, hypothesis or unknown is {named[:200]!r}. Give its whole text, or its id.")


def _describe(episode: Episode, drifted: bool) -> WorkingState:
    def listed(role: str) -> list[WorkingLine]:
        return [WorkingLine(id=fact.id, text=fact.text) for fact in episode.open(role)]

    return WorkingState(
        episode=episode.label,
        drifted=drifted,
        goal=next((goal.text for goal in reversed(episode.open(GOAL))), None),
        subtasks=listed(SUBTASK),
        findings=listed(FINDING),
        hypotheses=listed(HYPOTHESIS),
        unknowns=listed(UNKNOWN),
        results=len(episode.open(RESULT)),
    )


def carried(view: View, name: str | None, user: str | None, profile: Profile) -> dict[str, Note]:
    """What a brief of this profile says of the work in hand, by the facts' ids, the most needed first."""
    if not name or profile == "chat":
        return {}
    episode = current_episode(view, name, user)
    facts = [*episode.open(GOAL)[-1:], *episode.open(SUBTASK)[: 1 if profile == "lightweight" else _LAST_FEW]]
    for role in (RESULT,) if profile == "lightweight" else (FINDING, HYPOTHESIS, UNKNOWN):
        facts += reversed(episode.open(role)[-_LAST_FEW:])
    return {fact.id: Note(role_of(fact) or "", fact.text) for fact in facts}


def drop_old_lines(brain: Brain) -> None:
    def plan(draft: Draft) -> None:
        for entry in draft.view.all(EpisodeLine):
            fact = draft.view.record.facts[entry.ends[0]]
            if fact.at >= now() - KEPT_DAYS * DAY:
                continue
            if role_of(fact) == FINDING:
                _share(draft, entry, fact)
            else:
                for row in (fact, *draft.attached(fact.id, RELATIONS)):
                    draft.drop(row)

    brain.write("drop_working_memory", plan)
