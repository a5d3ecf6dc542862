"""Reads a workflow and checks it whole, before anything runs. Each fault is told with its line."""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import yaml
from pydantic import ValidationError

from synaptide.workflows.definition import Step, Workflow
from synaptide.workflows.registry import CONDITIONS, STEPS, TOOLS
from synaptide_schema.errors import Invalid

Where = tuple[str | int, ...]
Fault = tuple[Where, str]

MOST_CHARS = 200_000
_MOST_DEPTH = 40
_FAULTS_SHOWN = 10


def read_workflow(text: str, name: str) -> Workflow:
    try:
        if len(text) > MOST_CHARS:
            raise Invalid(f"{name} is over {MOST_CHARS:,} characters. Move some of it into steps in Python.")
        tree = yaml.compose(text, yaml.SafeLoader)
        if not isinstance(tree, yaml.MappingNode):
            raise Invalid(f"{name}, line 1: a workflow is a mapping with `steps:` in it.")
        workflow = Workflow.model_validate(_plain(tree, set(), 0))
        faults = list(_faults(workflow))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Invalid(f"{name}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise Invalid(f"{name} is not YAML: {str(error).partition(chr(10))[0]}.") from None
    except ValidationError as error:
        faults = [(fault["loc"], _worded(fault)) for fault in error.errors()]
    lines = sorted({_line_of(tree, where): what for where, what in reversed(faults)}.items())
    if lines:
        raise Invalid(
            "\n".join(f"{name}, line {line}: {what}{'.' * (what[-1] != '?')}" for line, what in lines[:_FAULTS_SHOWN])
        )
    return workflow


def _plain(node: yaml.Node, seen: set[int], depth: int) -> Any:
    """As in YAML 1.2: `yes`, `no` and dates stay text. A key may not come twice, and no tag is ever acted on."""

    def refusal(problem: str, at: yaml.Node = node) -> yaml.MarkedYAMLError:
        return yaml.MarkedYAMLError(problem=problem, problem_mark=at.start_mark)

    if id(node) in seen or depth > _MOST_DEPTH:
        raise refusal("this is nested too deeply, or repeated by an alias. Write it out")
    seen.add(id(node))
    if (tag := node.tag.removeprefix("tag:yaml.org,2002:")) not in _KNOWN_TAGS:
        raise refusal("a workflow has no tags, and runs no code of its own")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(member, seen, depth + 1) for member in node.value]
    if isinstance(node, yaml.MappingNode):
        plain = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in plain:
                raise refusal("a key comes twice, or is no plain word", key)
            if value.start_mark.index == value.end_mark.index and node.flow_style:
                raise refusal(f'put a placeholder in quotes, as in "{{{key.value}}}"', key)
            plain[key.value] = _plain(value, seen, depth + 1)
        return plain
    is_typed = tag in ("null", "int", "float") and ":" not in node.value
    return yaml.safe_load(node.value) if is_typed or (tag == "bool" and node.value.lower() in _FLAGS) else node.value


_KNOWN_TAGS = ("map", "seq", "str", "null", "bool", "int", "float", "timestamp", "value")
_EXAMPLES = {
    **dict.fromkeys(("if", "until", "not", "and", "or"), "`{state: count, above: 3}`"),
    "wait": "`{seconds: 5}`",
    "limits": "`{steps: 50}`",
}
_FLAGS = ("true", "false")


def _worded(fault: Mapping[str, Any]) -> str:
    key = next((part for part in reversed(fault["loc"]) if str(part).isidentifier()), "steps")
    if fault["type"] == "extra_forbidden":
        return f"there is no key `{key}`" + _nearest(key, {*Step.model_fields, *Workflow.model_fields})
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "model_type":
        return f"under `{key}`, write keys with their values, as in {_EXAMPLES.get(key, '`- ask: Why?`')}"
    if "fields" in fault["loc"]:
        return "a field is text, number, flag, texts, or a list of choices, under a name of letters and digits"
    return f"`{key}`: {fault['msg'][0].lower()}{fault['msg'][1:]}"


