"""Writes the reference pages of docs/ from the code: `make docs`. A test fails when they are out of date."""

import ast
import inspect
import json
from pathlib import Path

import typer
from pydantic import BaseModel

from synaptide.cli.session import Session
from synaptide.http.lazy_routes import MODULES, router_of
from synaptide.program import whole_app
from synaptide.service.settings import Settings
from synaptide_schema import limits

DOCS = Path(__file__).parent.parent / "docs"
SHARED_OPTIONS = set(inspect.signature(Session).parameters)


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "".join(
        "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in line) + " |\n" for line in lines
    )


def commands(command=None, name="synaptide"):
    command = command or typer.main.get_command(whole_app())
    for child_name, child in sorted(getattr(command, "commands", {}).items()):
        if hasattr(child, "commands"):
            yield from commands(child, f"{name} {child_name}")
        elif not child.hidden:
            yield f"{name} {child_name}", child


def option_row(option):
    is_argument = option.param_type_name == "argument"
    spelled = option.name.upper() if is_argument else ", ".join([*option.opts, *option.secondary_opts])
    notes = [option.help or ""]
    if not is_argument and option.multiple:
        notes.append("May be repeated.")
    if option.default not in (None, False, ()):
        notes.append(f"Default: {getattr(option.default, 'value', option.default)}.")
    return [f"`{spelled}`", " ".join(notes)]


def command_line():
    shared = [option for option in dict(commands())["synaptide stats"].params if option.name in SHARED_OPTIONS]
    text = (
        "# Commands\n\nResults go to standard output, and all else to standard error. A failure exits non-zero. "
        "Commands that talk to a service also take these:\n\n" + table(["Option", "Meaning"], map(option_row, shared))
    )
    for name, command in commands():
        has_shared = {option.name for option in command.params} >= SHARED_OPTIONS
        own = [o for o in command.params if not o.hidden and not (has_shared and o.name in SHARED_OPTIONS)]
        text += f"\n## {name}\n\n{inspect.cleandoc(command.help)}\n"
        text += "\n" + table(["Option", "Meaning"], map(option_row, own)) if own else ""
    return text


def setting_rows(model, prefix=""):
    own = model.__annotations__  # The service's own settings come before those that it inherits.
    for name, field in sorted(model.model_fields.items(), key=lambda pair: pair[0] not in own):
        if isinstance(field.default, BaseModel):
            yield from setting_rows(type(field.default), f"{prefix}{name}.")
        else:
            has_default = not field.default_factory and field.default not in (None, [], {})
            yield [f"`{prefix}{name}`", f"`{json.dumps(field.default)}`" if has_default else "", field.description]


def settings():
    return (
        "# Settings\n\n"
        "A flag of `synaptide serve` wins over a variable, and a variable over the file: `synaptide.toml` in "
        "the data folder, or\nthe one that `--config` or `SYNAPTIDE_CONFIG` names. The variable of `a.b` is "
        "`SYNAPTIDE_A__B`;\nwrite its lists and tables as JSON. The service reads them when it starts, so run "
        "`synaptide stop` after a change.\n\n" + table(["Setting", "Default", "Meaning"], setting_rows(Settings))
    )


def routes():
    text = (
        "# Routes\n\nA running service gives each one's fields at `/docs`. See [the API](api.md) for what they share.\n"
    )
    groups = {}
    for route in (
        route for name in MODULES for route in router_of(name).routes if getattr(route, "include_in_schema", False)
    ):
        row = [f"`{min(route.methods)} {route.path_format}`", route.description.partition("\n\n")[0]]
        groups.setdefault(route.tags[0], []).append(row)
    return text + "".join(f"\n## {tag}\n\n{table(['Route', 'What it does'], rows)}" for tag, rows in groups.items())


def stated_limits():
    statements = ast.parse(inspect.getsource(limits)).body[1:]
    rows = []
    for assignment, docstring in zip(statements[::2], statements[1::2], strict=True):
        value = getattr(limits, name := assignment.targets[0].id)
        rows.append([docstring.value.value, f"{value // 2**20:,} MiB" if name.endswith("_BYTES") else f"{value:,}"])
    return (
        "# Limits\n\nInput past a limit gets a quick 413, 422 or 429 that names it, unless its row says otherwise.\n\n"
        + table(["What", "Limit"], rows)
    )


PAGES = {"commands.md": command_line, "settings.md": settings, "routes.md": routes, "limits.md": stated_limits}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (DOCS / page).write_text(write(), encoding="utf-8")
