"""The rows that features keep beside the graph. Cypher has no label for them.

An entry with `ends` is about those items. Like any relation it follows them through renames, is parked while one of
them is absent, and goes when one is erased. A change to any class here is a new format: see `migrations/`.
No field may be called `type`, since that names the class in a stored row.
"""

import math
from typing import NamedTuple

Ends = tuple[str, ...]


class SymbolText(NamedTuple):
    """A symbol's own lines of source. Its one end is the symbol."""

    ends: Ends
    text: str
    props: str = ""
    """The span and hashes of a snapshot's symbol, as `SymbolProps`. The extractor's nodes have them in their own."""
    version: str = ""
    """For a snapshot's symbol, a hash of the file and the nodes from which these lines were worked out."""

    @property
    def identity(self) -> str:
        return self.ends[0]


class Evidence(NamedTuple):
    """Hashes of the code that a fact rests on. Its ends are the fact and the symbol or file that it is linked to.

    Nothing in it depends on the machine, so it travels in a bundle. `code/evidence` says how the hashes are made.
    """

    ends: Ends
    hash: str
    """Of all the tokens of that symbol or file."""
    name: str = ""
    """A hash of the symbol's name, if the fact uses that name."""
    watched: tuple[str, ...] = ()
    """The symbols and statements, beneath the symbol or in the file, that the fact speaks of."""
    around: str | None = None
    """The other symbols beneath the symbol. None for evidence of format 2, until they have been looked for."""
    cues: str = ""
    """The fact's distinctive words. Every statement that had one is watched, so any other with one is new."""
    pinned: str = ""
    """The statements of the file that the fact was linked to by their lines."""
    earlier: tuple[str, ...] = ()
    """The hashes for which the fact held before it was confirmed. Another checkout or branch may still have them."""
    confirmed_at: float = 0.0
    """By this two brains tell whose evidence is the newer. It is 0 until the fact is confirmed."""
    is_assumed: bool = False
    """The code that the fact was written about is not known, and this was taken from later code."""

    @property
    def identity(self) -> Ends:
        return self.ends


class Excerpt(NamedTuple):
    """The lines of a part of a fact's evidence, for showing what has changed. Its ends are the fact and the symbol.

    It is in no bundle, and work that is not shared yet leaves none.
    """

    ends: Ends
    text: str
    is_whole: bool = False
    """It has the lines of the symbols within that symbol too."""
    state: str = ""
    """How the evidence knows the symbol, unless that is the linked one."""

    @property
    def identity(self) -> Ends:
        return self.ends


class Rule(NamedTuple):
    """What its one end, a fact, forbids or demands. `api.rules.RuleSpec` says what the fields mean."""

    ends: Ends
    paths: tuple[str, ...] = ()
    never_write: tuple[str, ...] = ()
    never_import: tuple[str, ...] = ()
    never_edit: bool = False
    never_run: tuple[str, ...] = ()
    also_change: tuple[str, ...] = ()
    had_files: bool = False
    """Its paths matched a file when it was made or confirmed, so it is stale once they match none."""

    @property
    def identity(self) -> str:
        return self.ends[0]


class Caught(NamedTuple):
    """How often a rule has stopped an agent. Its ends are the rule's fact, and the file that broke it if one did."""

    ends: Ends
    was_refused: bool
    """A command or an edit was refused. Otherwise the agent was told of a breach afterwards."""
    times: int
    at: float
    """The last time."""

    @property
    def identity(self) -> tuple[Ends, bool]:
        return self.ends, self.was_refused


class Replaced(NamedTuple):
    """A row as it was before a fact was last confirmed or re-linked. Its ends are the fact, and then the row's."""

    ends: Ends
    action: str
    table: str
    """The name of the row's class."""
    data: str
    """The row's other fields as JSON text. Empty if there was no such row."""

    @property
    def identity(self) -> tuple[Ends, str]:
        return self.ends, self.table


