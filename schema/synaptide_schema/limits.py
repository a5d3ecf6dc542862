"""Stated limits. Input past one gets a quick refusal; docs/limits.md is written from this file."""

SNAPSHOT_BYTES = 1024 * 2**20
"""A snapshot, unpacked."""
BACKUP_BYTES = 2048 * 2**20
"""A backup to restore or merge, unpacked."""
REQUEST_BYTES = 64 * 2**20
"""Any other request's body, unpacked."""
SNAPSHOT_NODES = 2_000_000
"""The nodes of a snapshot."""
SNAPSHOT_EDGES = 8_000_000
"""The edges of a snapshot."""
JSON_NESTING = 32
"""The nesting of a request's JSON."""
NAME_CHARS = 10_000
"""The characters of a gid, a path, a relation, a key or a title."""
TEXT_CHARS = 1_000_000
"""The characters of a fact's or a node's text."""
SHORTEST_ERASED_TEXT = 6
"""The fewest letters and digits of a text to erase."""
QUERY_CHARS = 100_000
"""The characters of a search or of a Cypher query."""
BATCH_ITEMS = 10_000
"""The facts or events of one batch."""
LINKS = 1_000
"""The links of one fact."""
HITS = 1_000
"""The hits or results of one request."""
CYPHER_ROWS = 1_000_000
"""The rows of a Cypher reply. Past its `limit`, a reply is cut and says so."""
CYPHER_NESTING = 64
"""The nesting of brackets in Cypher."""
CYPHER_SECONDS = 10
"""The seconds that a Cypher query may run."""
CYPHER_MEMORY_BYTES = 2048 * 2**20
"""The memory that a Cypher query may take in the embedded store."""
EDGE_TYPES = 64
"""The types of edge. Further relations are stored with the type `RELATED`."""
QUEUED_WRITES = 128
"""The writes that may wait their turn."""
QUEUED_QUERIES = 64
"""The Cypher queries that may wait their turn."""
SOURCE_FILE_BYTES = 2 * 2**20
"""A file that is read. A larger one is known by its name, and by the labels that a snapshot gives it."""
LIVE_FILES = 200_000
"""The files of a live source that git does not ignore."""
OVERLAY_FILES = 20_000
"""The files in which a worktree or a teammate's checkout may differ from its source."""
DIFF_CHARS = 20_000_000
"""The characters of a diff to check."""
BRIEF_CHARS = 200_000
"""The budget of a brief."""
EVENT_REFS = 10_000
"""The refs of one event, and the seeds of one activation."""
WIRED_REFS = 30
"""An event with more refs than this is sweeping, and teaches nothing."""
OBSERVED_PAIRS = 500_000
"""The pairs that one request's events may make."""
ACTIVATION_DEPTH = 6
"""The hops of one activation."""
WORKING_LINES = 200
"""The lines of one kind that one request adds to working memory."""
PREFERENCE_ITEMS = 100
"""A user's triggers, their regions, and the options of each dimension of their preferences."""
REGION_DIMENSIONS = 4096
"""The numbers in a region's own vector."""
JOURNAL_DAYS = 90
"""The days after which a task is dropped from the journal."""
COMMITS = 5_000
"""The newest commits of a source that are kept. Older ones are left out."""
SAMPLED_MARKS = 16
"""The hashes that are kept of one reading of what a revert or a fix did to a file."""
COMMIT_CHARS = 10_000
"""The characters of a commit's message. The rest is cut."""
GIT_SECONDS = 120
"""The seconds that one run of git may take."""
REPLY_TEXT_CHARS = 200_000
"""The characters of all texts in a list of hits or facts. Past that, long ones are cut and say so."""
PATTERNS = 50
"""The most members of each list of a rule."""
PATTERN_CHARS = 1000
"""The longest pattern of a rule."""
