import json

import pytest

from service import chain, node
from synaptide import NotFound


@pytest.fixture
def learn(service):
    """Syncs a source from a folder of its name, which holds these files."""

    def sync(source, nodes, *files):
        folder = service.root / source
        for path, text in {"graphify-out/graph.json": json.dumps({"nodes": nodes}), **dict.fromkeys(files, "")}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        service.client.learn_from(str(folder), source=source)

    return sync


def test_a_fact_may_be_about_a_file_that_no_sync_has_seen_and_follows_it_into_the_graph(service, learn):
    old, new = node("app", "app.py"), node("new", "new.py", "src/new.py")
    learn("other", [new])
    learn("shop", [old], "src/new.py", "Makefile", "notes.txt")
    fact = service.client.remember("It is lazy.", links=["src/new.py", "./Makefile"], project="shop")["id"]
    assert service.linked(fact) == {"file:shop/src/new.py", "file:shop/Makefile"}
    learn("shop", [old, new])
    assert service.linked(fact) == {"shop:new", "file:shop/Makefile"}
    service.post("relink", ref=fact, links=["notes.txt"])
    assert service.linked(fact) == {"file:shop/notes.txt"}

    (service.root / "outside.txt").touch()
    for ref in ("src/missing.py", "src", "../outside.txt", str(service.root / "outside.txt")):
        with pytest.raises(NotFound):
            service.client.remember("It is not.", links=[ref], project="shop")


def test_a_link_that_names_nothing_is_refused_with_the_nearest_id(service):
    service.client.sync("s", chain("parse_header", "read_socket"))
    with pytest.raises(NotFound, match="The nearest is s:read_socket"):
        service.client.remember("It blocks.", links=["readSocket()"], source="s")
