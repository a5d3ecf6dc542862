"""Runs git. No other module does. Hooks import this, so it uses `os.path`."""

import os
import subprocess

from synaptide_adapters.git.home import home_folder
from synaptide_schema import limits
from synaptide_schema.errors import Unavailable

_SETTINGS = (
    "core.fsmonitor=false",  # A repository's own configuration could name a program to run as its file monitor.
    "core.quotePath=false",
    "color.diff=false",
    "color.ui=false",
    "diff.autoRefreshIndex=true",
    "diff.srcPrefix=a/",
    "diff.dstPrefix=b/",
    "diff.mnemonicPrefix=false",
    "diff.noprefix=false",
    "diff.interHunkContext=0",
    "diff.relative=false",
    "diff.submodule=short",
    "diff.suppressBlankEmpty=false",
    "format.pretty=medium",
    "i18n.logOutputEncoding=UTF-8",
    "log.abbrevCommit=false",
    "log.decorate=false",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
)
"""These override the user's configuration wherever it would change the output that we parse."""
_DROPPED_VARIABLES = (
    *("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"),
    *("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)
"""These would point git at another repository than the folder's, or change the meaning of our arguments."""


def run_git(
    folder: str | os.PathLike[str],
    *arguments: str,
    given: bytes = b"",
    seconds: float | None = None,
    may_fetch: bool = False,
) -> bytes:
    """Returns what git prints for these arguments and this input. If it fails, `Unavailable` says why.

    A partial clone fetches the content that it lacks only if it `may_fetch`.
    """
    seconds = seconds or limits.GIT_SECONDS
    command = ["git"]
    for setting in _SETTINGS:
        command += ["-c", setting]
    command += arguments
    environment = _environment(may_fetch)
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=given, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise Unavailable(f"git took over {seconds} seconds in {folder}, and was stopped.") from None
    except OSError as error:
        raise Unavailable(f"git cannot be run in {folder} ({error}). Is it installed?") from None
    if done.returncode:
        raise Unavailable(f"git cannot read {folder}: {done.stderr.decode(errors='replace').strip()[:500]}")
    return done.stdout


def _environment(may_fetch: bool) -> dict[str, str]:
    """Returns an environment in which git finds the same repository as `Workspace.git_around` does."""
    environment = {name: value for name, value in os.environ.items() if name not in _DROPPED_VARIABLES}
    environment["GIT_CEILING_DIRECTORIES"] = os.pathsep.join([home_folder(), os.path.abspath(os.sep)])
    if not may_fetch:
        environment |= {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
    return environment
