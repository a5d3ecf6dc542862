"""The command line and the environment with which git is run. Hooks import this, so it uses `os.path`."""

import os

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


def git_command(*arguments: str) -> list[str]:
    """Returns the command that runs git with these arguments, and prints in git's default formats."""
    command = ["git"]
    for setting in _SETTINGS:
        command += ["-c", setting]
    return [*command, *arguments]


def git_environment() -> dict[str, str]:
    """Returns an environment in which git finds the same repository as `Workspace.git_around` does."""
    environment = {name: value for name, value in os.environ.items() if name not in _DROPPED_VARIABLES}
    environment["GIT_CEILING_DIRECTORIES"] = os.pathsep.join([_home(), os.path.abspath(os.sep)])
    return environment


def is_home_or_root(folder: str) -> bool:
    """Tells whether a real path is the user's home or the root of a file system.

    Such a folder is never a project, even if git keeps the dotfiles in it, since it holds all else that the user has.
    """
    return folder == os.path.dirname(folder) or os.path.normcase(folder) == os.path.normcase(_home())


def _home() -> str:
    return os.path.realpath(os.path.expanduser("~"))
