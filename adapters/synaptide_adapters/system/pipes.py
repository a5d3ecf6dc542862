"""Standard input and output that behave alike on every system."""

import io
import os
import sys


def write_utf_8_to_pipes() -> None:
    """Makes piped output UTF-8. On Windows it would be in a code page such as cp1252, which lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def take_standard_input() -> io.BufferedReader:
    """Returns standard input as a file that nothing else in the process, and no child of it, can reach.

    On Windows, a library that inspects standard input as it loads waits for any thread that is reading from it. That
    is a deadlock if the input only comes once the library has loaded, and numpy is such a library.
    """
    descriptor = sys.stdin.fileno()
    taken = os.fdopen(os.dup(descriptor), "rb")
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), descriptor)
    return taken