def _nearest(name: str, known: Collection[str]) -> str:
    return "".join(f". Did you mean `{each.removesuffix('_')}`?" for each in get_close_matches(name.lower(), known, 1))


def _line_of(node: yaml.Node | None, where: Where) -> int:
    assert node
    line = node.start_mark.line
    for part in where:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode) and (pairs := [pair for pair in node.value if pair[0].value == part]):
            line, node = pairs[0][0].start_mark.line, pairs[0][1]
    return int(line) + 1


def _faults(workflow: Workflow) -> Iterator[Fault]:
    allowed = TOOLS.keys() if workflow.tools is None else workflow.tools
    for name, agent in {"": workflow, **workflow.agents}.items():
        where: Where = ("agents", name) if name else ()
        yield from _tool_faults(agent.tools, allowed, where)
        own, ids = allowed if agent.tools is None else agent.tools, set[str]()
        every = list(_walked(agent.steps, (*where, "steps"), ()))
        started = {step.as_ or step.start for step, _, _ in every if step.start}
        for step, place, targets in every:
            if step.id in ids:
                yield (*place, "id"), f"another step has the id `{step.id}`"
            ids.update(filter(None, [step.id]))
            awaited = step.wait.agent if step.wait else ""
            if awaited and awaited not in started and "{" not in "".join([awaited, *started]):
                yield (*place, "wait"), f"no step starts an agent as `{awaited}`" + _nearest(awaited, started)
            yield from step_faults(step, workflow, own, targets, place)


def _walked(steps: Sequence[Step], where: Where, outer: Collection[str]) -> Iterator[tuple[Step, Where, set[str]]]:
    """Each step, with its place and the ids that it may go to: those beside it, and those beside its loops."""
    targets = {*outer, *(step.id for step in steps if step.id)}
    for number, step in enumerate(steps):
        yield step, (*where, number), targets
        yield from _walked(step.loop, (*where, number, "loop"), targets)


def step_faults(
    step: Step, workflow: Workflow, tools: Collection[str], targets: Collection[str], where: Where = ()
) -> Iterator[Fault]:
    yield from _tool_faults(step.tools, tools, where)
    if step.call:
        yield from _call_faults(step.call, step.with_, STEPS, "step", (*where, "call"))
    for each in (each for each in step.conditions() if "check" in each.given()):
        yield from _call_faults(each.check, each.with_, CONDITIONS, "condition", where)
    if step.go_to and step.go_to not in targets:
        what = f"no step in reach has the id `{step.go_to}`. `go_to` can leave a loop, but not enter one"
        yield (*where, "go_to"), what + _nearest(step.go_to, targets)
    if step.start and step.start not in workflow.agents:
        yield (*where, "start"), f"`agents` has no `{step.start}`" + _nearest(step.start, workflow.agents)


def _tool_faults(wanted: Sequence[str] | None, allowed: Collection[str], where: Where) -> Iterator[Fault]:
    for number, name in enumerate(wanted or ()):
        if name not in TOOLS:
            yield (*where, "tools", number), f"no tool is registered as `{name}`" + (_nearest(name, TOOLS) or _MODULE)
        elif name not in allowed:
            yield (*where, "tools", number), f"`{name}` is not among the tools above it, and a set can only narrow"


_MODULE = ". If it is your own, pass its file with --module"


def _call_faults(
    name: str, arguments: Collection[str], known: Mapping[str, Callable[..., Any]], what: str, where: Where
) -> Iterator[Fault]:
    if name not in known:
        yield where, f"no {what} is registered as `{name}`" + (_nearest(name, known) or _MODULE)
        return
    try:
        inspect.signature(known[name]).bind(None, **dict.fromkeys(arguments))
    except TypeError as error:
        yield where, f"`{name}` takes the run and what `with` gives, but here: {error}"
