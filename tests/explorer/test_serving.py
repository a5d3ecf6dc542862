import os
import subprocess
import sys

import pytest

from service import PROGRAM, chain, edge, node
from synaptide import NotFound


def test_the_page_is_served_under_a_strict_policy_and_nothing_beside_it_is(shared_service):
    page = shared_service.http.get("/")
    policy = page.headers["content-security-policy"]
    assert "<title>Synaptide" in page.text and "default-src 'none'" in policy and "unsafe" not in policy
    assert shared_service.http.get("/web/main.js").headers["content-type"].startswith("text/javascript")
    assert "Permission is hereby granted" in shared_service.http.get("/web/vendor/cytoscape-LICENSE.txt").text
    assert shared_service.http.get("/web/%2e%2e/brain.py").status_code == 404


def test_a_hubs_neighbours_come_a_few_at_a_time_with_facts_first(shared_service):
    spokes = [f"spoke{number}" for number in range(10)]
    links = [edge("hub", spoke) for spoke in spokes]
    shared_service.client.sync("wheel", {"nodes": list(map(node, ["hub", *spokes])), "links": links})
    shared_service.client.remember("The hub is small.", key="hub", links=["wheel:hub"])
    first = shared_service.post("neighbourhood", seeds=["wheel:hub"], limit=3)
    known = [member["id"] for member in first["nodes"]]
    assert known[:2] == ["wheel:hub", "remember:hub"] and first["nodes"][0]["degree"] == 11
    assert (len(known), len(first["edges"]), first["more"]) == (4, 3, 8)
    second = shared_service.post("neighbourhood", seeds=["wheel:hub"], known=[*known, "wheel:gone"], limit=3)
    assert (len(second["nodes"]), len(second["edges"]), second["more"]) == (7, 6, 5)
    assert shared_service.post("neighbourhood", source="wheel")["nodes"][0]["id"] == "wheel:hub"
    with pytest.raises(NotFound):
        shared_service.post("neighbourhood", seeds=["wheel:gone"])


def test_a_neighbourhood_has_only_the_users_own_synapses(shared_service):
    shared_service.client.sync("apart", {"nodes": [node("one"), node("two")], "links": []})
    shared_service.client.observe([{"refs": ["apart:one", "apart:two"]}], user="ada")
    edges = [shared_service.post("neighbourhood", seeds=["apart:one"], user=user)["edges"] for user in ("ada", "bob")]
    assert edges == [[{"start": "apart:one", "end": "apart:two", "relation": "used with"}], []]


@pytest.mark.skipif(sys.platform == "win32", reason="the browser here is a shell script")
def test_open_prints_the_address_and_hands_it_to_the_browser(shared_service, tmp_path):
    browser, project = tmp_path / "browser", tmp_path / "till"
    browser.write_text('#!/bin/sh\necho "$1" > "$0.opened"\n')
    browser.chmod(0o755)
    subprocess.run(["git", "init", "-q", project], check=True)
    shared_service.client.sync("till", chain("main"))
    command = [PROGRAM, "open", "--data", shared_service.data]
    done = subprocess.run(
        command, cwd=project, env=os.environ | {"BROWSER": str(browser)}, capture_output=True, text=True
    )
    assert done.stdout == browser.with_suffix(".opened").read_text() == f"{shared_service.url}/?source=till\n"
