"""A working tree that `synaptide init` has wired up, and the few files that Synaptide keeps in its git folder.

Hooks live on this, and have a few milliseconds to start. So it uses `os.path`: importing pathlib takes a third of them.
"""

import json
import os
import time

from synaptide_adapters.git.home import is_home_or_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INSTALLED = "wiring"
"""What `synaptide init` chose for a repository: its source, and the brain or the service with its token."""
IDENTITY = "identity"
"""A random id and the first name of a repository, by which it is known after a move."""
CHECKPOINT, LAST_SYNC, LAST_BRIEF, LAST_ERROR = "checkpoint", "last-sync", "last-brief", "last-error"
FILE_STAMPS, LAST_GRAPH, LAST_HEAD = "file-stamps", "last-graph", "last-head"
TALLY = "tally"
"""What the hooks have caught in this checkout, and how many characters they have said."""
BRANCH_TIPS = "branch-tips"
"""The last commit that was seen on each branch, by which a deleted one can be told to have been merged."""
_USUAL_MAIN_BRANCHES = ("main", "master", "trunk")


class Workspace:
    def __init__(self, top: str, git_dir: str, part: str = "", has_git: bool = True) -> None:
        self.top, self.git_dir, self.has_git = top, git_dir, has_git
        """Without git, `git_dir` is a folder among the user's own state."""
        self.part = part
        """The path of `top` in its repository, if that subfolder is a project by itself."""
        pointer = _text(os.path.join(git_dir, "commondir"))
        self.common_dir = os.path.realpath(os.path.join(git_dir, pointer)) if pointer else git_dir
        """The git folder that all worktrees share."""

    @classmethod
    def around(cls, folder: str) -> "Workspace | None":
        """The nearest git repository, or the part of it that holds the folder. Else a folder that was set up alone."""
        whole = cls.git_around(folder)
        top = os.path.realpath(folder)
        while not whole or top != whole.top:
            if os.path.isdir((found := cls.at(top, whole)).own_folder(shared=True)):
                return found
            if top == (top := os.path.dirname(top)):
                break
        return whole

    @classmethod
    def installed_around(cls, folder: str) -> "Workspace | None":
        """The nearest that `init` has been run in. A submodule where it has not is part of its superproject."""
        found = cls.around(folder)
        while found and not found.read(INSTALLED):
            found = found.superproject()
        return found

    def superproject(self) -> "Workspace | None":
        outer = Workspace.git_around(os.path.dirname(self.top)) if "modules" in self.common_dir else None
        is_within = outer and self.common_dir.startswith(os.path.join(outer.git_dir, "modules", ""))
        return outer if is_within else None

    @classmethod
    def at(cls, top: str, whole: "Workspace | None") -> "Workspace":
        """The folder as a project by itself. `around` finds it once `create` has been called."""
        if whole:
            return cls(top, whole.git_dir, os.path.relpath(top, whole.top).replace(os.sep, "/"))
        state = os.environ.get("XDG_STATE_HOME") or os.path.join(os.path.expanduser("~"), ".local", "state")
        place = os.path.join(state, "synaptide", "folders", top.replace(":", "").lstrip("/\\"), ".project")
        return cls(top, place, has_git=False)

    def create(self) -> None:
        os.makedirs(self.own_folder(shared=True), mode=0o700, exist_ok=True)

    def own_folder(self, shared: bool = False) -> str:
        """Where our files about it lie: those that all worktrees share, or this one's."""
        folder = self.common_dir if shared else self.git_dir
        if self.part:
            return os.path.join(folder, "synaptide-parts", self.part.replace("%", "%25").replace("/", "%2F"))
        return os.path.join(folder, "synaptide")

    def parts(self) -> "list[Workspace]":
        """The subfolders that are projects by themselves."""
        folder = os.path.join(self.common_dir, "synaptide-parts")
        names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        tops = (os.path.join(self.top, *name.replace("%2F", "/").replace("%25", "%").split("/")) for name in names)
        return [Workspace.at(top, self) for top in tops if os.path.isdir(top)]

    def is_worktree_of(self, other: "Workspace") -> bool:
        """By the repository's own list, since anyone can write a `.git` file that points to it."""
        listed = os.path.realpath(os.path.join(self.git_dir, _text(os.path.join(self.git_dir, "gitdir"))))
        is_listed = os.path.normpath(os.path.join(os.path.dirname(listed), self.part)) == self.top
        return is_listed and os.path.dirname(self.git_dir) == os.path.join(other.common_dir, "worktrees")

    @classmethod
    def git_around(cls, folder: str) -> "Workspace | None":
        """Returns the nearest git repository. One in the user's home or at the root does not count."""
        top = os.path.realpath(folder)
        while not is_home_or_root(top):
            git_dir = os.path.join(top, ".git")
            if os.path.isfile(git_dir):
                git_dir = os.path.realpath(os.path.join(top, _text(git_dir).removeprefix("gitdir:").strip()))
            if os.path.isfile(os.path.join(git_dir, "HEAD")):
                return cls(top, git_dir)
            top = os.path.dirname(top)
        return None

    def branch(self) -> str | None:
        """Returns the branch that is checked out, or the one that a rebase or a bisection will return to."""
        return self._named_by(self.git_dir, "HEAD", "refs/heads/") or self._interrupted_branch()

    def _interrupted_branch(self) -> str | None:
        for state_folder in ("rebase-merge", "rebase-apply"):
            ref = _text(os.path.join(self.git_dir, state_folder, "head-name"))
            if ref.startswith("refs/heads/"):
                return ref.removeprefix("refs/heads/")
        start = _text(os.path.join(self.git_dir, "BISECT_START"))  # It holds a commit if no branch was checked out.
        return start if start and self._has_branch(start) else None

    def main_branch(self) -> str | None:
        """The remote's default branch, else the first of the usual names, if it is here."""
        remote = self._named_by(self.common_dir, "refs/remotes/origin/HEAD", "refs/remotes/origin/")
        return next((name for name in (remote, *_USUAL_MAIN_BRANCHES) if name and self._has_branch(name)), None)

    def shared_commit(self) -> str:
        """What a team has in common: the remote's default branch. Without a remote, the main branch or HEAD."""
        names = ["origin/HEAD", *(f"origin/{name}" for name in _USUAL_MAIN_BRANCHES), self.main_branch(), "HEAD"]
        commits = (self._ask_git("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}") for name in names if name)
        return next(filter(None, commits), "")

    def _named_by(self, folder: str, symbolic_ref: str, prefix: str) -> str | None:
        if self._has_reftable():
            target = self._ask_git("symbolic-ref", "--quiet", symbolic_ref)
        else:
            target = _text(os.path.join(folder, symbolic_ref)).removeprefix("ref: ")
        return target.removeprefix(prefix) if target.startswith(prefix) else None

    def _has_branch(self, name: str) -> bool:
        ref = f"refs/heads/{name}"
        if self._has_reftable():
            return bool(self._ask_git("show-ref", "--verify", ref))
        is_loose = os.path.isfile(os.path.join(self.common_dir, ref))
        return is_loose or f" {ref}\n" in _text(os.path.join(self.common_dir, "packed-refs")) + "\n"

    def _has_reftable(self) -> bool:
        """Such a repository keeps its refs in a binary format, and only a placeholder in HEAD."""
        return os.path.isdir(os.path.join(self.common_dir, "reftable"))

    def _ask_git(self, *arguments: str) -> str:
        from pathlib import Path

        from synaptide_adapters.git import commands as git

        return (git.ask(Path(self.top), *arguments) or "").strip()

    def relative(self, path: str) -> str | None:
        """The path from the top, with slashes; None if it lies outside, or in the git folder."""
        real = os.path.realpath(path)
        if not (real + os.sep).startswith(os.path.join(self.top, "")):
            return None
        inside = os.path.relpath(real, self.top).replace(os.sep, "/")
        return None if inside.partition("/")[0] == ".git" else inside

    def file(self, name: str) -> str:
        """The identity and what `init` chose are the whole repository's. Other files belong to this worktree."""
        if (
            name == IDENTITY and not self.part
        ):  # Outside our folder, which `init --remove` deletes while the brain stays.
            return os.path.join(self.common_dir, "synaptide-identity.json")
        return os.path.join(self.own_folder(shared=name in (INSTALLED, IDENTITY, BRANCH_TIPS)), f"{name}.json")

    def read(self, name: str) -> "dict[str, Any]":
        try:
            said = json.loads(_text(self.file(name)))
        except ValueError:
            return {}
        return said if isinstance(said, dict) else {}

    def write(self, name: str, /, **fields: object) -> None:
        """A crash leaves the old content or the new. The file is private, since it may hold a token."""
        path = self.file(name)
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        partial = f"{path}.{os.getpid()}"
        with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            json.dump({**fields, "at": time.time()}, file)
        os.replace(partial, path)

    def side_branch(self) -> str:
        """The branch, unless it is the main one. With no main branch nothing could be merged, so there is none."""
        branch, main = self.branch(), self.main_branch()
        return branch if branch and main and branch != main else ""

    def namespace(self) -> str:
        """Where use is learned."""
        return f"branch:{branch}" if (branch := self.side_branch()) else "personal"

    def head_stamp(self) -> list[int]:
        """Changes with each commit, checkout and pull."""
        names = "HEAD", "logs/HEAD", "reftable/tables.list"
        paths = [os.path.join(self.git_dir, name) for name in names]
        return [os.stat(path).st_mtime_ns for path in paths if os.path.exists(path)]

    def episode(self, source: str) -> str:
        """The name of the working memory that a user's agents share on this branch, or else in this worktree."""
        worktree = "" if self.git_dir == self.common_dir else f"-{os.path.basename(self.git_dir)}"
        return f"{source}@{self.branch() or 'detached' + worktree}"


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read().strip()
    except OSError:
        return ""
