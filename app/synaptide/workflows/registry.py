"""The tools, steps and conditions that workflows can name. Only Python code adds to them, and never a YAML file."""

import asyncio
import importlib
import inspect
import runpy
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, overload

from synaptide_schema.errors import Invalid

Function = TypeVar("Function", bound=Callable[..., Any])
FIND_TOOL = "find_tool"


class Tool(NamedTuple):
    function: Callable[..., Any]
    needs_consent: bool


TOOLS: dict[str, Tool] = {}
STEPS: dict[str, Callable[..., Any]] = {}
CONDITIONS: dict[str, Callable[..., Any]] = {}


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(*, needs_consent: bool) -> Callable[[Function], Function]: ...
def tool(function: Function | None = None, /, *, needs_consent: bool = False) -> Any:
    """Offers a function to the model, which finds it by its docstring. A first parameter `run` is given the `Run`."""
    if function is None:
        return partial(tool, needs_consent=needs_consent)
    if not inspect.getdoc(function):
        raise Invalid(f"The tool {function.__name__} needs a docstring, by which the model can find it.")
    _add(TOOLS, function, Tool(function, needs_consent))
    return function


def step(function: Function) -> Function:
    """For `call`. It takes the `Run` and what `with` gives, and its result goes to `into`."""
    _add(STEPS, function, function)
    return function


def condition(function: Function) -> Function:
    """For `check`. It takes the `Run` and what `with` gives, and says whether it holds."""
    _add(CONDITIONS, function, function)
    return function


def _add(table: dict[str, Any], function: Callable[..., Any], entry: Any) -> None:
    if function.__name__ in (*table, FIND_TOOL):
        raise Invalid(f"The name {function.__name__} is taken. Give your function another.")
    table[function.__name__] = entry


def load_module(name: str) -> None:
    """Runs a file of the user's, or imports a module, so that its decorators register what it has."""
    try:
        runpy.run_path(name) if name.endswith(".py") or Path(name).is_file() else importlib.import_module(name)
    except Exception as error:
        raise Invalid(f"{name} cannot be loaded. {described(error)}") from error


def described(error: Exception) -> str:
    """What went wrong in a user's code, and where."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    own = [frame for frame in frames if "site-packages" not in frame.filename and "workflows" not in frame.filename]
    return (
        f"{type(error).__name__}: {error}" + (f" ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else "") + "."
    )


async def called(function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    """A plain function runs in a thread, so that sub-agents go on beside it. After a timeout it is left to itself."""
    if inspect.iscoroutinefunction(function):
        return await function(*arguments, **named)
    outcome = Future[Any]()
    outcome.set_running_or_notify_cancel()

    def call() -> None:
        try:
            outcome.set_result(function(*arguments, **named))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=call, daemon=True).start()  # A pool's thread would keep the process from ending.
    return await asyncio.wrap_future(outcome)
