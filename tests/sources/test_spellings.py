"""What another tool spells in its own way is still understood."""

import json

import pytest

from synaptide_adapters.sources import graph_json
from synaptide_adapters.text.bundle_file import read_bundle
from synaptide_schema.errors import Invalid


@pytest.mark.parametrize("more", [{}, {"weight": 1.0, "confidence_score": 1.0, "source_file": "a.py"}])
def test_known_kinds_and_relations_are_read_in_any_letter_case(more):
    nodes = [{"id": "a", "file_type": "CODE"}, {"id": "b", "type": "Document"}, {"id": "c", "kind": "Person"}]
    links = [{"source": "a", "target": "b", "relation": name, **more} for name in ("CALLS", "calls", "KNOWS")]
    snapshot = graph_json.parse(json.dumps({"nodes": nodes, "links": links}).encode(), "s")
    assert [node.kind for node in snapshot.nodes.values()] == ["code", "document", "Person"]
    assert [edge.relation for edge in snapshot.edges.values()] == ["calls", "KNOWS"]


def bundle(version):
    fact = {"type": "fact", "key": "k", "at": "2026-01-01T00:00:00Z", "text": "Hello."}
    return "\n".join(map(json.dumps, [{"format": "synaptide.bundle", "version": version}, fact]))


@pytest.mark.parametrize("version", [1, 1.0, "1", "1.0"])
def test_a_bundle_s_version_may_be_any_spelling_of_the_number(version):
    assert [fact.text for fact in read_bundle(bundle(version)).facts] == ["Hello."]


@pytest.mark.parametrize(("version", "advice"), [(99.0, "Upgrade"), (None, "whole"), (0, "whole"), (1.5, "whole")])
def test_only_a_later_version_is_told_to_upgrade(version, advice):
    with pytest.raises(Invalid, match=advice):
        read_bundle(bundle(version))
