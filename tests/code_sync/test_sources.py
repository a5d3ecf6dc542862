import gzip
import json
import socket

import pytest

from service import chain, changed, edge, node
from synaptide import Conflict, Invalid, NotAllowed, NotFound


@pytest.fixture
def service(shared_service):
    return shared_service


def test_a_sync_changes_only_the_difference_and_a_dry_run_nothing(service):
    service.client.sync("diff", chain("a", "b", "c"))
    after = {"nodes": [node("a"), node("b", "other()"), node("d", file="d.py")], "links": [edge("a", "b", weight=2)]}
    wanted = {"nodes.created": 1, "nodes.updated": 1, "nodes.deleted": 1, "edges.updated": 1, "edges.deleted": 1}
    assert changed(service.client.sync("diff", after, dry_run=True)) == wanted
    assert changed(service.client.sync("diff", after)) == wanted
    revision = service.client.stats()["revision"]
    assert changed(service.client.sync("diff", after | {"nodes": after["nodes"][::-1]})) == {}
    assert service.client.stats()["revision"] == revision
    assert service.rows("MATCH (a:Node {source: 'diff'})-[e]->(b) RETURN a.gid, b.label, e.weight") == [
        ("a", "other()", 2)
    ]


def test_a_new_community_is_kept_but_is_no_change(service):
    service.client.sync("com", {"nodes": [node("a", community=1)]})
    assert service.client.sync("com", {"nodes": [node("a", community=2)]})["nodes"]["unchanged"] == 1
    assert service.node("com:a")["properties"] == {"community": 2}


def test_sources_with_the_same_gids_never_mix_and_facts_outlive_them(service):
    service.client.sync("api", chain("twin"))
    service.client.sync("web", chain("twin"))
    with pytest.raises(Conflict, match="api:twin, web:twin"):
        service.client.show("twin")
    fact = service.client.remember("Keep it small.", links=["twin"], source="web")["id"]
    service.client.delete_source("web")
    assert service.client.show("twin")["id"] == "api:twin"
    assert (service.node(fact)["stale"], service.node(fact)["missing"]) == (True, ["web:twin"])
    service.client.sync("web", chain("twin"))
    assert service.linked(fact) == {"web:twin"} and not service.node(fact)["stale"]


def test_a_much_smaller_or_older_snapshot_needs_force(service):
    whole = chain(*map(str, range(20)))
    service.client.sync("guard", whole, at="2026-02-01")
    with pytest.raises(Conflict, match="would delete 11 of the 20"):
        service.client.sync("guard", chain(*map(str, range(9))))
    service.client.sync("guard", whole, at="2026-03-01")
    with pytest.raises(Conflict, match="newer one"):
        service.client.sync("guard", whole, at="2026-02-15")
    assert service.client.sync("guard", chain("0"), at="2026-01-01", force=True)["nodes"]["deleted"] == 19


@pytest.mark.parametrize("gid", ["a/b?c#d%20", "..", "line\nbreak", " 数据:x "])
def test_a_gid_is_any_text(service, gid):
    service.client.sync("odd", {"nodes": [{"id": gid}]})
    assert service.client.show(f"odd:{gid}")["gid"] == service.client.show(gid)["gid"] == gid


def test_bad_uploads_name_their_cause_and_change_nothing(service):
    revision = service.client.stats()["revision"]
    with pytest.raises(Invalid, match=r"nodes\[1\], `label` must be text"):
        service.client.sync("bad", {"nodes": [node("a"), node("b", ["x"])]})
    with pytest.raises(Invalid, match="reserved"):
        service.client.sync("file", chain("a"))
    with pytest.raises(Invalid, match="`forced` is not a known field"):
        service.client.sync("bad", chain("a"), forced=True)
    cut = service.http.put("/v1/sources/bad", content=gzip.compress(b"{}")[:-5], headers={"content-encoding": "gzip"})
    assert (cut.status_code, cut.headers["content-type"]) == (422, "application/problem+json") and "cut off" in cut.text
    with socket.create_connection(("127.0.0.1", service.http.base_url.port)) as line:
        line.sendall(b'PUT /v1/sources/bad HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"nodes": []}')
    assert service.client.stats()["revision"] == revision


def test_learn_from_reads_only_under_a_root_and_keeps_namesakes_apart(service):
    for parent in ("one", "two"):
        (folder := service.root / parent / "shop" / "graphify-out").mkdir(parents=True)
        (folder / "graph.json").write_text(json.dumps(chain("a")))
    assert service.client.learn_from("one/shop")["source"] == "shop"
    with pytest.raises(Conflict, match="comes from"):
        service.client.learn_from("two/shop")
    (outside := service.root.parent / "outside.json").write_text(json.dumps(chain("x")))
    (folder / "graph.json").unlink()
    (folder / "graph.json").symlink_to(outside)
    for path in (outside, "../outside.json", "two/shop"):
        with pytest.raises(NotAllowed):
            service.client.learn_from(path, source="other")
    with pytest.raises(NotFound):
        service.client.learn_from("nowhere")
