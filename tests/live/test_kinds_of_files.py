"""Components, notebooks, other encodings and nested clones, and what an answer says of files that are not parsed."""

import json

import pytest

from synaptide.facts.reading import show
from synaptide.questions.checking import check
from synaptide.search.activation import activate
from synaptide.search.neighbourhood import neighbourhood
from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.git.source_tree import read_files
from synaptide_schema.api.code import Check
from synaptide_schema.api.facts import Show
from synaptide_schema.api.learning import Activate
from synaptide_schema.api.neighbourhood import Surround

TAX = "def add_vat(net):\n    return net * 1.2\n"
BILL = "from tax import add_vat\n\n\ndef bill():\n    return add_vat(1)\n"
MONEY = "export function euros(n: number) {\n  return n;\n}\nexport function cents(n: number) {\n  return n;\n}\n"
VUE = """<template>
  <!-- {{ cents(1) }} <script>cents(2)</script> -->
  <b :class="{ cents: true }" title="cents(3)">{{ euros(price) + 'cents(4)' }} cents(5)</b>
</template>

<script setup lang="ts" generic="T extends Array<string>">
import { cents, euros } from "./money";
function small(n: number) {
  return cents(n);
}
</script>
<style>b { color: red }</style>
"""
SVELTE = """<script>
  import { cents, euros } from "./money";
  function small(n) {
    return cents(n);
  }
</script>
{#if shown}<b on:click={() => { euros(1) }}>cents(2)</b>{/if}
"""


def notebook(*cells, **layout):
    plot = {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo" * 5000, "x": {"source": ["printed"]}}}
    written = [{"cell_type": kind, "outputs": [plot], "source": text.splitlines(True)} for kind, text in cells]
    return json.dumps({"cells": written, "metadata": {}, "nbformat": 4}, **layout)


def callers(repo, ref):
    return [(each["name"], each["line"]) for each in repo.symbol(ref)["callers"]]


@pytest.mark.parametrize(("path", "text", "lines"), [("Price.vue", VUE, (3, 9)), ("Price.svelte", SVELTE, (7, 4))])
def test_a_components_script_and_template_call_at_their_own_lines(make_repo, path, text, lines):
    repo = make_repo({"money.ts": MONEY, path: text})
    assert (callers(repo, "euros"), callers(repo, "cents")) == ([(path, lines[0])], [("small", lines[1])])
    assert repo.symbol(path)["text"] == text.rstrip()
    assert repo.follow()["left_out"] == {}


def test_a_vue_template_without_setup_does_not_see_the_scripts_imports(make_repo):
    assert callers(make_repo({"money.ts": MONEY, "Price.vue": VUE.replace(" setup", "")}), "euros") == []


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebooks_cells_are_code_and_its_outputs_are_not_kept(make_repo, indent):
    cells = ("markdown", "Why add_vat(2)?"), ("code", "%matplotlib inline\n!ls"), ("code", "%%bash\nls -l $HOME")
    text = notebook(*cells, ("code", BILL), indent=indent)
    repo = make_repo({"tax.py": TAX, "study.ipynb": text})
    ((name, line),) = callers(repo, "add_vat")
    assert name == "bill" and (not indent or "return add_vat(1)" in text.split("\n")[line - 1])
    assert repo.follow()["left_out"] == {}
    kept = repr(read_file("study.ipynb", text.encode()))
    assert "Why add_vat" in kept and "iVBOR" not in kept and "printed" not in kept


@pytest.mark.parametrize("text", ["[]", '{"cells": [1]}', '{"cells": [{"source": 5}]}', '{"worksheets": []}', "{"])
def test_a_damaged_notebook_is_known_by_name_only(text):
    assert read_file("study.ipynb", text.encode()).left_out == "damaged notebook"


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [("utf-16", "Für Köln"), ("utf-8-sig", "Für"), ("latin-1", "café crème, déjà vu"), ("gbk", "计算订单的运费")],
)
def test_source_in_another_encoding_is_read_and_checked(make_repo, encoding, comment):
    text = f"# {comment}\n{BILL}"
    repo = make_repo({"tax.py": TAX, "bill.py": text.encode(encoding)})
    assert callers(repo, "add_vat") == [("bill", 6)]
    assert repo.symbol("bill.py")["text"] == text.rstrip()
    assert [file.text for file in read_files(repo.top, ["bill.py"])] == [text]
    repo.write({"bill.py": text.replace("(1)", f"(2)  # {comment}").encode(encoding)})
    assert [each["file"] for each in check(repo.now(), Check())["changed"]] == ["bill.py"]


def test_a_nested_clone_is_named_but_a_worktree_is_not(make_repo):
    repo = make_repo({"tax.py": TAX})
    repo.git("clone", "-q", ".", "parts/levies")
    repo.git("worktree", "add", "-q", "trees/side")
    assert repo.follow()["left_out"] == {"nested repository": ["parts/levies"]}
    assert "parts/levies" in repo.symbol("add_vat")["markdown"]
    repo.write({".synaptideignore": "parts/levies/\n"})
    assert repo.follow()["left_out"] == {}


def test_a_list_of_callers_names_the_unparsed_files_that_mention_the_name(make_repo):
    named = {"page.jinja": "{{ add_vat(1) }}", "half.py": "def (:\n add_vat(", "api_pb2.py": BILL}
    others = {"other.jinja": "{{ add_vatican }}", "broken.py": "def (:", "b_pb2.py": "x = 1", "README.md": "add_vat"}
    repo = make_repo({"tax.py": TAX} | named | others)
    for reply in (repo.symbol("add_vat"), check(repo.now(), Check(refs=["add_vat"]))):
        assert [path for path in named | others if path in " ".join(reply["incomplete"])] == list(named)


def test_a_guess_by_name_is_marked_in_every_reply(make_repo):
    cart = "class Cart:\n    def subtotal(self):\n        return 1\n"
    repo = make_repo({"cart.py": cart, "mail.py": "def receipt(basket):\n    return basket.subtotal()\n"})
    brain = repo.now()
    shown = show(brain, "receipt", Show())["edges"]
    drawn = neighbourhood(brain, Surround(seeds=["receipt"]))["edges"]
    for edges in (shown, drawn):
        assert {(each["relation"], each.get("resolved")) for each in edges} == {("contains", None), ("calls", False)}
    results = activate(brain, Activate(seeds=["receipt"], depth=1))["results"]
    assert {each["label"]: each.get("resolved") for each in results} == {"mail.py": None, ".subtotal()": False}
