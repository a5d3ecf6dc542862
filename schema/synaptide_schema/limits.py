"""Stated limits. Input past one gets a quick refusal; docs/limits.md lists them."""

SNAPSHOT_BYTES = 1024 * 2**20
BACKUP_BYTES = 2048 * 2**20
REQUEST_BYTES = 64 * 2**20
SNAPSHOT_NODES = 2_000_000
SNAPSHOT_EDGES = 8_000_000
JSON_NESTING = 32
NAME_CHARS = 10_000
TEXT_CHARS = 1_000_000
QUERY_CHARS = 100_000
BATCH_ITEMS = 10_000
LINKS = 1_000
HITS = 1_000
CYPHER_ROWS = 1_000_000
CYPHER_NESTING = 64
CYPHER_SECONDS = 10
CYPHER_MEMORY_BYTES = 2048 * 2**20
EDGE_TYPES = 64
QUEUED_WRITES = 128
QUEUED_QUERIES = 64
SOURCE_FILE_BYTES = 2 * 2**20
"""A file whose lines are indexed. Of a larger one, only the graph's labels are."""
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
