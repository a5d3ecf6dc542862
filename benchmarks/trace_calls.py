"""A pytest plugin for `calls.py`. It notes which function calls which under the folder TRACED, and writes TRACE."""

import dis
import inspect
import json
import os
import sys
import threading
from functools import cache
from pathlib import Path
from types import CodeType, FrameType

FOLDER = os.environ.get("TRACED", "")
calls: set[tuple[str, int, str, int, str, bool]] = set()


@cache
def first_start(code: CodeType) -> int:
    """A generator or coroutine is also entered each time that it goes on, further down."""
    return next(each.offset for each in dis.get_instructions(code) if each.opname == "RESUME")


def note(frame: FrameType, event: str, _: object) -> None:
    callee, caller = frame.f_code, frame.f_back
    if event != "call" or not caller or not callee.co_filename.startswith(FOLDER):
        return
    if caller.f_code.co_filename.startswith(FOLDER) and frame.f_lasti <= first_start(callee):
        is_generator = bool(callee.co_flags & (inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR))
        here, there = (caller.f_code.co_filename, caller.f_lineno), (callee.co_filename, callee.co_firstlineno)
        calls.add((*here, *there, callee.co_name, is_generator))


def pytest_runtest_setup() -> None:
    threading.setprofile(note)
    sys.setprofile(note)


def pytest_unconfigure() -> None:
    sys.setprofile(None)
    Path(os.environ["TRACE"]).write_text(json.dumps(sorted(calls)))
