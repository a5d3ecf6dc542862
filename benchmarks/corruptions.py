"""Does a brain notice damage? Seeded corruptions of every file in a data folder.

    python benchmarks/corruptions.py GRAPH.json.gz [--times 200]

Each must be harmless, with the rows, Cypher and search as before, or be named with a way back that works. That way may
lose what the damaged lines held, and must then say so. It must never show a fact that the brain did not once hold.
"""

import argparse
import gzip
import json
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from synaptide.admin import backups
from synaptide.admin.cypher.recall import recall
from synaptide.admin.doctor import examine
from synaptide.code.sources import sync_upload
from synaptide.core.brain import Brain
from synaptide.facts.remembering import remember
from synaptide.index.search_index import SearchIndex
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide_adapters.data_folder.folder import Announcement, DataFolder
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_schema.api.cypher import Recall
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.finding import Search
from synaptide_schema.api.operations import Examine, RestoreOptions
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.errors import Damaged, Unavailable
from synaptide_schema.record import Record
from synaptide_schema.rows import Fact, Row

PAGE = 4096
NODES = 300
QUERIES = ("MATCH (n) RETURN n.id, n.text", "MATCH (a)-[e]->(b) RETURN a.id, type(e), b.id")


def fill(data: Path, graph: dict) -> set:
    """Leaves rows in the base and the log of both files. Gives every row that the brain has held."""
    held = set()
    with open_brain(Settings(data=data)) as brain:
        brain.folder.add_root(data.parent)
        brain.folder.announce(Announcement("http://127.0.0.1:0", 0, "0", "gone"))
        sync_upload(brain, "code", json.dumps(graph | {"nodes": graph["nodes"][:NODES]}).encode(), SyncOptions())
        for number in range(60):
            remember(brain, Remember(text=f"The timeout of service {number} is 30.", topic=f"t{number % 50}"))
            held |= set(rows_of(brain))
            if number == 20:
                backups.keep_daily(brain)
            elif number == 40:
                brain.writer.store.compact()
        answers(brain)
    return held


def rows_of(brain: Brain) -> Record:
    with brain.reading() as view:
        return Record(view.record)


def answers(brain: Brain) -> tuple:
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    embeddings.wait(600)
    by_cypher = [Counter(map(tuple, recall(brain, Recall(query=query, limit=10**6))["rows"])) for query in QUERIES]
    hits = search(brain, Search(query="how long may service 7 take?", limit=3))["hits"]
    return rows_of(brain), by_cypher, [hit["id"] for hit in hits]


def as_written(row: Row) -> Row:
    """Returns the row without what a rescue works out again."""
    return row._replace(valid_until=None, ended=False) if isinstance(row, Fact) else row


def corrupt(path: Path, chance: random.Random) -> str:
    data, kind = bytearray(path.read_bytes()), chance.choice(["bit", "bit", "page", "cut", "missing"])
    if kind == "missing" or not data:
        path.unlink()
        return "missing"
    place = chance.randrange(len(data))
    if kind == "bit":
        data[place] ^= 1 << chance.randrange(8)
    elif kind == "page":
        page = slice(start := place // PAGE * PAGE, start + PAGE)
        data[page] = bytes(len(data[page]))
    else:
        del data[place:]
    path.write_bytes(data)
    return kind


def outcome(data: Path, wanted: tuple, held: set) -> str:
    DataFolder(data).announcement()
    assert set(DataFolder(data).roots()) <= {data.parent}, "another root is open"
    try:
        with open_brain(Settings(data=data)) as brain:
            assert answers(brain) == wanted, "damage was served"
        return "harmless"
    except Damaged as damage:
        [backup] = re.findall(r"restore --force (\S+)`", str(damage))
        OwnBackups(data).set_aside(data / "record")  # As that command does.
        with open_brain(Settings(data=data)) as brain:
            backups.restore_backup(brain, gzip.decompress(Path(backup).read_bytes()), RestoreOptions(force=True))
            rows = rows_of(brain)
            findings = examine(brain, Examine())["findings"]
        assert all(finding["state"] != "fault" for finding in findings), findings
        assert rows.facts and set(map(as_written, rows)) <= set(map(as_written, held)), "the way back is wrong"
        if rows == wanted[0]:
            return "named, and nothing lost"
        if "-rescued" not in backup:
            return "named, and back to the last backup"
        assert "No write is known to be lost" not in str(damage), "a loss was not named"
        return f"named, and rescued without {len(wanted[0].facts) - len(rows.facts)} of {len(wanted[0].facts)} facts"
    except Unavailable as refusal:
        [file] = re.findall(r"(\S+) is damaged .* Delete it", str(refusal))
        Path(file).unlink()
        assert outcome(data, wanted, held) == "harmless"
        return "named, and nothing lost"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graph", type=Path, help="gzipped graph-json")
    parser.add_argument("--times", type=int, default=200)
    asked, chance, outcomes = parser.parse_args(), random.Random(1), Counter[tuple[str, str]]()
    with tempfile.TemporaryDirectory() as scratch:
        sound, data = Path(scratch).resolve() / "sound", Path(scratch).resolve() / "data"
        held = fill(sound, json.loads(gzip.decompress(asked.graph.read_bytes())))
        with open_brain(Settings(data=sound)) as brain:
            wanted = answers(brain)
        files = sorted(path.relative_to(sound) for path in sound.rglob("*") if path.is_file())
        for number in range(asked.times):
            shutil.rmtree(data, ignore_errors=True)
            file = shutil.copytree(sound, data) / files[number % len(files)]
            kind = corrupt(file, chance)
            try:
                outcomes[file.name, outcome(data, wanted, held)] += 1
            except Exception as error:
                error.add_note(f"Corruption {number}: {kind} in {file.name}")
                raise
    for (name, what), count in sorted(outcomes.items()):
        print(f"| {name} | {what} | {count} |")


if __name__ == "__main__":
    main()
