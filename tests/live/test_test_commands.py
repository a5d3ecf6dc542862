"""The check's command for the nearest tests. It is run where its runner is installed.

vitest and jest are looked for in the folder `RUNNERS_HOME`, which `.ci/install-runners` fills. Maven and Gradle work
offline, with the plugins and the JUnit of Debian's packages.
"""

import json
import os
import re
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
    "web/tax.test.mjs": 'import { addVat } from "./tax.mjs";\ntest("adds", () => { addVat(1); });\n',
}
JAVA = {
    "tax/src/main/java/Tax.java": "class Tax {\n  static int addVat(int n) { return n; }\n}\n",
    "tax/src/test/java/TaxTest.java": "class TaxTest {\n  @Test\n  void adds() { Tax.addVat(1); }\n}\n",
}


PARAMETERIZED = {path: f"@RunWith(Parameterized.class)\n{text}" for path, text in JAVA.items() if "/test/" in path}
DEBIAN_MAVEN = Path("/usr/share/maven-repo")
DEBIAN_PACKAGES = "junit5, junit4, libsurefire-java, libmaven-compiler-plugin-java and libmaven-resources-plugin-java"


def commands(repo, ref):
    return check(repo.now(), Check(refs=[ref]))["test_commands"]


def run(repo, ref, program):
    return output_of(repo, commands(repo, ref), program)


