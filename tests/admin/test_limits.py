import gzip
import threading

import pytest

from synaptide import Busy, Invalid
from synaptide_schema import limits


def test_a_body_is_measured_after_gzip(shared_service):
    body = gzip.compress(b" " * (limits.REQUEST_BYTES + 1), 1)
    reply = shared_service.http.post("/v1/remember", content=body, headers={"content-encoding": "gzip"})
    assert (reply.status_code, reply.json()["type"]) == (413, "urn:synaptide:problem:too-large")


@pytest.mark.parametrize("depth", [limits.JSON_NESTING + 1, 100_000])
def test_deep_nesting_is_refused(shared_service, depth):
    body = b'{"query": "RETURN $x", "parameters": {"x": ' + b"[" * depth + b"]" * depth + b"}}"
    assert shared_service.http.post("/v1/recall", content=body).status_code == 422


def test_text_and_batches_are_taken_up_to_their_limits(shared_service):
    with pytest.raises(Invalid, match="1000000 characters"):
        shared_service.client.remember("x" * (limits.TEXT_CHARS + 1))
    with pytest.raises(Invalid, match="10000 items"):
        shared_service.client.remember_batch([{"text": "x"}] * (limits.BATCH_ITEMS + 1))
    assert shared_service.client.remember("word " * (limits.TEXT_CHARS // 5))["created"]


def test_writes_past_the_queue_are_refused_at_once(brain):
    outcomes, refused = [], threading.Event()

    def write():
        try:
            outcomes.append(brain.write("nothing", lambda draft: "done"))
        except Busy:
            refused.set()

    with brain.writer.turn():
        writers = [threading.Thread(target=write) for _ in range(limits.QUEUED_WRITES)]
        for writer in writers:
            writer.start()
        assert refused.wait(60)
    for writer in writers:
        writer.join()
    assert len(outcomes) == limits.QUEUED_WRITES - 1
