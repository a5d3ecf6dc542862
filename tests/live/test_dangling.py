"""Small programs in which a definition alone is changed, and the names that `check` then reports as dangling."""

# ruff: noqa: E501

import pytest

from synaptide.questions.checking import check
from synaptide_schema.api.code import Check

# Each case has its files, and the files that still use `grow` once its first mention in the first file is renamed.
RENAMED = {
    "java: a method beside a field of its name": (
        {"A.java": "class A {\n  int grow(\n  ) { return 1; }\n  A grow;\n}\n", "U.java": "class U { void f(A a) { a.grow(); } }\n"},
        ["U.java"],
    ),
    "typescript: a class's method": (
        {"a.ts": "export class A extends Error {\n  async grow<T>(n: T) {}\n}\nclass B { grow() {} }\n", "u.ts": "import { A } from './a'\nnew A().grow(1)\n", "v.ts": "export function f(x) { x.grow() }\n"},
        ["u.ts"],
    ),
    "typescript: a call on an object of unknown type": (
        {"a.ts": "export class A {\n  grow = () => 1\n}\n", "u.ts": "export function f(x) { x.grow() }\n", "u.py": "def f(x):\n    x.grow()\n"},
        ["u.ts"],
    ),
    "go: a bare method of an interface": (
        {"a.go": "package a\ntype A interface {\n\tgrow()\n}\n", "u.go": "package a\nfunc f(a A) { a.grow() }\n"},
        ["u.go"],
    ),
    "ruby: a name that a test defines too": (
        {"a.rb": "module A\n  def grow(n); end\nend\n", "u.rb": "module U\n  def f; grow(1); end\nend\n", "test/a_test.rb": "class T\n  def grow(n); end\n  def f; grow(1); end\nend\n"},
        ["u.rb"],
    ),
    "python: callers in the same file": ({"a.py": "def grow():\n    pass\n\n\ndef f():\n    grow()\n"}, ["a.py"]),
    "javascript: callers in the same file": ({"a.js": "const grow = () => 1\r\n\r\ngrow()\r\n"}, ["a.js"]),
    "vue: callers in the same file": ({"a.vue": "<script setup>\nfunction grow() {}\ngrow()\n</script>\n"}, ["a.vue"]),
    "c: a function": ({"a.c": "struct t *\ngrow(void) { return 0; }\n", "u.c": "void f(void) { grow(); }\n"}, ["u.c"]),
    "python: a variable of the same name": ({"a.py": "def grow():\n    pass\n\n\ndef f(grow):\n    grow()\n"}, []),
    "python: the base class still has it": (
        {"a.py": "from b import B\nclass A(B):\n    def grow(self): pass\nA().grow()\n", "b.py": "class B:\n    def grow(self): pass\n"},
        [],
    ),
    "java: a base class from outside still has it": (
        {"A.java": "class A extends Plant {\n  @Override\n  void grow() {}\n  void f() { grow(); }\n}\n"},
        [],
    ),
    "java: another overload remains": ({"A.java": "class A {\n  void grow() {}\n  void grow(int n) {}\n  void f() { grow(1); }\n}\n"}, []),
}  # fmt: skip


@pytest.mark.parametrize("case", RENAMED)
def test_a_renamed_definition_dangles_where_nothing_else_defines_it(make_repo, case):
    files, users = RENAMED[case]
    repo = make_repo(files)
    path = next(iter(files))
    repo.write({path: files[path].replace("grow", "enlarge", 1)})
    assert check(repo.now(), Check())["dangling"] == ({"grow": users} if users else {})


@pytest.mark.parametrize("name", ["lock!", "locked?"])
def test_a_ruby_name_dangles_with_its_last_mark(make_repo, name):
    repo = make_repo({"a.rb": f"class A\n  def {name}; end\n  def lock; end\nend\n", "u.rb": f"user.{name}\n"})
    repo.edit("a.rb", name, "other")
    assert check(repo.now(), Check())["dangling"] == {name: ["u.rb"]}


@pytest.mark.parametrize(
    ("path", "code", "definition", "replacement"),
    [
        ("a.py", "%s\ngrow()\n", "def grow(): pass", "from plants import grow"),
        ("a.py", "class A:\n    %s\nA().grow()\n", "def grow(self): pass", "grow = 1"),
        ("a.rb", "class A\n  %s\nend\nA.new.grow\n", "def grow; end", "attr_reader :size, :grow"),
        ("a.rb", "class A\n  %s\nend\nA.new.grow\n", "def grow; end", "def more; end\n  alias grow more"),
    ],
)
def test_a_name_that_is_defined_another_way_does_not_dangle(make_repo, path, code, definition, replacement):
    repo = make_repo({path: code % definition})
    repo.write({path: code % replacement})
    assert check(repo.now(), Check())["dangling"] == {}


def test_the_names_of_a_deleted_file_dangle(make_repo):
    repo = make_repo({"a.go": "package a\nfunc grow() {}\n", "u.go": "package a\nfunc f() { grow() }\n"})
    repo.write({"a.go": None})
    assert check(repo.now(), Check())["dangling"] == {"grow": ["u.go"]}


def test_a_check_leaves_no_removed_definition_behind_for_later_edges(make_repo):
    repo = make_repo({"a.go": "package a\nfunc grow() {}\n", "u.go": "package a\nfunc f() { grow() }\n"})
    repo.edit("a.go", "grow", "enlarge")
    assert check(repo.now(), Check())["dangling"] == {"grow": ["u.go"]}
    repo.edit("u.go", "grow", "enlarge")
    assert [each["name"] for each in repo.symbol("enlarge")["callers"]] == ["f"]


def test_a_diff_that_does_not_fit_the_file_is_read_by_its_lines(make_repo):
    repo = make_repo({"a.go": "package a\n", "u.go": "package a\nfunc f() { grow() }\n"})
    diff = "--- a/a.go\n+++ b/a.go\n@@ -9 +9 @@\n-func grow() {}\n+func enlarge() {}\n"
    assert check(repo.now(), Check(diff=diff))["dangling"] == {"grow": ["u.go"]}


def test_a_method_of_a_removed_class_does_not_dangle_on_an_unknown_object(make_repo):
    repo = make_repo({"a.rb": "class Finder\n  def secret_key; end\nend\n", "u.rb": "config.secret_key\n"})
    repo.write({"a.rb": "# Nothing is left.\n"})
    assert check(repo.now(), Check())["dangling"] == {}
