import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from synaptide.cli import output
from synaptide.cli.learners import UserOption
from synaptide.cli.options import text_or_input, with_session
from synaptide.cli.panels import SELDOM
from synaptide.cli.session import Session
from synaptide.local.connection import given
from synaptide_schema.errors import Invalid

if TYPE_CHECKING:
    from synaptide_schema.api import preferences as api

commands = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="How you like to be answered, as a prefix for prompts.")
commands.add_typer(group, name="preferences", rich_help_panel=SELDOM)


class Dimension(StrEnum):
    tone = "tone"
    intent = "intent"
    domain = "domain"


DimensionArgument = Annotated[Dimension, typer.Argument(case_sensitive=False, help="What the option is.")]
OptionArgument = Annotated[str, typer.Argument(help="An option, such as Concise.")]
ToneOption = Annotated[str | None, typer.Option(help="This tone.")]
IntentOption = Annotated[str | None, typer.Option(help="This intent.")]
DomainOption = Annotated[str | None, typer.Option(help="This domain.")]
AppOption = Annotated[str | None, typer.Option(help="The app in use, such as editor.")]
FocusOption = Annotated[str | None, typer.Option(help="The kind of attention, such as deep.")]


@group.command()
@with_session
def show(session: Session, user: UserOption = None) -> None:
    """List the options and the triggers."""
    session.show(session.client.preferences(user=user), _show_preferences)


@group.command()
@with_session
def choose(
    session: Session,
    app: AppOption = None,
    focus: FocusOption = None,
    hour: Annotated[int | None, typer.Option(help="From 0 to 23. Default: now.")] = None,
    tone: ToneOption = None,
    intent: IntentOption = None,
    domain: DomainOption = None,
    seed: Annotated[int | None, typer.Option(help="Makes the draw and the faults repeatable.")] = None,
    faults: Annotated[
        float | None, typer.Option(help="Report how choices move when data is corrupted with this probability.")
    ] = None,
    user: UserOption = None,
) -> None:
    """Print a prompt prefix. What you do not name is drawn by weight."""
    moment = {"app": app, "focus": focus, "hour": time.localtime().tm_hour if hour is None else hour}
    force = given({"tone": tone, "intent": intent, "domain": domain})
    reply = session.client.choose_prefix(**moment, force=force, seed=seed, faults=faults, user=user)
    session.show(reply, _show_chosen)


def _show_chosen(reply: "api.Chosen") -> None:
    output.say(reply["prefix"])
    if report := reply["faults"]:
        moved = ", ".join(f"{dimension} {distance:.3f}" for dimension, distance in report["distance"].items())
        output.say(f"Faults changed {report['changed']:.0%} of {report['trials']} prefixes. Chances moved by: {moved}.")
        if report["nearest_changed"] is not None:
            output.say(f"They changed {report['nearest_changed']:.0%} of the nearest regions.")


@group.command()
@with_session
def feedback(
    session: Session,
    tone: ToneOption = None,
    intent: IntentOption = None,
    domain: DomainOption = None,
    useful: Annotated[bool, typer.Option("--useful/--useless", help="Whether it suited you.")] = True,
    user: UserOption = None,
) -> None:
    """Rate a tone, an intent or a domain."""
    if not (choice := given({"tone": tone, "intent": intent, "domain": domain})):
        raise Invalid("Say what to rate, with --tone, --intent or --domain.")
    reply = session.client.rate_choice(choice, useful=useful, user=user)
    session.show(reply, _show_preferences)


@group.command("set")
@with_session
def set_option(
    session: Session,
    dimension: DimensionArgument,
    option: OptionArgument,
    mean: Annotated[float | None, typer.Argument(help="How much you like it, from 0.01 to 0.99.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the option, with its triggers.")] = False,
    user: UserOption = None,
) -> None:
    """Set, add or remove an option."""
    if remove == (mean is not None):
        raise Invalid("Give either a mean, such as 0.8, or --remove.")
    session.show(session.client.edit_preferences(user=user, means={dimension.value: {option: mean}}), _show_preferences)


