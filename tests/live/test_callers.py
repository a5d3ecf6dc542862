"""Small programs in which `target` has known callers. Each function named `wrong` only looks as if it called it."""

# ruff: noqa: E501

import pytest

GO = "package {}\n{}\n".format
CRATE = '[package]\nname = "{}"\n'.format
TARGET_TS = "export function target() {}\n"
PROGRAMS = {
    "go: the method that is least deeply embedded": {
        "a.go": GO("a", "type A struct{}\nfunc (A) target() {}\ntype X struct{ A }\nfunc right(x X) { x.target() }"),
        "b.go": GO("a", "type B struct{ target func() }\ntype Y struct{ X; B }\nfunc wrong(y Y) { y.target() }"),
    },
    "vue: a loop's variable with the name of an import": {
        "a.js": TARGET_TS,
        "b.vue": '<script setup>\nimport { target } from "./a";\nfunction right() { target(); }\n</script>\n<template><p v-for="target in all">{{ target() }}</p></template>\n',
    },
    "java: a base class from outside may have the outer class's method": {
        "O.java": "class O { void target() {}\nclass I extends Thread { void wrong() { target(); } }\nclass J { void right() { target(); } } }\n",
    },
    "kotlin: a call within `apply` or `with`": {
        "a.kt": "class U {\nfun target() {}\nfun right(a: A) { a.let { target() } }\nfun wrong(a: A) { a.apply { target() }\nwith(a) { target() } }\n}\n",
    },
    "ruby: a class's method, called from an object's": {
        "a.rb": "class U\ndef self.target; end\ndef self.right; target; end\ndef wrong; target; end\nend\n",
    },
    "ruby: a class within a module, with the name of a standard one": {
        "a.rb": "module X\nclass File\ndef self.target; end\nend\ndef right; File.target; end\nend\ndef wrong; File.target; end\n",
    },
    "c: a static function of another file": {
        "a.c": "static void target(void) {}\nvoid right(void) { target(); }\n",
        "b.c": "void wrong(void) { target(); }\n",
    },
    "c: a static function of a header that is included by way of another": {
        "a.h": "static inline void target(void) {}\n",
        "all.h": '#include "a.h"\n',
        "b.c": '#include "all.h"\nvoid right(void) { target(); }\n',
    },
    "go: a standard package and one of ours with its name": {
        "go.mod": "module example.org/app\n",
        "log/log.go": GO("log", "func target() {}"),
        "a/a.go": GO("a", 'import "log"\nfunc wrong() { log.target() }'),
        "b/b.go": GO("b", 'import "example.org/app/log"\nfunc right() { log.target() }'),
    },
    "go: a second module, whose package is not named for its path": {
        "lib/go.mod": "module example.org/go-sums/v2\n",
        "lib/sums.go": GO("sums", "func target[T any]() {}"),
        "app/go.mod": "module example.org/app\n",
        "app/a.go": GO("a", 'import "example.org/go-sums/v2"\nfunc right() { sums.target[int]() }'),
    },
    "go: results, assertions and a variable that is declared twice": {
        "a.go": GO(
            "a", "type T struct{}\ntype U struct{}\nfunc (T) target() {}\nfunc open() (*T, error) { return nil, nil }"
        ),
        "b.go": GO(
            "a", "func right() { { v := U{} }; v, _ := open(); v.target() }\nfunc right2(x any) { x.(T).target() }"
        ),
        "c.go": GO("a", "func wrong(target func()) { target() }"),
    },
    "typescript: paths of a referenced configuration": {
        "tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}],}',
        "tsconfig.app.json": '{"compilerOptions": {"paths": {"#core/*": ["./lib/*"]}}}',
        "lib/a.ts": TARGET_TS,
        "b.ts": 'import { target } from "#core/a";\nfunction right() { target(); }\n',
        "c.ts": 'import { target } from "some-package/lib/a";\nfunction wrong() { target(); }\n',
    },
    "typescript: a workspace that exports its built files": {
        "p/package.json": '{"name": "@a/p", "exports": {"./x": {"import": "./dist/esm/x.js"}}}',
        "p/src/x.ts": "function target() {}\nexport { target as other };\nfunction wrong() { other(); }\n",
        "b.ts": 'import * as p from "@a/p/x";\nfunction right() { p.other(); }\n',
    },
    "javascript: CommonJS, a late import, and text": {
        "a.js": "function target() {}\nmodule.exports = target;\nfunction wrong() { return <b>target()</b> + 'target()'; }\n",
        "b.js": 'function right() { const go = require("./a"); return `${go()}`; }\n',
        "c.js": 'async function right2() { const { default: go } = await import("./a.js"); go(); }\n',
    },
    "rust: a sibling crate that exports from a private module": {
        "sums/Cargo.toml": CRATE("my-sums"),
        "sums/src/lib.rs": "mod inner;\npub use crate::inner::{target};\n",
        "sums/src/inner.rs": "pub fn target<T>() {}\n",
        "app/Cargo.toml": CRATE("app"),
        "app/src/main.rs": "fn right() { my_sums::target::<u8>(); }\n",
        "app/src/b.rs": "use elsewhere::inner::target;\nfn wrong() { target(); }\n",
    },
    "rust: a chain through a field, a result and a builder": {
        "src/lib.rs": """struct T;
impl T { fn new() -> Result<T, E> {} fn with(self) -> Self {} fn target(&self) {} }
struct U { part: Box<T> }
impl U { fn part(&self) {} fn right(&self) { self.part.target() } }
fn right2() { let t = T::new()?; t.with().target() }
""",
    },
    "java: a class of the JDK and one of ours with its name": {
        "a/util/Files.java": "package a.util;\npublic class Files { Files() {} public static void target() {} }\n",
        "a/B.java": "package a;\nimport java.nio.file.*;\nclass B { void wrong() { Files.target(); } }\n",
        "a/C.java": "package a;\nimport static a.util.Files.*;\nclass C { void right() { target(); } }\n",
        "a/D.java": "package a;\nclass D { void right2() { a.util.Files.<T>target(); } }\n",
    },
    "c#: a class of .NET and one of ours with its name": {
        "Path.cs": "namespace App.Util;\npublic class Path { public static void target() {} }\n",
        "A.cs": "using System.IO;\nnamespace App;\nclass A { void wrong() { Path.target(); } }\n",
        "B.cs": "using App.Util;\nnamespace Other { class B { void right() { Path.target(); } } }\n",
        "C.cs": "namespace App;\nclass C { void right2() { Util.Path.target(); } }\n",
    },
    "kotlin: an alias and a trailing lambda": {
        "A.kt": "package a.b\nfun target(work: () -> Unit) {}\n",
        "B.kt": "package c\nimport a.b.target as go\nfun right() { go { } }\n",
        "C.kt": "package c\nimport other.target\nfun wrong() { target { } }\n",
    },
    "php: a group of imports and a full name": {
        "A.php": "<?php\nnamespace App\\Sums;\nclass A { function target() {} }\n",
        "B.php": "<?php\nuse App\\Sums\\{A, B};\nfunction right() { (new A())->target(); }\n",
        "C.php": "<?php\nfunction right2() { $a = new \\App\\Sums\\A(); $a->target(); }\n",
    },
    "python: imports and variables that only part of a file sees": {
        "a.py": "def target(): ...\ndef wrong():\n    from os import target\n    target()\n",
        "b.py": "def right():\n    from a import target as go\n    go()\ndef wrong():\n    from os import go\n    go()\n",
        "c.py": "from a import target\ndef right2(x):\n    [target for target in x]\n    target()\n",
    },
    "tsx: a component behind a default export": {
        "a.tsx": "export function target() {}\nfunction wrong() { return <target />; }\n",
        "index.ts": 'export { target as default } from "./a";\n',
        "b.tsx": 'import Go from ".";\nfunction right() { return <Go></Go>; }\nfunction right2() { Go?.(); }\n',
    },
    "typescript: a frozen object with the name of a type": {
        "a.ts": "export interface A {}\nexport const A = Object.freeze({ target() {} });\n",
        "b.ts": 'import { A } from "./a";\nfunction right() { A.target(); }\n',
    },
    "typescript: another this, and a type parameter": {
        "a.ts": """class A {
  target() {}
  right() { on(() => this.target()); }
  wrong() { on(function () { this.target(); }); }
}
function wrong<A extends B>(x: A) { x.target(); }
function right2<T extends A>(x: T) { x.target(); }
""",
    },
    "ruby: a new object": {
        "a.rb": "module M\n  class A\n    def target; end\n  end\nend\n",
        "b.rb": "def right\n  M::A.new(1).target\nend\ndef wrong\n  '#{M::A.new.target}'\nend\n",
    },
    "c: an export macro": {
        "a.c": "SHOP_API int target(void) { return 1; }\n",
        "b.c": "SHOP_API int target(void);\nint right(void) { return target(); }\n",
    },
    "c++: a namespace and an object made in place": {
        "a.hpp": "namespace shop { class SHOP_EXPORT A final { public: static void target() {} }; }\n",
        "b.cpp": '#include "a.hpp"\nvoid right() { auto a = A(); a.target(); }\nvoid right2() { shop::A::target(); }\n',
    },
    "scala: a wildcard import of an object": {
        "A.scala": "package a.b\nobject A { def target(): Unit = () }\n",
        "B.scala": "package c\nimport a.b.A._\nobject B { def right() = target() }\n",
        "C.scala": "package c\nimport other.A\nobject C { def wrong() = A.target() }\n",
    },
    "elixir: aliases and imports of a dotted module": {
        "a.ex": "defmodule Shop.Sums.A do\n  def target(x) when x > 1, do: x\nend\n",
        "b.ex": "defmodule B do\n  alias Shop.Sums.{A}\n  def right(x), do: A.target(x)\nend\n",
        "c.ex": "defmodule C do\n  import Shop.Sums.A\n  def right2, do: target(1)\n  def wrong, do: Other.A.target(1)\nend\n",
    },
    "lua: a folder's module": {
        "lua/sums/init.lua": "local function target() end\nreturn { go = target }\n",
        "b.lua": 'local sums = require("sums")\nlocal function right() sums.go() end\nlocal function wrong() target() end\n',
    },
    "zig: one name of a file": {
        "a.zig": "pub fn target() void {}\n",
        "b.zig": 'const go = @import("a.zig").target;\nfn right() void { go(); }\n',
    },
    "powershell: a command in a string": {
        "a.ps1": "function target { 1 }\n",
        "b.ps1": "function right { \"$(target)\" }\nfunction wrong { 'target' }\n",
    },
}


