"""Questions about a real repository with their answers, each with a brain that knows only what came before it."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from synaptide.briefs.conversations import Conversations
from synaptide.briefs.hook_events import on_touch
from synaptide.code.live.folders import follow
from synaptide.core.brain import Brain
from synaptide.history.index import own_words
from synaptide.history.storing import take_commits
from synaptide.index.roles import ASIDE, DOCUMENT, PRODUCT, TEST, role_of
from synaptide.index.search_index import SearchIndex
from synaptide.local.commits import traced_commits
from synaptide.local.projects import ProjectIdentity
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide.usage.commits import history_state, learn_history
from synaptide.usage.cues.vectors import embed_cues
from synaptide_adapters.git.history import read_history
from synaptide_adapters.git.patches import Patch, newest_commits, read_patches
from synaptide_adapters.git.repository import find_repository
from synaptide_adapters.git.tracing import Tracer
from synaptide_schema import limits
from synaptide_schema.api.agents import Touch
from synaptide_schema.api.code import Follow
from synaptide_schema.api.finding import Search
from synaptide_schema.api.history import SentHistory
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import LearnHistory, PastCommit
from synaptide_schema.entries import GitCommit
from synaptide_schema.ids import KEY_CHARS
from synaptide_schema.times import iso

SOURCE = "repo"
MOST_FILES = 3
COMMITS_BACK = 300
OPENED, EDITED = 2, 8
SUBJECT_CHARS = 500


class Question(NamedTuple):
    text: str
    files: set[str]
    symbols: set[tuple[str, str]]
    """The path and the qualified name of each."""
    changed: set[str]
    """All the files that the commit changed, tests and documents too."""


def git(top: Path, *arguments: object) -> str:
    return subprocess.run(["git", "-C", top, *map(str, arguments)], capture_output=True, check=True).stdout.decode()


def start_of(origin: Path) -> str:
    then = git(origin, "log", "--no-merges", "-1", f"--skip={COMMITS_BACK}", "--format=%ct").strip()
    return git(origin, "rev-list", "--first-parent", "-1", f"--before={then}", "HEAD").strip()


class Clone:
    """A scratch checkout, and a brain that follows it."""

    def __init__(self, brain: Brain, top: Path) -> None:
        self.brain, self.top = brain, top

    def move_to(self, commit: str) -> None:
        git(self.top, "checkout", "-qfB", "main", commit)
        self._read()
        shas = {sha[:KEY_CHARS]: sha for sha in newest_commits(self.top, commit)}
        wanted = take_commits(self.brain, SOURCE, SentHistory(keys=list(shas), is_whole=True))["wanted"]
        commits = list(traced_commits(self.top, [shas[key] for key in wanted]))
        take_commits(self.brain, SOURCE, SentHistory(commits=commits))
        self._learn_history()
        self.settle()

    def keep_only(self, commit: str, folder: str) -> None:
        """Reads one folder of the commit, without any history."""
        git(self.top, "checkout", "-qf", commit)
        for path in git(self.top, "ls-files", "-z").split("\0"):
            if path and not Path(path).is_relative_to(folder):
                (self.top / path).unlink()
        shutil.rmtree(self.top / ".git")
        git(self.top, "init", "-q")
        self._read()
        self.settle()

    def _read(self) -> None:
        ProjectIdentity(find_repository(self.top)).claim_name(self.brain.folder, {}, SOURCE)
        follow(self.brain, SOURCE, Follow(folder=str(self.top)))

    def do_task(self, question: Question, users: Iterable[str | None]) -> None:
        """Learns as the hooks do from an agent that opens a search's first files, and then edits the commit's."""
        found = search(self.brain, Search(query=question.text, limit=OPENED, group_by="file"))["hits"]
        for user in users:
            moment = {"source": SOURCE, "session": uuid4().hex, "user": user}
            self.brain.part(Conversations).get(self.brain.caller.name, moment["session"]).cue = question.text
            for path in [hit["file"] for hit in found if hit["file"] not in question.changed]:
                on_touch(self.brain, Touch(ref=path, edited=False, **moment))
            for path in sorted(question.changed)[:EDITED]:
                on_touch(self.brain, Touch(ref=path, edited=True, **moment))
        self.settle()

    def _learn_history(self) -> None:
        known = history_state(self.brain, SOURCE, Learner())["heads"]
        history = read_history(self.top, known=known, limit=limits.COMMITS)
        commits = [
            PastCommit(key=commit.key, refs=commit.files, at=iso(commit.at), cue=commit.subject[:SUBJECT_CHARS])
            for commit in history.commits
            if commit.files and commit.size <= limits.WIRED_REFS
        ]
        learn_history(self.brain, SOURCE, LearnHistory(commits=commits, head=history.head or None))

    def settle(self) -> None:
        """Waits for the vectors of the code and of the cues."""
        with self.brain.reading() as view:
            embeddings = view.index(SearchIndex).embeddings
        embeddings.wait(3600)
        while embed_cues(self.brain):
            pass

    def commits_until(self, later: str) -> Iterator[Question]:
        """The commits that follow the checkout. Each asks by its whole message, and then by its subject."""
        shas = git(self.top, "rev-list", "--no-merges", "--date-order", f"HEAD..{later}").split()
        tracer = Tracer(str(self.top), set(git(self.top, "ls-files", "-z").split("\0")), looks_everywhere=False)
        for patch in reversed(list(read_patches(self.top, shas))):
            files = answers_among(changed := {path for path, _ in tracer.trace(patch)})
            if 0 < len(files) <= MOST_FILES:
                symbols = {place for place in tracer.trace(undone(patch)) if place[0] in files and place[1]}
                message = own_words(GitCommit("", "", 0, "", patch.message))
                for text in dict.fromkeys((message, message.partition("\n")[0])):
                    yield Question(text, files, symbols, changed)


def answers_among(paths: set[str]) -> set[str]:
    """The product's code if that changed, and only else its tests or documents."""
    by_role = ({path for path in paths if role_of(path) == role} for role in (PRODUCT, TEST, ASIDE, DOCUMENT))
    return next(filter(None, by_role), set())


def undone(patch: Patch) -> Patch:
    """The checkout lies before the commit, and so has the lines that it removed."""
    swapped = {
        path: hunks and [hunk._replace(added=hunk.removed, removed=hunk.added) for hunk in hunks]
        for path, hunks in patch.files.items()
    }
    return patch._replace(files=swapped)


@contextmanager
def scratch_clone(origin: Path, model: str) -> Iterator[Clone]:
    with tempfile.TemporaryDirectory() as folder:
        top, data = Path(folder, SOURCE).resolve(), Path(folder, "data")
        git(origin, "clone", "-q", "--shared", "--no-checkout", ".", top)
        with open_brain(Settings(data=data, roots=[top], model=model)) as brain:
            yield Clone(brain, top)
