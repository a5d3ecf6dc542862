import pytest

from synaptide_adapters.extractors.decision_records import status_out_of_force
from synaptide_adapters.sources import registry
from synaptide_adapters.sources.markdown_note import parse_note
from synaptide_schema.errors import Invalid, NotFound

COFFEE = """---
title: Coffee Brewing
type: Guide
tags: [drinks, morning]
aliases: [Brew]
country: no
---
# Ignored heading

- [method] Pour over is clearest #technique
- requires [[Grinding]]
- See also the notes on [[Café au lait#History|milk]] and [[Nowhere]].

`[[Not a link]]` and ![[photo.png]]

```
[[Nor this]] #nor-this
```
"""


def read(folder, files, format=None):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    path, _ = registry.locate(folder, format)
    return registry.adapter_for(path, format).read(path, "s")


def triples(snapshot):
    return {(start[2:], relation, end[2:]) for start, relation, end in snapshot.edges if relation != "tagged"}


@pytest.mark.parametrize(
    "saved",
    [COFFEE, "\ufeff" + COFFEE, COFFEE.replace("\n", "\r\n"), "\n" + COFFEE, COFFEE.replace("title:", "Title:")],
    ids=["plain", "bom", "crlf", "blank-first-line", "capital-key"],
)
def test_a_vault_becomes_notes_tags_and_typed_links(tmp_path, saved):
    others = {"how/grinding.MD": "# Burrs\nBack to [[brew]].", "Cafe\u0301 au lait.md": "owner:: [[Burrs]]"}
    snapshot = read(tmp_path, {"coffee.md": saved, "photo.png": b"\x89", **others})
    note = snapshot.nodes["s:coffee.md"]
    assert (note.label, note.kind, note.file) == ("Coffee Brewing", "guide", "coffee.md")
    assert note.text.startswith("# Ignored heading\n\n- [method]")
    assert '"country":"no"' in note.props
    assert {id for id in snapshot.nodes if "#" in id} == {"s:#drinks", "s:#morning", "s:#technique"}
    assert triples(snapshot) == {
        ("coffee.md", "requires", "how/grinding.MD"),
        ("coffee.md", "links_to", "Cafe\u0301 au lait.md"),
        ("how/grinding.MD", "links_to", "coffee.md"),
        ("Cafe\u0301 au lait.md", "owner", "how/grinding.MD"),
    }
    assert snapshot.warnings == ["Skipped the wiki links that name no note: 'Nowhere'."]


def test_decision_records_keep_their_status_and_what_supersedes_them(tmp_path):
    snapshot = read(
        tmp_path,
        {
            "0001-use mysql.md": "# 1. Use MySQL\n\n## Status\n\nSuperceded by [2](0002-use-postgres.md#top)\n",
            "0002-use-postgres.md": "# 2. Use `psql`\n\n* Status: Accepted\n* Supersedes [1](./0001-use%20mysql.md)\n",
            "2026-01-05 standup.md": "---\nrelated: [[0002-use-postgres]]\nstatus: done\n---\nNothing new.",
        },
    )
    new = snapshot.nodes["s:0002-use-postgres.md"]
    assert (new.kind, new.label, new.props) == ("adr", "2. Use psql", '{"status":"accepted"}')
    assert snapshot.nodes["s:2026-01-05 standup.md"].kind == "note"
    assert triples(snapshot) == {
        ("0001-use mysql.md", "superseded_by", "0002-use-postgres.md"),
        ("0002-use-postgres.md", "supersedes", "0001-use mysql.md"),
        ("2026-01-05 standup.md", "related", "0002-use-postgres.md"),
    }


def test_broken_front_matter_stays_as_text_with_a_warning(tmp_path):
    snapshot = read(tmp_path, {"a.md": "---\ntitle: Plan: part two\n---\nBody"})
    assert snapshot.nodes["s:a.md"].text == "title: Plan: part two\nBody"
    assert "a.md" in snapshot.warnings[0] and "line 2" in snapshot.warnings[0]


def test_a_note_in_another_encoding_is_refused_by_name(tmp_path):
    with pytest.raises(Invalid, match=r"Line 2 of .*old\.md is not UTF-8"):
        read(tmp_path, {"old.md": "ok\nCafé".encode("cp1252")})


def test_a_repository_of_code_is_read_as_notes_only_on_request(tmp_path):
    files = {"README.md": "# Hi", "CHANGES.md": "# Log", "main.py": "", "node_modules/x/README.md": "# No"}
    with pytest.raises(NotFound, match="graphify extract"):
        read(tmp_path, files)
    assert set(read(tmp_path, files, "markdown").nodes) == {"s:README.md", "s:CHANGES.md"}


def test_links_out_of_the_folder_are_not_followed(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/private.md").write_text("private")
    (vault := tmp_path / "vault").mkdir()
    (vault / "file.md").symlink_to(tmp_path / "outside/private.md")
    (vault / "folder").symlink_to(tmp_path / "outside")
    assert set(read(vault, {"a.md": "[x](../outside/private.md)"}).nodes) == {"s:a.md"}


def test_a_markdown_link_may_be_the_end_of_a_path_and_a_broken_one_is_warned_of(tmp_path):
    home = "[a](Deep%20Note.md) [b](b/Other.md#top) [c](./Other.md) [d](gone.md) [e](src/app.py)"
    snapshot = read(tmp_path, {"Home.md": home, "a/Deep Note.md": "Deep.", "a/b/Other.md": "Other."})
    assert triples(snapshot) == {("Home.md", "links_to", "a/Deep Note.md"), ("Home.md", "links_to", "a/b/Other.md")}
    assert snapshot.warnings == ["Skipped the Markdown links that lead to no note here: './Other.md', 'gone.md'."]


@pytest.mark.parametrize(
    ("text", "status", "mark"),
    [
        ("```yaml\nstatus: rejected\n```\n", "", ""),
        ("~~~\n## Status\n\nRejected\n~~~\n\nStatus: Accepted\n", "accepted", ""),
        ("Like this:\n\n    status: rejected\n", "", ""),
        ("## Status\n\n<!-- Proposed or Rejected -->\n**Accepted**\n", "accepted", ""),
        ("## Status\n\nPartly superseded by [2](0002.md)\n", "partly superseded by 2", "Partly superseded by 2"),
        ("Status: On hold\n", "on hold", ""),
    ],
)
def test_a_status_is_whole_and_never_comes_from_an_example(text, status, mark):
    text = f"# 1. Ranges\n\n{text}"
    assert parse_note("0001.md", text.split("\n")).status == status
    assert status_out_of_force("adr/0001.md", text) == mark
