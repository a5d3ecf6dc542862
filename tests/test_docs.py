"""The manual is checked against the product: its references, its links and its examples.

A block marked `sh`, `cypher` or `python` runs here, in a small repository. One marked `console` cannot (it needs
another machine, a container engine or a placeholder filled in), but its commands and options must exist.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from references import DOCS, PAGES, commands
from service import Service

TOP = DOCS.parent
MANUAL = [TOP / "README.md", TOP / "CONTRIBUTING.md", *sorted(DOCS.glob("*.md"))]
SHOP = {
    "src/vat.py": 'def add_vat(net):\n    """Add value added tax to a net price."""\n    return round(net * 1.2, 2)\n',
    "src/cart.py": "from src.vat import add_vat\n\n\ndef total(prices):\n    return sum(add_vat(p) for p in prices)\n",
    "docs/adr/0001-rounding.md": "# Rounding\n\nWe round each line, as the tax office does.\n",
    "README.md": "# Shop\n",
    ".gitignore": "graphify-out/\n",
}


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, text) for language, text in found if language in languages]


@pytest.mark.parametrize("page", PAGES)
def test_a_reference_is_up_to_date(page):
    assert (DOCS / page).read_text(encoding="utf-8") == PAGES[page](), "run `make docs`"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor
    known = dict(commands())
    for _, text in blocks(page, "console", "yaml"):
        for line in re.findall(r"(?:^|\$ |&& |run: )(synaptide [^|&#\n]*)", text, re.MULTILINE):
            words = shlex.split(line.rstrip("\\"))
            command = known.get(" ".join(words[:3])) or known[" ".join(words[:2])]
            options = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
            assert {word.partition("=")[0] for word in words if word.startswith("--")} <= options, line


def test_the_readme_lists_every_page():
    readme = (TOP / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in readme] == []


def shell(script, folder, data):
    home = folder.parent / "home"
    environment = os.environ | {
        "SYNAPTIDE_DATA": str(data),
        "HOME": str(home),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        **{f"GIT_{who}_{what}": "test@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
    }
    home.mkdir(exist_ok=True)
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{script}\n{done.stdout}\n{done.stderr}"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A repository with its graph, and a remote to pull from."""
    folder = tmp_path_factory.mktemp("manual") / "shop"
    for path, text in SHOP.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    script = """git init -qb main && git add . && git commit -qm 'Add VAT to the cart' && graphify extract . --code-only
        git clone -q --bare . ../origin && git remote add origin ../origin && git push -qu origin main"""
    shell(script, folder, folder.parent)
    return folder


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
def test_the_job_of_the_ci_guide_fails_a_broken_rule_with_only_the_bundle(shop, tmp_path):
    [(_, workflow)] = blocks(DOCS / "ci.md", "yaml")
    job = " && ".join(re.findall(r"run: (synaptide .*)", workflow))
    shutil.copytree(shop, tmp_path / "shop")
    publish = """trap 'synaptide stop' EXIT
        synaptide refresh && synaptide remember "Use the logger." --never-write print && synaptide publish
        git add . && git commit -qm 'Share a rule' && git clone -q . ../runner"""
    shell(publish, tmp_path / "shop", tmp_path / "author")
    pull_requests = f"""trap 'synaptide stop' EXIT
        GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY=../summary.md
        git checkout -q --detach
        echo 'LIMIT = 3' >> src/cart.py && git commit -qam 'Keep the rule'
        {job} || exit 1
        echo 'print(LIMIT)' >> src/cart.py && git commit -qam 'Break the rule'
        if {job}; then exit 1; fi"""
    shell(pull_requests, tmp_path / "runner", tmp_path / "ci")
    assert (tmp_path / "summary.md").read_text(encoding="utf-8").count("Use the logger.") == 1


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize("page", [p for p in MANUAL if blocks(p, "sh", "cypher", "python")], ids=lambda page: page.name)
def test_the_examples_run(page, shop, tmp_path, empty_data):
    service = Service(tmp_path)
    shutil.copytree(empty_data, service.data)
    shutil.copytree(shop.parent, service.root, dirs_exist_ok=True)
    folder = service.root / "shop"
    service.start()
    try:
        service.client.learn_from(folder)
        service.client.remember(
            "Prices are rounded to the cent.", kind="decision", links=["src/vat.py"], project="shop"
        )
        for language, text in blocks(page, "sh", "cypher", "python"):
            if language == "cypher":
                assert service.client.recall(text)["rows"], text
            else:
                shell(text if language == "sh" else f"python -c {shlex.quote(text)}", folder, service.data)
    finally:
        service.run("stop")
        service.kill()
