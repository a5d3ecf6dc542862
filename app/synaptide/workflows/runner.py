"""Does a workflow's steps, one after the other, for the workflow itself and for each of its sub-agents."""

import asyncio
import copy
import threading
from pathlib import Path
from typing import Any

from pydantic import JsonValue, TypeAdapter, ValidationError

from synaptide.workflows.asking import ask_model
from synaptide.workflows.checking import read_workflow, step_faults
from synaptide.workflows.definition import Limits, Step, Workflow
from synaptide.workflows.failures import BadAnswer, OverTheLimit, StepFailed
from synaptide.workflows.program import END_OF, Line, Place, lines_of, same_place
from synaptide.workflows.progress import AgentProgress, Progress, Turns
from synaptide.workflows.registry import STEPS, TOOLS, called, described
from synaptide.workflows.run import Run, Setup
from synaptide.workflows.state import as_text, filled, filled_text, holds, look_up
from synaptide_schema.errors import Busy, Invalid, SynaptideError, Unavailable

_SECONDS_FOR_A_MODEL = 300
_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BEFORE_A_RETRY = 0.5
_SHOWN_CHARS = 70
_STATE = TypeAdapter(dict[str, JsonValue])


class Runner:
    def __init__(self, file: Path, setup: Setup, progress: Progress, saved: Path, key: str) -> None:
        self.file, self.setup, self.progress, self._saved, self._key = file, setup, progress, saved, key
        self.workflow = read_workflow(progress.text, str(file))
        self._seen, self._saving = progress.text, threading.Lock()

    @property
    def limits(self) -> Limits:
        return self.workflow.limits.model_copy(update=self.setup.limits)

    def save(self) -> None:
        with self._saving:
            self.progress.save(self._saved, self._key)

    def take_up_edits(self) -> None:
        """A file with a fault, or without a step at which an agent stands, is passed over with a warning."""
        try:
            if (text := self.file.read_text("utf-8-sig")) == self._seen:
                return
            self._seen = text
            workflow = read_workflow(text, str(self.file))
            for own, place in self._moves(self.progress.top, workflow):
                own.place, own.is_past = place
        except (Invalid, OSError, UnicodeError) as error:
            self.setup.say(f"The edit is not taken up. {error}")
            return
        self.workflow, self.progress.text = workflow, text
        self.setup.say(f"Took up the edit of {self.file}.")

    def _moves(self, own: AgentProgress, edited: Workflow) -> list[tuple[AgentProgress, Place]]:
        if own.is_done:
            return []
        if own.agent and own.agent not in edited.agents:
            raise Invalid(f"It has no agent `{own.agent}`, which is at work.")
        before, after = (list(lines_of(each.agent(own.agent).steps)) for each in (self.workflow, edited))
        place = same_place(own.place, own.is_past, before, after) if own.place else (None, True)
        if not place:
            raise Invalid("Neither the step at which the run stands is in it, nor the one before. --fresh starts anew.")
        return [(own, place), *(move for child in own.children.values() for move in self._moves(child, edited))]

    async def finish(self) -> None:
        await _Agent(self, self.progress.top, "").finish()


