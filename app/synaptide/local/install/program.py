"""How an agent's settings name this installation."""

import re
import shlex
import shutil
import sys
from pathlib import Path

from synaptide_adapters.git import commands as git

NAME = "synaptide"
_NEEDS_NO_QUOTES = re.compile(r"[\w.:~+-]*")


def own_program() -> list[str]:
    """By a path of this machine."""
    script = shutil.which(NAME, path=str(Path(sys.executable).parent)) or shutil.which(sys.argv[0])
    is_ours = script and Path(script).stem == NAME
    return (
        [Path(script or "").absolute().as_posix()] if is_ours else [Path(sys.executable).as_posix(), "-P", "-m", NAME]
    )


def is_on_path() -> bool:
    """A virtual environment that is active now does not count, since the agent may be started without it."""
    found, (own, *more) = shutil.which(NAME), own_program()
    return bool(found and not more and Path(found).samefile(own) and not Path(found).is_relative_to(sys.prefix))


def is_tracked(path: Path) -> bool:
    real = path.resolve()
    return real.parent.is_dir() and bool(git.ask(real.parent, "ls-files", "--", f":(literal){real.name}"))


def program_for(path: Path) -> list[str]:
    """A file that git tracks never gets a path of this machine."""
    return [NAME] if is_on_path() or is_tracked(path) else own_program()


def command_line(words: list[str]) -> str:
    """Returns the command without any operator, so that every shell reads it alike."""
    return " ".join(map(windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def windows_word(word: str) -> str:
    """Returns a path or an argument in a form that cmd, PowerShell and Git Bash all read as one word.

    PowerShell takes a line that begins with a quotation mark for a text, and does not run it. So only the folder names
    that need it are quoted, as in `C:/"Program Files"/Python/python.exe`.
    """
    names = word.split("/")
    return "/".join(name if _NEEDS_NO_QUOTES.fullmatch(name) else f'"{name}"' for name in names)