def sure_callers(repo, ref="target"):
    return sorted(each["name"].rpartition(".")[2] for each in repo.symbol(ref)["callers"] if each["resolved"])


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_sure_callers_are_the_true_ones(make_repo, name):
    has_two = "right2" in "".join(PROGRAMS[name].values())
    assert sure_callers(make_repo(PROGRAMS[name])) == ["right", "right2"][: 1 + has_two]


@pytest.mark.parametrize(
    ("name", "manifest", "old"),
    [
        ("go: a standard package and one of ours with its name", "go.mod", "example.org"),
        ("typescript: paths of a referenced configuration", "tsconfig.app.json", "#core"),
        ("typescript: a workspace that exports its built files", "p/package.json", "@a/p"),
        ("rust: a sibling crate that exports from a private module", "sums/Cargo.toml", "my-sums"),
    ],
)
def test_a_changed_manifest_relates_its_files_again(make_repo, name, manifest, old):
    repo = make_repo(PROGRAMS[name])
    repo.edit(manifest, old, "renamed")
    assert sure_callers(repo) == []
    repo.write({manifest: "{ broken"})
    assert "wrong" not in sure_callers(repo)
    repo.write({manifest: PROGRAMS[name][manifest]})
    assert sure_callers(repo) == ["right"]


def test_reading_an_attribute_is_no_use_of_the_function_that_set_it(make_repo):
    code = "def target(): ...\nclass App:\n    def __init__(self):\n        self.debug = target()\n"
    found = make_repo({"a.py": code + "def wrong(app: App):\n    return app.debug\n"}).symbol("target")
    assert [each["name"] for each in found["callers"] + found["users"]] == ["App.__init__"]


