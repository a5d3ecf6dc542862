"""The check's command for the nearest tests. It is run where its runner is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from synaptide.questions.checking import check
from synaptide_schema.api.code import Check

TAX = "def add_vat(net):\n    return net\n"
SCRIPTS = {
    "web/tax.mjs": "export function addVat(n) {\n  return n;\n}\n",
    "web/tax.test.mjs": 'import test from "node:test";\nimport { addVat } from "./tax.mjs";\n'
    'test("adds", () => { addVat(1); });\n',
}
JAVA = {
    "tax/src/main/java/Tax.java": "class Tax {\n  static int addVat(int n) { return n; }\n}\n",
    "tax/src/test/java/TaxTest.java": "class TaxTest {\n  @Test\n  void adds() { Tax.addVat(1); }\n}\n",
}


def commands(repo, ref):
    return check(repo.now(), Check(refs=[ref]))["test_commands"]


def run(repo, ref, program):
    (command,) = commands(repo, ref)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if not (shutil.which(program, path=path) and shutil.which("sh")):
        pytest.skip(f"{program} or sh is not installed")
    environment = os.environ | {"PATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    done = subprocess.run(["sh", "-c", command], cwd=repo.top, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_pytest_runs_the_nearest_tests_alone_and_a_path_stays_text(make_repo):
    far = "".join(f"def test_far_{number}():\n    helper()\n" for number in range(20))
    near = "class TestTax:\n    def setup_method(self):\n        add_vat(1)\n"
    near += "    def test_near(self):\n        add_vat(1)\n"
    tests = f"from tax import add_vat\ndef helper():\n    add_vat(1)\n{far}{near}def test_other():\n    assert 0\n"
    repo = make_repo({"tax.py": TAX, "-it's $(touch made)/test_tax.py": tests})
    assert "TestTax::test_near" in check(repo.now(), Check(refs=["add_vat"]))["markdown"]
    assert "8 passed" in run(repo, "add_vat", "python")
    assert not (repo.top / "made").exists()


def test_cargo_runs_them_in_their_crate(make_repo):
    code = "pub fn add_vat(n: u8) -> u8 { n }\n#[cfg(test)]\nmod tests {\n    use super::*;\n"
    code += "    #[test]\n    fn adds() { add_vat(1); }\n    #[test]\n    fn other() { panic!() }\n}\n"
    manifest = '[package]\nname = "tax"\nversion = "0.1.0"\nedition = "2021"\n'
    assert "1 passed" in run(make_repo({"tax/Cargo.toml": manifest, "tax/src/lib.rs": code}), "add_vat", "cargo")


def test_go_runs_them_in_their_package(make_repo):
    files = {
        "go.mod": "module shop\n\ngo 1.18\n",
        "tax/tax.go": "package tax\n\nfunc AddVat() {}\n",
        "tax/tax_test.go": 'package tax\n\nimport "testing"\n\nfunc TestAdds(t *testing.T) { AddVat() }\n',
    }
    repo = make_repo(files)
    assert commands(repo, "AddVat") == ["go test -run '^(TestAdds)$' ./tax"]
    assert "ok" in run(repo, "AddVat", "go")


def test_node_runs_their_files(make_repo):
    repo = make_repo(SCRIPTS | {"package.json": '{"scripts": {"test": "node --test"}}'})
    assert "pass 1" in run(repo, "addVat", "node")


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            SCRIPTS | {"web/package.json": '{"devDependencies": {"vitest": "3"}}'},
            "(cd web && npx --no -- vitest run tax.test.mjs)",
        ),
        (SCRIPTS | {"package.json": "{}", "jest.config.js": "x"}, "npx --no -- jest --runTestsByPath web/tax.test.mjs"),
        (SCRIPTS | {"package.json": '{"devDependencies": {"@types/jest": "1", "mocha": "1"}}'}, None),
        (JAVA | {"tax/pom.xml": "<project/>"}, "(cd tax && mvn test '-Dtest=TaxTest#adds')"),
        (
            JAVA | {"tax/pom.xml": "<project/>", "pom.xml": "<project/>", "mvnw": "x"},
            "./mvnw test -pl tax -am -Dsurefire.failIfNoSpecifiedTests=false '-Dtest=TaxTest#adds'",
        ),
        (
            JAVA | {"tax/build.gradle": "x", "settings.gradle": "x", "gradlew": "x"},
            "./gradlew -p tax test --tests=TaxTest.adds",
        ),
    ],
)
def test_the_runner_is_chosen_from_the_projects_files(make_repo, files, command):
    assert commands(make_repo(files), "addVat") == ([command] if command else [])