class _Agent:
    def __init__(self, runner: Runner, own: AgentProgress, name: str) -> None:
        self._runner, self._own, self._name = runner, own, name
        self._tasks: dict[str, asyncio.Task[None]] = {}

    @property
    def _lines(self) -> list[Line]:
        return list(lines_of(self._runner.workflow.agent(self._own.agent).steps))

    def _tools(self, narrower: list[str] | None) -> list[str]:
        workflow = self._runner.workflow
        sets = workflow.tools, workflow.agent(self._own.agent).tools, self._own.tools, narrower
        return [name for name in TOOLS if all(each is None or name in each for each in sets)]

    def _new_run(self, step: Step | None = None) -> Run:
        runner, own = self._runner, self._own
        model = (step and step.model) or runner.setup.model or runner.workflow.model or ""
        notes = runner.workflow.takes_notes
        return Run(copy.deepcopy(own.state), model, runner.setup, runner.progress, own, self._name, notes, runner.save)

    async def finish(self) -> None:
        """A sub-agent's failure is told where it is waited for, which at the latest is here."""
        if self._own.is_done:
            return
        try:
            for name in self._own.children:
                self._launch(name)
            if (goal := self._runner.workflow.goal) and self._own.place is None:
                await called(self._new_run().work, goal=filled_text(goal, self._runner.progress.top.state))
            while await self._advance():
                self._runner.save()
            await asyncio.gather(*self._tasks.values())
        finally:
            for task in self._tasks.values():
                task.cancel()
            await asyncio.gather(*self._tasks.values(), return_exceptions=True)
        await called(self._new_run().work, close=True)
        self._own.is_done = True
        self._runner.save()

    def _launch(self, name: str) -> None:
        child = _Agent(self._runner, self._own.children[name], f"{self._name}/{name}".lstrip("/"))
        self._tasks[name] = asyncio.create_task(child.finish())

    async def _advance(self) -> bool:
        """Does the next line. False if there is none."""
        runner, own = self._runner, self._own
        runner.take_up_edits()
        if not own.agent:  # An edit may have added names. Those that the run has keep their values.
            own.state = copy.deepcopy(runner.workflow.state) | own.state
        is_inserted, lines = bool(own.inserted), self._lines
        if is_inserted:
            line = Line("", Step.model_validate(own.inserted[0]))
        else:
            number = [each.key for each in lines].index(own.place) + own.is_past if own.place else 0
            if number == len(lines):
                return False
            line = lines[number]
            own.place, own.is_past = line.key, False  # From here on an edit moves `place` with this line.
        try:
            if line.step.loop:
                await self._turn(line)
            else:
                await self._do(line.step, is_inserted)
        except SynaptideError as error:
            raise type(error)(f"At {_shown(line.step)}{f' of {self._name}' * bool(self._name)}: {error}") from None
        except Exception as error:
            raise StepFailed(f"At {_shown(line.step)}: {described(error)}") from error
        return True

    async def _turn(self, line: Line) -> None:
        """At a loop's first or last line: begins its next turn, or goes past it."""
        own, step, run, key = self._own, line.step, self._new_run(), line.key.removeprefix(END_OF)
        is_over = False
        if line.key == key or key not in own.loops:
            is_over = bool(step.if_ and not await holds(step.if_, run))
            items = look_up(own.state, step.over) if step.over and not is_over else None
            if step.over and not is_over and not isinstance(items, list):
                raise Invalid(f"`{step.over}` is no list.")
            own.loops[key] = Turns(items=items)
        else:
            is_over = bool(step.until and await holds(step.until, run))
        turns = own.loops[key]
        if not is_over and turns.done >= step.limit and (step.until or len(turns.items or ()) > step.limit):
            run.say(f"The loop has reached its limit of {step.limit}.")
        if is_over or turns.done >= min(step.limit, step.limit if turns.items is None else len(turns.items)):
            own.place, own.is_past = END_OF + key, True
            del own.loops[key]
            return
        if step.as_ or turns.items is not None:
            own.state[step.as_ or "item"] = turns.done + 1 if turns.items is None else turns.items[turns.done]
        turns.done += 1
        own.place, own.is_past = key, True

    async def _do(self, step: Step, is_inserted: bool) -> None:
        """Nothing of a step is kept until it has ended well, and then all of it at once."""
        runner, own, run = self._runner, self._own, self._new_run(step)
        if runner.progress.steps >= runner.limits.steps:
            raise OverTheLimit(f"The run has had its {runner.limits.steps:,} steps. Pass a larger --max-steps.")
        runner.progress.steps += 1
        if is_wanted := not step.if_ or await holds(step.if_, run):
            run.say(f"[{runner.progress.steps}] {_shown(step)}")
            run = await self._with_retries(step)
        try:
            state = _STATE.validate_python(run.state)
        except ValidationError as error:
            raise Invalid(f"`{error.errors()[0]['loc'][0]}` is not plain JSON, so the state cannot be saved.") from None
        own.inserted = [*map(self._checked, run.inserted), *own.inserted[is_inserted:]]
        own.state, own.is_past = state, own.is_past or not is_inserted
        if is_wanted and step.go_to:
            own.place, own.is_past, own.inserted = step.go_to, False, []
        elif is_wanted and step.start:
            self._start(step)

    def _checked(self, written: dict[str, Any]) -> dict[str, Any]:
        try:
            step = Step.model_validate(written)
        except ValidationError as error:
            fault = error.errors()[0]
            raise Invalid(
                f"It inserts a step with a fault: {' '.join(map(str, fault['loc']))} {fault['msg']}."
            ) from None
        outermost = [each.id for each in self._runner.workflow.agent(self._own.agent).steps]
        faults = [what for _, what in step_faults(step, self._runner.workflow, self._tools(None), outermost)]
        if faults or step.loop:
            raise Invalid(f"It inserts a step with a fault: {faults[0] if faults else 'a loop cannot be inserted'}.")
        return step.written()

    def _start(self, step: Step) -> None:
        own, name = self._own, filled_text(step.as_ or step.start, self._own.state)
        if name in self._tasks and self._tasks[name].done():
            self._tasks[name].result()  # If it has failed, that is the cause to tell.
        if name in own.children and not own.children[name].is_done:
            raise Invalid(f"An agent is still at work as `{name}`. Wait for it, or give this one another name in `as`.")
        state = copy.deepcopy(filled(step.with_, own.state))
        own.children[name] = AgentProgress(agent=step.start, tools=self._tools(step.tools), state=state)
        self._launch(name)

    async def _with_retries(self, step: Step) -> Run:
        seconds = step.timeout or (_SECONDS_FOR_A_MODEL if step.ask else None)
        failure: SynaptideError
        for attempt in range(step.retries + 1):
            run = self._new_run(step)
            try:
                async with asyncio.timeout(seconds) as run.clock:
                    result = await self._attempt(step, run)
                run.state |= {step.into: result} if step.into else {}
                return run
            except (StepFailed, Unavailable, Busy) as error:
                failure = error
            except SynaptideError:
                raise
            except Exception as error:
                slow = f"The tool {run.tool_in_use} did not end" if run.tool_in_use else "It did not end"
                slow = f"The endpoint {run.setup.endpoint} gave no answer" if step.ask and not run.tool_in_use else slow
                is_late = run.clock and run.clock.expired()
                failure = StepFailed(f"{slow} within {seconds:g} s." if is_late else described(error))
            finally:
                run.is_over.set()
            if attempt < step.retries:
                run.say(f"  {failure} Trying again.")
                await asyncio.sleep(_SECONDS_BEFORE_A_RETRY * min(2**attempt, 20))
        if not (step.optional and isinstance(failure, BadAnswer)):
            raise failure
        (run := self._new_run(step)).say(f"  {failure} Going on without it.")
        run.state |= {step.into: None} if step.into else {}
        return run

    async def _attempt(self, step: Step, run: Run) -> Any:
        if step.ask:
            return await self._ask(step, run)
        if step.call:
            return await called(STEPS[step.call], run, **filled(step.with_, run.state))
        run.state |= filled(step.set, run.state)
        if not (wait := step.wait):
            return None
        if wait.person:
            return await called(run.ask, filled_text(wait.person, run.state))
        if name := filled_text(wait.agent, run.state):
            if name not in self._tasks:
                raise Invalid(f"No agent has been started as `{name}`.")
            await asyncio.shield(self._tasks[name])
            return self._own.children[name].state
        await asyncio.sleep(wait.seconds)
        while wait.until and not await holds(wait.until, run):
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        return None

    async def _ask(self, step: Step, run: Run) -> Any:
        runner = self._runner
        if not run.model:
            raise Invalid("No model is named. Pass --model.")
        temperature = runner.workflow.temperature if step.temperature is None else step.temperature
        answer = await ask_model(run, step, temperature, self._tools(step.tools), runner.limits)
        if step.finding:
            await called(run.note, as_text(answer))
        if run.takes_notes:
            await called(run.rate, True)
        return answer


def _shown(step: Step) -> str:
    deed = " ".join(as_text(step.over if step.loop else step.written()[step.kind]).split())
    return f"{step.kind} {step.id or deed[:_SHOWN_CHARS] + '…' * (len(deed) > _SHOWN_CHARS)}".rstrip()