def test_each_call_site_is_a_line_of_code(make_repo):
    caller = (
        'from a import target as go\ndef right(target_count):\n    # target()\n    go()\n    "target()"\n    go()\n'
    )
    [found] = make_repo({"a.py": "def target(): ...\n", "b.py": caller}).symbol("target")["callers"]
    assert (found["line"], found["code"], found["lines"]) == (4, "go()", [4, 6])


def test_a_go_type_implements_an_interface_by_its_methods(make_repo):
    repo = make_repo(
        {
            "a.go": GO(
                "a", "// Store keeps things.\ntype Store interface {\nPut()\nTake()\n}\nfunc use(s Store) { s.Put() }"
            ),
            "b.go": GO("a", "type Disk struct{}\nfunc (Disk) Put() {}\ntype Bin struct{}\nfunc (Bin) Put() {}"),
            "c.go": GO("a", "func (*Disk) Take() {}"),
        }
    )
    assert "keeps things" in repo.symbol("Store")["text"]
    assert [each["name"] for each in repo.symbol("Store")["implementers"]] == ["Disk"]
    assert [each["name"] for each in repo.symbol("Store.Put")["implementers"]] == ["Disk.Put"]
    assert [(each["name"], each["resolved"]) for each in repo.symbol("Disk.Put")["callers"]] == [("use", False)]
    assert repo.symbol("Bin.Put")["callers"] == []
    repo.write({"c.go": None})
    assert repo.symbol("Store")["implementers"] == repo.symbol("Disk.Put")["callers"] == []


