"""A start takes the word index from its files. They may cost or save time, and nothing else."""

import shutil

import pytest

from synaptide.code.sources import sync
from synaptide.erasing.forgetting import forget
from synaptide.index import lexicon
from synaptide.index.saved_words import FOLDER, WORTH_SAVING
from synaptide.index.search_index import save_words
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide_schema.api.finding import Search
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.rows import Node
from synaptide_schema.snapshot import Snapshot

TEXTS = {f"step{n}": f"Pays invoice number {n % 7} in {'€' * (n % 3)} quickly." for n in range(WORTH_SAVING)}
TEXTS["odd"] = "Feeds the marzipork."
QUERIES = "invoice 3", "step17", "marzipork", "feeds the aardwolf"


def store(brain, texts, source="shop"):
    nodes = [Node(f"{source}:{gid}", source, gid, "code", f"{gid}()", "a.py", text=text) for gid, text in texts.items()]
    sync(brain, Snapshot(source, {node.id: node for node in nodes}), SyncOptions())


def answers(brain):
    return [[(hit["id"], hit["score"]) for hit in search(brain, Search(query=query))["hits"]] for query in QUERIES]


def has_word(settings, word):
    return any(word in file.read_bytes() for file in (settings.data / FOLDER).glob("*"))


@pytest.fixture
def settings(tmp_path):
    settings = Settings(data=tmp_path / "data", model="none")
    with open_brain(settings) as brain:
        store(brain, TEXTS)
        store(brain, dict.fromkeys(TEXTS, "Ships parcels."), "depot")
        save_words(brain)
    assert has_word(settings, b"marzipork")
    return settings


def answers_without_the_files(settings):
    shutil.rmtree(settings.data / FOLDER)
    with open_brain(settings) as brain:
        return answers(brain)


def test_a_start_reads_again_only_what_changed_since_the_words_were_saved(settings, monkeypatch):
    with open_brain(settings) as brain:
        store(brain, TEXTS | {"odd": "Feeds the aardwolf."})
    read, fields_of = [], lexicon.fields_of
    monkeypatch.setattr(lexicon, "fields_of", lambda item, text: read.append(item.id) or fields_of(item, text))
    with open_brain(settings) as brain:
        found = answers(brain)
    assert read == ["shop:odd"]
    assert found[2] == [] and found[3][0][0] == "shop:odd"
    assert found == answers_without_the_files(settings)


@pytest.mark.parametrize("place", [0, 0.01, 0.3, 0.6, 0.9, 0.999])
def test_a_damaged_file_changes_no_answer(settings, place):
    for file in (settings.data / FOLDER).iterdir():
        content = bytearray(file.read_bytes())
        content[int(place * len(content))] ^= 0x55
        file.write_bytes(content)
    with open_brain(settings) as brain:
        found = answers(brain)
    assert found == answers_without_the_files(settings)


def test_erasing_leaves_no_word_in_the_files(settings):
    with open_brain(settings) as brain:
        forget(brain, Forget(ref="shop:odd", permanent=True))
        assert not has_word(settings, b"marzipork")
        save_words(brain)
    assert has_word(settings, b"invoic") and not has_word(settings, b"marzipork")


def test_a_file_that_outlived_an_erasure_goes_at_the_next_start(settings, tmp_path):
    shutil.copytree(settings.data / FOLDER, tmp_path / "before")
    with open_brain(settings) as brain:
        forget(brain, Forget(ref="shop:odd", permanent=True))
    shutil.copytree(tmp_path / "before", settings.data / FOLDER)
    with open_brain(settings):
        assert not has_word(settings, b"marzipork")
