import numpy as np
import pytest

from synaptide.facts.forgetting import forget
from synaptide.index.search_index import CACHE_FILE
from synaptide.index.vectors import EXACT_ROWS, UNKNOWN, VectorTable
from synaptide_adapters.encoders.base import unit
from synaptide_adapters.encoders.cache import VectorCache, text_key
from synaptide_adapters.encoders.opening import open_encoder
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.settings import DEFAULT_MODEL

BILLING = "Invoices are emailed to customers on the first day of each month."
LINTING = "The linter runs before every commit."


def test_a_large_table_finds_the_nearest_vectors_exactly():
    chance = np.random.default_rng(1)
    vectors = unit(chance.normal(size=(2 * EXACT_ROWS, 384)).astype(np.float32))
    query = unit(vectors[100:105].sum(axis=0))
    table = VectorTable()
    for owner, vector in enumerate(vectors):
        table.put(owner, vector[None])
    table.drop(100)
    wanted = np.arange(len(vectors)) != 101
    cosines = table.cosines(query, wanted)
    assert set(np.argsort(-cosines)[:3]) == {102, 103, 104}
    assert cosines[102:105] == pytest.approx(vectors[102:105] @ query, abs=1e-5)
    assert cosines[100] == cosines[101] == UNKNOWN


def test_a_text_has_the_same_vector_alone_and_in_a_batch():
    encoder = open_encoder(DEFAULT_MODEL)
    together = encoder.encode([LINTING, BILLING * 40, "x"])
    assert together[0] @ encoder.encode([LINTING])[0] == pytest.approx(1, abs=1e-4)
    assert together[0] @ encoder.read(LINTING).vector > 0.97


def test_the_cache_keeps_models_apart_and_survives_damage(tmp_path):
    cache, key = VectorCache(tmp_path / "cache"), text_key("text")
    cache.put("one", {key: np.full(4, 0.5, np.float32)})
    assert list(cache.get("one", [key])) == [key] and cache.get("other", [key]) == {}
    (tmp_path / "cache").write_bytes(b"not a database" * 100)
    assert cache.get("one", [key]) == {}
    cache.put("one", {key: np.full(4, 0.5, np.float32)})
    assert len(cache) == 1


def test_a_restart_takes_vectors_from_the_cache(make_memory):
    memory = make_memory()
    billing, _ = memory.remember(BILLING), memory.remember(LINTING)
    before = memory.search("when do clients get billed?")
    written = (memory.brain.folder.path / CACHE_FILE).stat().st_mtime_ns
    assert before["hits"][0]["id"] == billing
    assert make_memory().search("when do clients get billed?") == before
    assert (memory.brain.folder.path / CACHE_FILE).stat().st_mtime_ns == written


def test_permanent_forgetting_erases_the_vectors_of_a_text_and_its_words(memory):
    secret = memory.remember("The customer is Zebulon.")
    memory.remember(LINTING)
    memory.settle()
    cache = memory.brain.folder.path / CACHE_FILE
    keys = [text_key(text) for text in ("The customer is Zebulon.", "zebulon", LINTING)]
    assert all(key in cache.read_bytes() for key in keys)
    forget(memory.brain, Forget(ref=secret, permanent=True))
    assert [key in cache.read_bytes() for key in keys] == [False, False, True]


def test_a_replaced_fact_is_found_by_its_new_meaning_only(memory):
    memory.remember("Images are resized by a worker.")
    id = memory.remember(BILLING, key="it")
    memory.settle()
    memory.remember(LINTING, key="it", replace=True)
    assert not memory.search("when do clients get billed?")["confident"]
    assert memory.ids("static analysis hook")[0] == id


def test_without_a_model_search_goes_by_words_and_says_so(make_service):
    service = make_service(model=DEFAULT_MODEL)
    service.environment |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(service.root / "no-models")}
    id = service.restart().client.remember(BILLING)["id"]
    service.settle()
    found = service.client.search("emailed invoices")
    assert [hit["id"] for hit in found["hits"]] == [id] and found["confident"]
    assert "by words alone" in found["notice"] and "could not be loaded" in found["notice"]
    assert "by words alone" in service.client.context("emailed invoices")["text"]