class WithheldText(NamedTuple):
    """Its one end is a symbol whose lines are not kept, since they hold a snapshot's docstring that was forgotten."""

    ends: Ends
    forgotten: str
    """The id of that docstring's tombstone, or the mark of its erasure."""

    @property
    def identity(self) -> tuple[Ends, str]:
        return self.ends, self.forgotten


class RelinkTime(NamedTuple):
    """When a fact was last re-linked, by which two brains tell whose links are the newer."""

    ends: Ends
    at: float

    @property
    def identity(self) -> str:
        return self.ends[0]


class Compatible(NamedTuple):
    """Its ends are two facts that look like a contradiction, and that somebody has said both hold."""

    ends: Ends
    texts: str
    """A hash of both texts. It is void once either has changed."""

    @property
    def identity(self) -> Ends:
        return self.ends


class OnBranch(NamedTuple):
    """Its one end is a fact that was written on a branch that is not merged yet."""

    ends: Ends
    branch: str

    @property
    def identity(self) -> str:
        return self.ends[0]


class EndedOnBranch(NamedTuple):
    """Its one end is a fact that was superseded or retired on a branch that is not merged yet. Elsewhere it holds."""

    ends: Ends
    branch: str
    until: float | None
    """When it would have ended anyway."""

    @property
    def identity(self) -> tuple[Ends, str]:
        return self.ends, self.branch


class Task(NamedTuple):
    """A record of the journal. All its text is masked. One that was erased keeps none, and stays out of an import."""

    namespace: str
    key: str
    source: str
    at: float
    branch: str = ""
    asked: str = ""
    summary: str = ""
    corrections: tuple[str, ...] = ()
    fixes: tuple[tuple[str, str], ...] = ()
    """A command that failed, and the one that then worked."""
    errors: tuple[tuple[str, ...], ...] = ()
    """For each of the `fixes`, hashes of the distinctive words of its error. Any erasure drops them all."""

    @property
    def identity(self) -> tuple[str, str]:
        return self.namespace, self.key


class TaskChange(NamedTuple):
    """Its one end is a file or a symbol that the task of this key changed."""

    ends: Ends
    namespace: str
    key: str

    @property
    def identity(self) -> tuple[Ends, str, str]:
        return self.ends, self.namespace, self.key


WORDS, SHAPE, TEXT = range(3)
"""An edit is read in three ways: as its code, as its code with all plain names made alike, and as its whole text."""


class EditSample(NamedTuple):
    """What a commit did to one file, as hashes of the short runs of tokens that it added and removed."""

    path: int
    """This is the hash of the file's path."""
    reading: int
    added: int
    """This counts the runs that were added, as `removed` counts those that were removed."""
    removed: int
    marks: str
    """These are the smallest of the runs' hashes, of six hexadecimal digits each."""


class GitCommit(NamedTuple):
    """A commit that a live source's code descends from. Its message is masked."""

    source: str
    key: str
    """The start of its hash."""
    at: float
    author: str
    message: str
    rest_of_hash: str = ""
    """This follows the key in the full hash. It is kept only if the commit has `edits`."""
    edits: tuple[tuple[int, int, int, int, str], ...] = ()
    """Each has the fields of an `EditSample`. Only a revert or the fix of a bug has any."""
    is_current: bool = False
    """It is false for a commit that an earlier release traced, which is therefore wanted again."""

    @property
    def identity(self) -> tuple[str, str]:
        return self.source, self.key


class NodeHistory(NamedTuple):
    """The commits that changed its one end, a file or a symbol."""

    ends: Ends
    commits: tuple[tuple[str, str], ...]
    """The key of each, and the marks of the lines that it wrote there: see `schema.lines`."""

    @property
    def identity(self) -> str:
        return self.ends[0]


class ForgottenCommit(NamedTuple):
    """Keeps a commit out."""

    source: str
    mark: str
    """The hash of its id."""
    copies: str
    """The hash of its time and message, which a rebase or a cherry-pick keeps."""
    at: float
    id: str = ""
    """With its `subject`, empty if it is forgotten for good."""
    subject: str = ""

    @property
    def identity(self) -> str:
        return self.mark


