"""The folders above every project. Hooks import this, so it uses `os.path`."""

import os


def home_folder() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def is_home_or_root(folder: str) -> bool:
    """Tells whether a real path is the user's home or the root of a file system.

    Such a folder is never a project, even if git keeps the dotfiles in it, since it holds all else that the user has.
    """
    return folder == os.path.dirname(folder) or os.path.normcase(folder) == os.path.normcase(home_folder())