def output_of(repo, commands, program):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if not (shutil.which(program, path=path) and shutil.which("sh")):
        pytest.skip(f"{program} or sh is not installed")
    environment = os.environ | {"PATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    environment |= {"GOFLAGS": "-v", "GRADLE_USER_HOME": str(repo.top.with_name("gradle"))}
    script = " && ".join(commands)
    done = subprocess.run(["sh", "-c", script], cwd=repo.top, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, script + done.stdout + done.stderr
    return done.stdout + done.stderr


def ran_after_an_edit(repo, path, program):
    """Edits the function in this file, and runs the check's commands. Each test that runs prints `ran:` and a word."""
    repo.edit(path, "return n", "return 0 + n")
    output = output_of(repo, check(repo.now(), Check())["test_commands"], program)
    return sorted(re.findall(r"ran:(\w+)", output))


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


GO_TESTS = """package tax

import (
	"fmt"
	"testing"
)

func TestAdds(t *testing.T) {
	t.Run("it's 20% (of [net])", func(t *testing.T) { AddVat(1); println("ran:subtest") })
}

func TestAddsNothing(t *testing.T) { println("ran:other") }

func TestTotal(t *testing.T) { println("ran:namesake") }

func ExampleAddVat() {
	println("ran:example")
	fmt.Println(AddVat(1))
	// Output: 1
}
"""


def test_go_runs_them_in_their_packages(make_repo):
    total = 'func TestTotal(t *testing.T) { tax.AddVat(1); println("ran:total") }\n'
    files = {
        "go.mod": "module shop\n\ngo 1.18\n",
        "money/tax/tax.go": "package tax\n\nfunc AddVat(n int) int { return n }\n",
        "money/tax/tax_test.go": GO_TESTS,
        "cart_test.go": f'package shop\n\nimport "testing"\nimport "shop/money/tax"\n\n{total}',
    }
    assert ran_after_an_edit(make_repo(files), "money/tax/tax.go", "go") == ["example", "subtest", "total"]


SCRIPT_TESTS = r"""
describe("tax (net)", () => {
  describe("it's \"20%\"", () => {
    test("adds [a-z]+ $1", () => { addVat(1); console.log("ran:nested"); });
  });
});
"""


def script_project(make_repo, runner, script, settings):
    modules = Path(os.environ.get("RUNNERS_HOME", ""), "node_modules").absolute()
    if not (modules / runner).is_dir():
        pytest.skip(f"{runner} is not in RUNNERS_HOME. `.ci/install-runners` installs it")
    package = {"type": "module", "scripts": {"test": script}, "devDependencies": {"jest": "*", "vitest": "*"}}
    uses = 'import { addVat } from "../tax.js";\n'
    files = {
        ".gitignore": "node_modules\n",
        "web/package.json": json.dumps(package),
        "web/tax.js": "export function addVat(n) {\n  return n;\n}\n",
        "web/src/tax.test.js": uses + SCRIPT_TESTS,
        "web/(it's) [id]/a b+.test.js": uses + 'test("odd", () => { addVat(1); console.log("ran:odd"); });\n',
        "web/[old]/src/tax.test.js": 'test("other", () => { console.log("ran:other"); });\n',
        "web/e2e/buy.spec.js": uses + 'import { test } from "@playwright/test";\ntest("buys", () => { addVat(1); });\n',
    }
    repo = make_repo(files | settings)
    (repo.top / "web/node_modules").symlink_to(modules)
    return repo


@pytest.mark.parametrize("config", ["vitest.config.js", "unit.config.js"])
def test_vitest_runs_their_files(make_repo, config):
    script = "vitest" if config == "vitest.config.js" else f"vitest run --config {config}"
    settings = {f"web/{config}": "export default { test: { globals: true, reporters: ['default'] } };\n"}
    repo = script_project(make_repo, "vitest", script, settings)
    assert ran_after_an_edit(repo, "web/tax.js", "npm") == ["nested", "odd"]


def test_jest_runs_their_files_with_the_options_of_the_projects_script(make_repo):
    repo = script_project(make_repo, "jest", "NODE_OPTIONS=--experimental-vm-modules jest", {})
    assert ran_after_an_edit(repo, "web/tax.js", "npm") == ["nested", "odd"]


JUNIT_IMPORTS = """import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shop.Tax;
"""
JUNIT_CLASSES = {
    "shop/TaxTest": """class TaxTest {
  @Test void adds() { Tax.addVat(1); System.out.println("ran:plain"); }
  @Test void addsNothing() { System.out.println("ran:other"); }
  @Nested class Reduced {
    @Test void rounds() { Tax.addVat(1); System.out.println("ran:nested"); }
  }
}""",
    "shop/old/TaxTest": 'class TaxTest {\n  @Test void adds() { System.out.println("ran:namesake"); }\n}',
    "shop/Rates": """class Rates {
  @DisplayName("it's (20%)")
  @ParameterizedTest
  @ValueSource(ints = {1})
  void holds(int n) { Tax.addVat(n); System.out.println("ran:parameterized"); }
}""",
    "shop/CartTest": """class CartTest {
  @BeforeEach void fill() { Tax.addVat(1); }
  @Test void totals() { System.out.println("ran:prepared"); }
}""",
    "shop/TillTest": """abstract class TillTest {
  @Test void charges() { Tax.addVat(1); System.out.println("ran:inherited"); }
}""",
    "shop/CashTillTest": """class CashTillTest extends TillTest {
  @Test void opens() { System.out.println("ran:other"); }
}""",
}
JUNIT_RUNS = ["inherited", "nested", "parameterized", "plain", "prepared"]


def java_project(make_repo, builds):
    if not (DEBIAN_MAVEN / "org/junit/jupiter").is_dir():
        pytest.skip(f"Debian's {DEBIAN_PACKAGES} are not installed")
    tax = "package shop;\npublic class Tax {\n  public static int addVat(int n) { return n; }\n}\n"
    files = {"tax/src/main/java/shop/Tax.java": tax}
    for name, code in JUNIT_CLASSES.items():
        package = name.rpartition("/")[0].replace("/", ".")
        files[f"a/cart/src/test/java/{name}.java"] = f"package {package};\n{JUNIT_IMPORTS}{code}\n"
    return make_repo(files | builds)


def maven_plugin(name):
    versions = [folder.name for folder in DEBIAN_MAVEN.glob(f"org/apache/maven/plugins/{name}/*")]
    if not versions:
        pytest.skip(f"Debian's {DEBIAN_PACKAGES} are not installed")
    newest = max(versions, key=lambda version: [int(number) for number in re.findall(r"\d+", version)])
    return f"<plugin><artifactId>{name}</artifactId><version>{newest}</version></plugin>"


def maven_names(group, artifact, version):
    return f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"


def pom(artifact, body):
    plugins = "".join(maven_plugin(f"maven-{name}-plugin") for name in ("resources", "compiler", "surefire"))
    java = "<maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>"
    build = f"<properties>{java}</properties><build><plugins>{plugins}</plugins></build>"
    return f"<project><modelVersion>4.0.0</modelVersion>{maven_names('shop', artifact, 1)}\n{body}\n{build}</project>"


def test_maven_runs_them_in_their_module(make_repo):
    needs = [maven_names("org.junit.jupiter", f"junit-jupiter-{part}", "debian") for part in ("engine", "params")]
    needs.append(maven_names("shop", "tax", 1))
    dependencies = "".join(f"<dependency>{each}</dependency>" for each in needs)
    modules = "<modules><module>tax</module><module>a/cart</module></modules>"
    builds = {
        ".mvn/maven.config": f"--offline\n--quiet\n-Dmaven.repo.local={DEBIAN_MAVEN}\n",
        "pom.xml": pom("all", f"<packaging>pom</packaging>{modules}"),
        "tax/pom.xml": pom("tax", ""),
        "a/cart/pom.xml": pom("cart", f"<dependencies>{dependencies}</dependencies>"),
    }
    repo = java_project(make_repo, builds)
    assert ran_after_an_edit(repo, "tax/src/main/java/shop/Tax.java", "mvn") == JUNIT_RUNS


GRADLE_BUILD = """allprojects {
  apply plugin: 'java'
  repositories { maven { url = uri('%s') } }
  dependencies {
    if (project.name != 'tax') implementation project(':tax')
    testImplementation 'org.junit.jupiter:junit-jupiter-engine:debian', 'org.junit.jupiter:junit-jupiter-params:debian'
    testImplementation 'org.junit.platform:junit-platform-launcher:debian'
  }
  test { useJUnitPlatform(); testLogging.showStandardStreams = true }
}
"""


def test_gradle_runs_them_in_a_subproject_without_a_build_file(make_repo):
    builds = {
        "gradle.properties": "org.gradle.daemon=false\n",
        "settings.gradle": "include 'tax', 'a:cart'\n",
        "build.gradle": GRADLE_BUILD % DEBIAN_MAVEN,
        "tax/src/test/java/OtherTest.java": "class OtherTest {\n  @org.junit.jupiter.api.Test void passes() {}\n}\n",
    }
    repo = java_project(make_repo, builds)
    assert ran_after_an_edit(repo, "tax/src/main/java/shop/Tax.java", "gradle") == JUNIT_RUNS


def test_node_runs_their_files(make_repo):
    tests = {"web/tax.test.mjs": 'import test from "node:test";\n' + SCRIPTS["web/tax.test.mjs"]}
    repo = make_repo(SCRIPTS | tests | {"package.json": '{"devDependencies": {"jest": "30"}}'})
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
        (JAVA | {"tax/pom.xml": "<project/>", "pom.xml": "<project/>"}, "(cd tax && mvn test '-Dtest=TaxTest#adds')"),
        (
            JAVA | {"tax/pom.xml": "<project/>", "pom.xml": "<module>tax</module>", "mvnw": "x"},
            "./mvnw test -pl tax -am -Dsurefire.failIfNoSpecifiedTests=false '-Dtest=TaxTest#adds'",
        ),
        (
            JAVA | {"tax/build.gradle": "x", "settings.gradle": "x", "gradlew": "x"},
            "./gradlew -p tax test --tests=TaxTest.adds",
        ),
        (JAVA | PARAMETERIZED | {"pom.xml": "<project/>"}, "mvn test -Dtest=TaxTest"),
        (JAVA | {"tax/build.gradle": "x"}, "(cd tax && gradle :test --tests=TaxTest.adds)"),
        ({path.replace("/test/", "/e2e/"): text for path, text in JAVA.items()} | {"build.gradle": "x"}, None),
    ],
)
def test_the_runner_is_chosen_from_the_projects_files(make_repo, files, command):
    assert commands(make_repo(files), "addVat") == ([command] if command else [])