class ErasedEdge(NamedTuple):
    """An edge or a link between two items that was forgotten for good."""

    ends: Ends
    relation_hash: str
    at: float

    @property
    def identity(self) -> tuple[Ends, str]:
        return self.ends, self.relation_hash


class ErasedText(NamedTuple):
    """A string that was erased wherever it stood. These hashes find it in new text, which is then stored without it."""

    mark: str
    """A hash of the string and the salt."""
    salt: str
    length: int
    rough_hash: int
    """A few bits that are quick to compute for every position of a text."""
    gaps: tuple[int, ...]
    """After how many of its letters and digits a word ends. Only there may a text have a space or punctuation."""
    at: float

    @property
    def identity(self) -> str:
        return self.mark


class RunKey(NamedTuple):
    """The key with which clients encrypt their unfinished workflow runs. An erasure drops it, and so voids them."""

    key: str

    @property
    def identity(self) -> str:
        return ""


class EpisodeLine(NamedTuple):
    """A fact is a line of the working memory of this name."""

    ends: Ends
    episode: str
    number: int
    """Goes up by one each time that the work under this name turns to another goal."""
    owner: str = ""
    """Whose working memory it is. Empty for the local user."""

    @property
    def identity(self) -> tuple[Ends, str, str]:
        return self.ends, self.episode, self.owner


class LearningProgress(NamedTuple):
    """How far learning has come. A brain has one."""

    spells: tuple[tuple[int, int], ...]
    """The first and last day of each stretch of activity, counted from 1970."""
    uses: int
    consolidated: int

    @property
    def identity(self) -> str:
        return ""


class Use(NamedTuple):
    """One event: its ends were used together. Of its cue only the terms, out of order, and a vector are kept."""

    at: float
    number: int
    namespace: str
    ends: Ends
    strength: float = 1.0
    """Negative for a hit that was rated useless."""
    episode: str = ""
    """A hash of its name."""
    terms: tuple[str, ...] = ()
    model: str = ""
    vector: str = ""
    """The cue as that model read it: a signed byte for each number, in base64."""
    origin: str = ""
    """The id of the commit or the task whose words the cue is, so that erasing that text reaches the cue."""

    @property
    def identity(self) -> tuple[Ends, str, int]:
        return self.ends, self.namespace, self.number

    @property
    def share(self) -> float:
        """What each of its items is credited with."""
        return self.strength / math.sqrt(len(self.ends))


class Transition(NamedTuple):
    """The second end was used after the first. The numbers mean what they do for a synapse."""

    ends: Ends
    namespace: str
    weight: float
    tag: float
    trace: float
    uses: int
    at: float

    @property
    def identity(self) -> tuple[Ends, str]:
        return self.ends, self.namespace


class StoredBelief(NamedTuple):
    """How useful its one end is believed to be. `usage.beliefs.belief` says what the numbers mean."""

    ends: Ends
    namespace: str
    alpha: float
    beta: float
    error: float
    utility: float
    at: float

    @property
    def identity(self) -> tuple[Ends, str]:
        return self.ends, self.namespace


class Goal(NamedTuple):
    """A user's lighthouse: either the item at its one end or, with no end, a goal in their own words."""

    ends: Ends
    namespace: str
    source: str | None
    """None for the goal of all projects."""
    text: str = ""

    @property
    def identity(self) -> tuple[str, str | None]:
        return self.namespace, self.source


class StoredQuery(NamedTuple):
    """A query in the log that a user has switched on. Its ends are its hits, so it goes when one is erased."""

    ends: Ends
    namespace: str
    key: str
    query: str
    at: float

    @property
    def identity(self) -> str:
        return self.key


class ConfidenceGate(NamedTuple):
    """How strong the peak of an activation must be for anything to be returned."""

    namespace: str
    threshold: float

    @property
    def identity(self) -> str:
        return self.namespace


