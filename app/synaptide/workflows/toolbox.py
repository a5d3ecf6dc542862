"""The tools of one step. The model sees only `find_tool`, and then the few that it has loaded."""

import asyncio
import inspect
import math
from collections.abc import Collection
from typing import Any

import pydantic_ai
from pydantic_ai.tools import ToolDefinition

from synaptide.workflows import brain_tools
from synaptide.workflows.registry import FIND_TOOL, TOOLS, called, described
from synaptide.workflows.run import Paused, Run
from synaptide.workflows.state import as_text
from synaptide_schema import limits
from synaptide_schema.errors import Unavailable
from synaptide_schema.markdown import quoted

_LOADED_AT_ONCE = 3
_CALL_CHARS = 200


def source_of_tools(run_id: str) -> str:
    """Where a run keeps its tools' descriptions for as long as it lasts, so that the brain can find among them."""
    return f"tools-of-run-{run_id}"


class Toolbox:
    def __init__(self, run: Run, allowed: Collection[str], result_chars: int) -> None:
        self._run, self._allowed, self._result_chars = run, allowed, result_chars
        self._loaded: set[str] = set()
        self.said: list[str] = []
        """The arguments of the calls so far."""

    def for_the_model(self) -> list[pydantic_ai.Tool[Any]]:
        finder = [pydantic_ai.Tool(self._find, name=FIND_TOOL)] if self._allowed else []
        return [*finder, *map(self._offered, sorted(self._allowed))]

    async def _find(self, task: str) -> str:
        """Load the tools that can do a task. Say in a few words what you need to do."""
        found = await called(self._best_for, task)
        self._loaded.update(found)
        self._run.say(f"  {FIND_TOOL}: {', '.join(found) or 'none'}")
        return f"You can now call {', '.join(found)}." if found else f"None fits. There are {', '.join(self._allowed)}."

    def _best_for(self, task: str) -> list[str]:
        """The brain only puts them in order. What may be used, and what each is said to do, comes from the code."""
        client, source = self._run.client, source_of_tools(self._run.progress.id)
        nodes = [
            {"id": name, "label": name, "file_type": "tool", "text": inspect.getdoc(each.function)}
            for name, each in TOOLS.items()
        ]
        client.sync(source, {"nodes": nodes, "links": []}, force=True)
        found = client.find_tools(task[: limits.NAME_CHARS] or "tool", sources=[source], limit=limits.HITS)["tools"]
        return [each["name"] for each in found if each["name"] in self._allowed][:_LOADED_AT_ONCE]

    def _offered(self, name: str) -> pydantic_ai.Tool[Any]:
        function = TOOLS[name].function
        signature = inspect.signature(function, eval_str=True)
        takes_run = next(iter(signature.parameters), None) == "run"
        parameters = list(signature.parameters.values())[takes_run:]

        async def call(**arguments: Any) -> str:
            return await self._use(name, [self._run] * takes_run, arguments)

        async def once_loaded(_: object, definition: ToolDefinition) -> ToolDefinition | None:
            return definition if name in self._loaded else None

        by_name = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
        call.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
        call.__annotations__ = {each.name: each.annotation for each in by_name if each.annotation is not each.empty}
        call.__doc__ = function.__doc__
        return pydantic_ai.Tool(call, name=name, takes_ctx=False, prepare=once_loaded, sequential=True)

    async def _is_allowed(self, asked: str) -> bool:
        """The step's clock stands still while the person thinks."""
        run, loop = self._run, asyncio.get_running_loop()
        assert run.clock
        left = (run.clock.when() or math.inf) - loop.time()
        run.clock.reschedule(None)
        is_allowed = await called(run.approves, f"{run.model} wants to call {asked}. Allow it?")
        run.clock.reschedule(loop.time() + left)
        return bool(is_allowed)

    async def _use(self, name: str, first: list[Run], arguments: dict[str, Any]) -> str:
        run, tool, asked = self._run, TOOLS[name], f"{name}({as_text(arguments)})"
        self.said.append(asked)
        run.say(f"  {asked[:_CALL_CHARS]}")
        if tool.needs_consent and not await self._is_allowed(asked):
            return "The user did not allow this. Go on without it."
        run.tool_in_use = name
        try:
            result = as_text(await called(tool.function, *first, **arguments))
        except (Paused, Unavailable):
            raise
        except Exception as error:  # The model may do better with other arguments.
            run.tool_in_use = ""
            run.say(f"  {name} failed. {described(error)}")
            return f"It failed:\n{quoted(str(error)[: self._result_chars])}"
        run.tool_in_use = ""
        # What the brain itself has said is not stored again, since no mark would follow the copy.
        if tool.function.__module__ != brain_tools.__name__:
            await called(run.work, results=[result[: limits.TEXT_CHARS]])
        return result if len(result) <= self._result_chars else f"{result[: self._result_chars]}\n(The rest is cut.)"
