"""Edits that are taken one at a time give the graph that reading the end state afresh gives."""

import random

import pytest

from synaptide.code.live.index import LiveIndex
from synaptide.code.live.plan import Read, plan_files
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_adapters.checkouts.manifest import version_of
from synaptide_adapters.extractors.files import read_file
from synaptide_schema.entries import SymbolText
from synaptide_schema.record import Record
from synaptide_schema.rows import Source

MODULES = ["a", "b", "json", "pkg/__init__", "pkg/a", "pkg/c", "tests/test_a"]
NAMES, CLASSES = ["load_all", "save_all", "close", "run"], ["Base", "Till", "Cart"]
PATHS = [*(f"{module}.py" for module in MODULES), "x.go", "y.go", "X.java", "web/Y.java", "a.ts", "b.ts", "notes.md"]
PATHS += ["web/z.go", "go.mod", "tsconfig.json", "web/package.json", "web/index.ts"]
PATHS += ["src/lib.rs", "src/a.rs", "src/a/b.rs", "tests/t.rs", "Cargo.toml"]


def block(pick, path):
    """A definition or an import, out of so few names that files keep meeting and hiding each other's."""
    name, other, kind, base = pick(NAMES), pick(NAMES), pick(CLASSES), pick(CLASSES)
    module = pick(MODULES).removesuffix("/__init__").replace("/", ".")
    call = pick([f"{other}()", f"x.{other}()", f"{base}().{other}()", f"{module}.{other}()", "LIMIT"])
    options = {
        "py": [
            f"def {name}(x):\n    return {call}\n",
            f"def {name}(x: {base}) -> {kind}:\n    return [{call}, {pick(range(3))}, 'long enough to be known']\n",
            f"class {kind}({base}):\n    def {name}(self, x):\n        return self.{other}() or {call}\n",
            f"class {kind}:\n    def {name}(self):\n        self.x = {base}()\n        self.x.{other}()\n",
            f"from {pick([module, '.a', '.'])} import {pick([name, kind, '*', 'LIMIT', f'{name} as {other}'])}\n",
            f"import {module}\n",
            "LIMIT = 3\n",
        ],
        "go": [
            f"func {name}(x {base}) {{ {call} }}\n",
            f"func (x *{kind}) {name}() {{ x.{other}() }}\n",
            f"type {kind} struct {{ {base} }}\n",
            f"type {kind} interface {{ {name}() }}\n",
            f'import "shop/web"\nfunc {name}() {{ web.{other}() }}\n',
            f"package {pick(['web', 'shop'])}\n",
        ],
        "java": [
            f"class {kind} extends {base} {{\n  void {name}({base} x) {{ {call}; }}\n}}\n",
            f"package {pick(['web', 'shop'])};\n",
            f"import {pick(['web', 'shop'])}.{pick([kind, '*'])};\n",
        ],
        "rs": [
            f"pub fn {name}(x: {base}) {{ {call}; {pick(['a', 'shop', 'super'])}::{other}(); }}\n",
            f"pub struct {kind};\n",
            f"impl {base} for {kind} {{ fn {name}(&self) {{ self.{other}() }} }}\n",
            f"pub use {pick(['crate::a', 'super', 'b', 'shop'])}::{pick([name, kind, '*'])};\n",
        ],
        "mod": ["module shop\n", "module other\n"],
        "toml": ['[package]\nname = "shop"\n', '[lib]\nname = "other"\n'],
        "json": [f'{{"name": "web", "compilerOptions": {{"paths": {{"web": ["{pick("ab")}"]}}}}}}', '{"name": "web"}'],
        "ts": [
            f"export function {name}(x: {base}) {{ return {call}; }}\n",
            f"export class {kind} extends {base} {{\n  {name}() {{ this.{other}(); }}\n}}\n",
            f'import {{ {pick([name, kind])} }} from "./{pick("ab")}";\n',
            f'import {{ {pick([name, kind])} }} from "web";\n',
            f"export {{ {name} as {other} }};\n",
            f'export * from "./{pick("ab")}";\n',
        ],
        "md": [f"# {name}\nText.\n", f"## {kind}\nMore.\n"],
    }
    return pick(options[path.rpartition(".")[2]])


def edit(chance, files):
    """Changes the lists of blocks in place."""
    path = chance.choice(PATHS)
    other = chance.choice([each for each in PATHS if each[-2:] == path[-2:]])
    blocks, roll = files.setdefault(path, []), chance.random()
    if roll < 0.6 or not blocks:
        blocks.insert(chance.randint(0, len(blocks)), block(chance.choice, path))
    elif roll < 0.7:
        blocks.pop(chance.randrange(len(blocks)))
    elif roll < 0.8:
        files.setdefault(other, []).append(blocks.pop(chance.randrange(len(blocks))))
    elif roll < 0.87:
        old, new = chance.sample(chance.choice([NAMES, CLASSES]), 2)
        blocks[:] = [each.replace(old, new) for each in blocks]
    elif roll < 0.92:
        blocks[-1] = blocks[-1][: chance.randrange(len(blocks[-1]) + 1)]
    elif roll < 0.97:
        files[other] = files.pop(path)
    else:
        del files[path]


def take(view, before, after):
    news = dict.fromkeys(before.keys() - after.keys())
    news |= {path: Read(version_of(data), read_file(path, data)) for path, data in after.items() - before.items()}
    plan_files(draft := Draft(view), "s", news, 0)
    view.prepare(draft.changeset())()
    return view


def empty():
    return View(Record([Source("s", 0)]), [LiveIndex()])


def graph(view):
    """Without ids: of namesakes, the one that came first keeps the plain id."""
    texts = view.record.table(SymbolText)
    nodes = {
        id: (
            node.file,
            node.line or 0,
            node.label,
            node.kind,
            node.text,
            node.props,
            texts[id].text if id in texts else "",
        )
        for id, node in view.record.nodes.items()
    }
    edges = [(nodes[e.start][:3], e.relation, nodes[e.end][:3], e.props) for e in view.record.edges.values()]
    return sorted(nodes.values()), sorted(edges), len(view.record.parked)


@pytest.mark.parametrize("seed", range(12))
def test_edits_one_at_a_time_give_the_graph_of_a_fresh_reading(seed):
    chance, files, before, view = random.Random(seed), {}, {}, empty()
    for step in range(200):
        edit(chance, files)
        after = {path: "".join(blocks).encode() for path, blocks in files.items()}
        take(view, before, before := after)
        if step % 5 == 4:
            assert graph(view) == graph(take(empty(), {}, after)), step
    assert min(len(view.record.edges), len(view.record.nodes)) > 40


@pytest.mark.parametrize("line", ['import "./b";', "import {} from './b';"])
def test_an_import_that_names_nothing_is_taken_beside_a_file_that_declares_nothing(line):
    before = {"a.ts": b"export const a = 1;\n", "b.ts": b"export const b = 1;\n", "logo.png": b"\x89PNG\0\0"}
    after = before | {"a.ts": line.encode()}
    assert graph(take(take(empty(), {}, before), before, after)) == graph(take(empty(), {}, after))