class TrainedReranker(NamedTuple):
    """The outcome of the last training."""

    namespace: str
    fixed: float
    """The mean reciprocal rank of the fixed ranking on held-out events, and then that of the trained one."""
    learned: float
    stages: tuple[str, ...]
    model: str | None
    """None unless it won."""
    events: int
    last_use: int
    """The number of the newest use that it was trained on."""

    @property
    def identity(self) -> str:
        return self.namespace


class LearnedCommits(NamedTuple):
    """The commits of a repository that have been learned from, so that none counts twice."""

    namespace: str
    source: str
    keys: tuple[str, ...] = ()
    heads: tuple[str, ...] = ()

    @property
    def identity(self) -> tuple[str, str]:
        return self.namespace, self.source


class StoredPreferences(NamedTuple):
    namespace: str
    profile: str
    """An `api.preferences.Profile` as JSON text, which is also how it is exported."""

    @property
    def identity(self) -> str:
        return self.namespace


class LastReset(NamedTuple):
    """When a namespace was last reset. The service's backups from before then hold cues that must go."""

    at: float

    @property
    def identity(self) -> str:
        return ""


class SentBatch(NamedTuple):
    """The hash of a batch of facts, by which the same batch is known for a retry however much has happened since."""

    digest: str

    @property
    def identity(self) -> str:
        return self.digest


class LiveSource(NamedTuple):
    """A source whose files the service reads itself."""

    source: str
    folder: str | None
    """The main checkout. None on a team's service, which is sent the commits of the default branch."""
    repository: str = ""
    """The id of the repository in that folder, so that another one in its place is not taken for it."""

    @property
    def identity(self) -> str:
        return self.source


EDGES_TO_BE_MADE = " "


class LiveFile(NamedTuple):
    """A file of a live source as it was last read."""

    source: str
    path: str
    version: str
    """Changes when the file does. Empty if it must be read again."""
    language: str = ""
    left_out: str = ""
    """Why it is known by name only."""
    has_errors: bool = False
    declarations: str = ""
    """Its imports and symbols with the names that they mention, as JSON text: see `code.calls.declarations`."""
    needs: str = ""
    """A line for each name that was looked up to make its edges. They are made anew when one of these changes.

    It is `EDGES_TO_BE_MADE` while the file has none yet.
    """

    @property
    def identity(self) -> tuple[str, str]:
        return self.source, self.path


class Departure(NamedTuple):
    """A symbol or file that has left a live source while something waits for it. By this it is known on its return."""

    id: str
    at: float
    path: str
    symbol_type: str
    qualified: str
    hash: str
    body: str
    size: int

    @property
    def identity(self) -> str:
        return self.id

    @property
    def name(self) -> str:
        return self.qualified or self.path


class Layer(NamedTuple):
    """Hashes of the last snapshot that was sent to a live source, against which the next one is counted."""

    source: str
    nodes: str
    edges: str

    @property
    def identity(self) -> str:
        return self.source


ItemEntry = (
    SymbolText
    | Evidence
    | Excerpt
    | Rule
    | Caught
    | Replaced
    | WithheldText
    | RelinkTime
    | Compatible
    | OnBranch
    | EndedOnBranch
    | TaskChange
    | NodeHistory
    | ErasedEdge
    | EpisodeLine
    | Use
    | Transition
    | StoredBelief
    | Goal
    | StoredQuery
)
"""The entries that have `ends`."""
BrainEntry = (
    LearningProgress
    | ConfidenceGate
    | TrainedReranker
    | LearnedCommits
    | StoredPreferences
    | LastReset
    | SentBatch
    | LiveSource
    | LiveFile
    | Departure
    | Layer
    | Task
    | GitCommit
    | ForgottenCommit
    | ErasedText
    | RunKey
)
"""The entries that are about no item."""
Entry = ItemEntry | BrainEntry
PersonalEntry = (
    Use
    | Transition
    | StoredBelief
    | Goal
    | StoredQuery
    | ConfidenceGate
    | TrainedReranker
    | LearnedCommits
    | StoredPreferences
    | Task
    | TaskChange
)
"""The entries that belong to one user's `namespace`. Nobody else may read them."""
