"""What git keeps out of a working tree has not been deleted."""

import pytest

from synaptide_adapters.checkouts.commit_files import CommitFiles
from synaptide_adapters.checkouts.manifest import KEPT_OUT, Scanner
from synaptide_schema import limits

FILES = {
    "billing/tax.py": "def add_tax(price):\n    return price * 1.2\n",
    "billing/rates/zero.py": "ZERO = 0\n",
    "web/page.py": "def page():\n    pass\n",
}
SPARSE = ["set web", "set --sparse-index web", "set --no-cone /web/", "set --no-cone /* !tax.py"]
HOLDS = "holds", "billing/tax.py add_tax()"


@pytest.mark.parametrize("in_a_worktree", [False, True])
@pytest.mark.parametrize("way", SPARSE)
def test_a_sparse_checkout_is_not_a_deletion_and_hides_none(make_repo, way, in_a_worktree):
    main = make_repo(FILES)
    tax, page = main.remember("Tax is a fifth.", "add_tax"), main.remember("It is blank.", "web/page.py::page")
    repo = main.worktree() if in_a_worktree else main
    repo.git("sparse-checkout", *way.split())
    repo.write({"web/page.py": None})
    assert not (repo.top / "billing/tax.py").exists()
    assert (repo.state(tax), repo.state(page)[0]) == (HOLDS, "stale")
    repo.follow()
    assert repo.state(tax) == HOLDS
    repo.git("sparse-checkout", "disable")
    repo.edit("billing/tax.py", "1.2", "1.3")
    assert repo.state(tax)[0] == "changed"


def test_a_file_that_git_skips_is_read_while_it_is_there(make_repo):
    repo = make_repo(FILES)
    tax = repo.remember("Tax is a fifth.", "add_tax")
    repo.git("update-index", "--skip-worktree", "billing/tax.py")
    repo.edit("billing/tax.py", "1.2", "1.3")
    assert repo.state(tax)[0] == "changed"


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_what_a_partial_clone_keeps_out_is_neither_fetched_nor_counted(make_repo, monkeypatch, index):
    repo = make_repo(FILES, follows=False)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = str(repo.top.with_name("clone"))
    repo.git("clone", "-q", "--filter=blob:none", "--sparse", repo.top.as_uri(), clone)
    repo.git("-C", clone, "sparse-checkout", "set", index, "web")
    monkeypatch.setattr(limits, "LIVE_FILES", 2)
    on_disk = Scanner(clone).scan()
    assert on_disk == CommitFiles(clone, "HEAD").manifest()
    assert (sorted(on_disk), on_disk["billing"]) == (["billing", "web/page.py"], KEPT_OUT)
    assert repo.git("-C", clone, "rev-list", "--objects", "--missing=print", "HEAD").count("?") == 2


@pytest.mark.parametrize("way", SPARSE)
def test_a_fact_about_code_that_the_main_checkout_never_had_is_not_stale(make_repo, way):
    main = make_repo(FILES, follows=False)
    side = main.worktree()
    main.git("sparse-checkout", *way.split())
    main.follow()
    tax = side.remember("Tax is a fifth.", "add_tax")
    assert (main.state(tax)[0], side.state(tax)) == ("holds", HOLDS)
    main.git("sparse-checkout", "disable")
    assert main.state(tax) == HOLDS


def test_a_fact_that_was_stale_stays_so_in_a_sparse_checkout(make_repo):
    repo = make_repo(FILES)
    tax = repo.remember("Tax is a fifth.", "add_tax")
    repo.write({"billing/tax.py": None})
    repo.commit()
    assert repo.state(tax) == ("stale",)
    repo.git("sparse-checkout", "set", "web")
    assert repo.state(tax) == ("stale",)