def test_a_call_that_may_mean_an_inherited_overload_is_a_guess_at_both(make_repo):
    repo = make_repo(
        {
            "A.java": "class A { void save() {} }\n",
            "B.java": "class B extends A { void save(int times) {}\nvoid use() { save(); } }\n",
        }
    )
    for method in ("A.save", "B.save"):
        assert [(each["name"], each["resolved"]) for each in repo.symbol(method)["callers"]] == [("B.use", False)]
    repo.edit("A.java", "save()", "save(int times)")
    assert [(each["name"], each["resolved"]) for each in repo.symbol("B.save")["callers"]] == [("B.use", True)]


def test_a_call_from_one_mixin_to_another_is_a_guess(make_repo):
    repo = make_repo(
        {"a.rb": "module Mail\ndef target(x); end\nend\n", "b.rb": "module Lock\ndef lock; target(1); end\nend\n"}
    )
    assert [(each["name"], each["resolved"]) for each in repo.symbol("target")["callers"]] == [("Lock.lock", False)]


def test_reading_an_inherited_field_is_no_use_of_the_method_of_its_name(make_repo):
    code = "class A { int target; int target() { return 0; } }\nclass S extends A {}\nclass U { int wrong(S s) { return s.target; } }\n"
    found = make_repo({"A.java": code}).symbol("target")
    assert found["callers"] + found["users"] == []


def test_a_name_that_is_not_exported_does_not_hide_one_that_is_passed_on(make_repo):
    repo = make_repo(
        {
            "a.js": TARGET_TS,
            "index.js": 'function target() {}\nexport * from "./a";\n',
            "b.js": 'import { target } from "./index";\nfunction right() { target(); }\n',
        }
    )
    assert (sure_callers(repo, "a.js::target"), sure_callers(repo, "index.js::target")) == (["right"], [])
    repo.edit("index.js", "export *", "export { target };\nexport *")
    assert (sure_callers(repo, "a.js::target"), sure_callers(repo, "index.js::target")) == ([], ["right"])