@group.command()
@with_session
def trigger(
    session: Session,
    dimension: DimensionArgument,
    option: OptionArgument,
    factor: Annotated[float, typer.Argument(help="Multiplies the option's weight. 1 removes the trigger.")],
    app: AppOption = None,
    focus: FocusOption = None,
    period: Annotated[str | None, typer.Option("--time", help="morning, afternoon or evening.")] = None,
    user: UserOption = None,
) -> None:
    """Weigh an option differently in an app, a focus or a time of day."""
    new = {
        "app": app,
        "focus": focus,
        "time": period and period.lower(),
        "dimension": dimension.value,
        "option": option,
    }
    known = session.client.preferences(user=user)["triggers"]
    triggers = [*known, new | {"factor": factor}]
    session.show(session.client.edit_preferences(user=user, triggers=triggers), _show_preferences)


@group.command()
@with_session
def regions(
    session: Session,
    name: Annotated[str | None, typer.Argument(help="A region to set or remove first.")] = None,
    text: Annotated[str | None, typer.Option(help="Words that describe it.")] = None,
    source: Annotated[str | None, typer.Option(help="Or the project that it stands for.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove it.")] = False,
    user: UserOption = None,
) -> None:
    """Compare named regions by cosine."""
    region = given({"text": text, "source": source})
    if len(region) + remove != bool(name):
        raise Invalid("Give a region's name with one of --text, --source and --remove, or nothing at all.")
    if name:
        session.client.edit_preferences(user=user, regions={name: region or None})
    session.show(session.client.compare_regions(user=user), _show_regions)


def _show_regions(reply: "api.RegionMatrix") -> None:
    rows = (
        [name, *("" if cosine is None else f"{cosine:.2f}" for cosine in cosines), reply["nearest"][name]]
        for name, cosines in zip(reply["names"], reply["cosines"], strict=True)
    )
    output.table(["region", *reply["names"], "nearest"], rows, "No regions yet. Give a name and --text.")
    if reply["notice"]:
        output.note(reply["notice"])


@group.command()
@with_session
def export(session: Session, user: UserOption = None) -> None:
    """Print your preferences as JSON, to edit or to import elsewhere."""
    output.say_json(session.client.export_preferences(user=user))


@group.command("import")
@with_session
def import_file(
    session: Session,
    file: Annotated[str, typer.Argument(help="An exported file, or - for standard input.")],
    merge: Annotated[bool, typer.Option("--merge", help="Average it with yours, rather than replace them.")] = False,
    user: UserOption = None,
) -> None:
    """Replace your preferences by an exported file, or merge it in."""
    try:
        profile = orjson.loads(text_or_input(file) if file == "-" else Path(file).read_text(encoding="utf-8-sig"))
    except (orjson.JSONDecodeError, UnicodeDecodeError) as error:
        raise Invalid(f"{file} is not JSON in UTF-8: {error}. Use what `preferences export` prints.") from None
    reply = session.client.import_preferences(profile, merge=merge, user=user)
    session.show(reply, _show_preferences)


def _show_preferences(reply: Any) -> None:
    rows = (
        [dimension, info["option"], f"{info['mean']:.0%}", f"{info['weight']:.2f}", _triggers(reply, dimension, info)]
        for dimension, options in reply["beliefs"].items()
        for info in options
    )
    output.table(["dimension", "option", "liked", "weight", "triggers"], rows)


def _triggers(reply: Any, dimension: str, info: "api.OptionInfo") -> str:
    def conditions(trigger: dict[str, Any]) -> str:
        return " and ".join(f"{name} {trigger[name]}" for name in ("app", "focus", "time") if trigger[name])

    own = (t for t in reply["triggers"] if (t["dimension"], t["option"]) == (dimension, info["option"]))
    return ", ".join(f"×{trigger['factor']:g} for {conditions(trigger)}" for trigger in own)
