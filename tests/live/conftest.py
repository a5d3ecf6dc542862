import subprocess

import pytest

from synaptide.code.live.asking import Asker, as_it_is_now
from synaptide.code.live.folders import follow
from synaptide.facts.change_marks import is_changed, is_nearby
from synaptide.facts.remembering import remember
from synaptide.local.projects import ProjectIdentity
from synaptide.questions.symbols import explain
from synaptide_adapters.git.repository import find_repository
from synaptide_schema.api.code import Explain, Follow
from synaptide_schema.api.facts import Remember
from synaptide_schema.rows import Link


class Repo:
    """A real checkout whose questions go to a brain in this process, each as if just after an edit hook."""

    def __init__(self, brain, top):
        self.brain, self.top = brain, top

    def write(self, files):
        """None deletes a file."""
        for path, content in files.items():
            (self.top / path).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                (self.top / path).unlink()
            else:
                (self.top / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def edit(self, path, old, new):
        text = (self.top / path).read_text()
        assert old in text
        self.write({path: text.replace(old, new)})

    def git(self, *arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *who, *arguments], cwd=self.top, text=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change", "--allow-empty")

    def follow(self):
        return follow(self.brain, "shop", Follow(folder=str(self.top)))

    def worktree(self):
        self.git("worktree", "add", "-q", "../side")
        return Repo(self.brain, self.top.with_name("side"))

    def now(self):
        return as_it_is_now(self.brain, Asker(folder=str(self.top), has_edited=True))

    def symbol(self, ref, **more):
        return explain(self.now(), Explain(ref=ref, **more))

    def remember(self, text, *links):
        return remember(self.now(), Remember(text=text, links=list(links), project="shop"))["id"]

    def state(self, id):
        """Whether a fact `holds`, has `changed` or is `stale`, and then the file and label of each of its links."""
        with self.now().reading() as view:
            nodes = (view.record.nodes[link.end] for link in view.at(Link, id))
            state = "stale" if view.is_stale(view.record.facts[id]) else "changed" if is_changed(view, id) else "holds"
            return state, *sorted(f"{node.file} {node.label}" for node in nodes)

    def mark(self, id):
        """The same without the links, and with `nearby`."""
        with self.now().reading() as view:
            is_quietly_marked = is_nearby(view, id)
        return "nearby" if is_quietly_marked else self.state(id)[0]

    def files(self):
        with self.now().reading() as view:
            return {node.file for node in view.record.nodes.values() if node.file}


@pytest.fixture
def make_repo(brain, tmp_path):
    """Commits these files, and makes them the live source `shop`."""

    def make(files, follows=True):
        repo = Repo(brain, tmp_path / "shop")
        repo.top.mkdir()
        repo.write(files)
        repo.git("init", "-qb", "main")
        repo.commit()
        ProjectIdentity(find_repository(repo.top)).claim_name(brain.folder, {}, "shop")
        if follows:
            repo.follow()
        return repo

    return make
