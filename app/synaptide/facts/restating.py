"""Tells a retry from going back to what was said before, as in "Stripe", then "Adyen", then "Stripe" again."""

from collections.abc import Sequence
from itertools import count

from synaptide.core.draft import Draft
from synaptide.facts.forgetting import is_forgotten
from synaptide.facts.keys import id_for_key
from synaptide.facts.validity import Topic, is_retired, topic_of
from synaptide_schema.api.facts import Remember
from synaptide_schema.codec import to_json
from synaptide_schema.entries import SentBatch
from synaptide_schema.ids import FACTS, digest, make_id
from synaptide_schema.rows import Fact

_KEY_CHARS = 16


def content_digest(request: Remember) -> str:
    """Refs count as they were written, so that a retry is known even if what they named has been renamed since."""
    content = request.model_dump(exclude={"key", "replace", "source", "seen", "spares_rules"}, exclude_defaults=True)
    for refs in ("links", "supersedes"):
        if refs in content:
            content[refs] = sorted(set(map(to_json, content[refs])))
            content["source"] = request.source or request.project
    return digest(to_json(content))


class Restating:
    """For the facts of one request."""

    def __init__(self, draft: Draft, requests: Sequence[Remember], clock: float, is_batch: bool) -> None:
        self.clock = clock
        self._draft, self._requests, self._is_batch = draft, requests, is_batch
        self._sent_before = _note_batch(draft, requests) if is_batch else 0
        begun = [(n, request) for n, request in enumerate(requests) if request.at is None or request.at <= clock]
        self._last_on_topic = {(request.project, request.topic): n for n, request in begun if request.topic}
        self._last_to_supersede = {ref: n for n, request in begun for ref in request.supersedes}
        self._stored_on_topic: dict[Topic | None, Fact] = {}
        self._superseded: set[str] = set()

    def keys_for(self, content: str, project: str | None) -> tuple[str, str]:
        """The key of the latest version with this content, and the key that a further one would get."""
        key = content[:_KEY_CHARS]
        for number in count(2):
            following = digest(content, str(number))[:_KEY_CHARS]
            id = id_for_key(self._draft, following, project)
            if not (self._draft.get(Fact, id) or is_forgotten(self._draft, id)):
                break
            key = following
        return key, following

    def is_new_version(self, number: int, known: Fact) -> bool:
        """Whether the request of this number, which says what `known` says, is meant to make it hold again."""
        request = self._requests[number]
        if request.at is not None or number < self._sent_before:
            return False
        if is_retired(known):
            return not self._is_batch  # A file that has grown by a line must not undo what was retired since.
        # Where the batch itself goes on to supersede it, the batch only tells the history again.
        later = [self._last_on_topic.get((known.project, known.topic or ""), 0)]
        later += [self._last_to_supersede.get(ref, 0) for ref in (known.id, known.key, make_id(FACTS, known.key))]
        return _names_a_line(request) and max(later) <= number and self._is_superseded(known)

    def note_stored(self, fact: Fact, older: list[Fact]) -> None:
        """Validity is settled only after the last fact of a batch, so what each one ends is noted here."""
        if fact.at <= self.clock:
            self._superseded.update(other.id for other in older)
            if fact.topic:
                self._stored_on_topic[topic_of(fact)] = fact

    def _is_superseded(self, fact: Fact) -> bool:
        newer = self._stored_on_topic.get(topic_of(fact))
        if fact.id in self._superseded or (newer and newer.id != fact.id and newer.at >= fact.at):
            return True
        return fact.ended or (fact.current_until <= self.clock and fact.valid_until != fact.expires_at)


def _note_batch(draft: Draft, requests: Sequence[Remember]) -> int:
    """Notes that this batch was sent. Gives how many of its first facts were sent as a batch before."""
    so_far, sent_before = "", 0
    for number, request in enumerate(requests, 1):
        if _names_a_line(request):
            so_far = digest(so_far, request.key or "", content_digest(request))
            sent_before = number if draft.get(SentBatch, so_far) else sent_before
    if so_far:
        draft.put(SentBatch(so_far))
    return sent_before


def _names_a_line(request: Remember) -> bool:
    return request.at is None and bool(request.topic or request.supersedes)
