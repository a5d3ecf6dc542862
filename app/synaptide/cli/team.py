import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synaptide.cli import output
from synaptide.cli.learners import UserOption
from synaptide.cli.options import SourceOption, text_or_input, with_session
from synaptide.cli.session import Session
from synaptide.local import bundles
from synaptide.local.bundles import BUNDLE
from synaptide_schema import limits
from synaptide_schema.errors import NotFound, SynaptideError

if TYPE_CHECKING:
    from synaptide_schema.api.facts import Stored
    from synaptide_schema.api.learning import Imported, MarkedFact

commands = typer.Typer()
_PANEL = "Team"
_WARNINGS_SHOWN = 20

_PLACE_IN_A_BATCH = re.compile(r"^In facts\[(\d+)\]:")

FileArgument = Annotated[Path | None, typer.Argument(help=f"A file, or -. Default: {BUNDLE} in this repository.")]


@commands.command(rich_help_panel=_PANEL)
@with_session
def publish(session: Session, file: FileArgument = None, source: SourceOption = None, user: UserOption = None) -> None:
    """Write the project's facts with their evidence, and its strongest synapses, to a bundle, to commit."""
    if file == Path("-"):
        published = session.client.publish(bundles.project_to_publish(session, source), user=user)
        sys.stdout.buffer.write(published["text"].encode())
        _note_marks(published["marked"])
        return
    written = bundles.publish(session, file, source, user)
    session.show(written, _show_published)


def _show_published(written: dict[str, Any]) -> None:
    counts = {name: written[name] for name in ("facts", "synapses", "transitions")}
    output.say(f"Wrote {written['path']} ({_listed(counts)}).")
    _note_marks(written["marked"])


def _note_marks(facts: "list[MarkedFact]") -> None:
    in_doubt = [fact for fact in facts if fact["stale"] or fact["changed"]]
    if in_doubt:
        output.note("These facts are marked, and teammates will see the same marks. Settle them, and publish again.")
    for fact in in_doubt[:_WARNINGS_SHOWN]:
        output.note(f"  {fact['id']} is {'stale' if fact['stale'] else 'changed'}: {fact['text']}")
    if len(in_doubt) > _WARNINGS_SHOWN:
        output.note(f"  There are {len(in_doubt):,} in all. `synaptide facts --changed` and `--stale` list them.")
    if len(facts) > len(in_doubt):
        output.note(f"Marked nearby: {len(facts) - len(in_doubt):,}. `synaptide facts --nearby` lists them.")


@commands.command("import", rich_help_panel=_PANEL)
@with_session
def import_bundle(session: Session, file: FileArgument = None, source: SourceOption = None) -> None:
    """Take in a team's bundle, or one of NeuralMind's. Twice is the same as once."""
    if file == Path("-"):
        reply = bundles.import_text(session, bundles.project_for(session, source), text_or_input("-"))
    else:
        reply = bundles.import_bundle(session, file, source)
    session.show(reply, _show_imported)


@commands.command(rich_help_panel="Facts")
@with_session
def import_facts(
    session: Session,
    file: Annotated[Path, typer.Argument(help="JSON Lines with the fields of `remember`, or -.")],
    project: Annotated[str | None, typer.Option(help="For lines that name none. Default: this repository's.")] = None,
) -> None:
    """Store the facts of a JSON Lines file. Twice is the same as once."""
    from synaptide_adapters.text.fact_lines import read_facts

    if file != Path("-") and not file.is_file():
        raise NotFound(f"There is no file at {file}.")
    source = session.source(project)
    facts = list(read_facts(text_or_input("-") if file == Path("-") else bundles.read_text_file(file)).items())
    stored = []
    with output.working("Storing facts"):
        for start in range(0, len(facts), limits.BATCH_ITEMS):
            stored += _store_lines(session, dict(facts[start : start + limits.BATCH_ITEMS]), source)
    for warning in list(dict.fromkeys(warning for fact in stored for warning in fact["warnings"]))[:_WARNINGS_SHOWN]:
        output.note(f"Warning: {warning}")
    new = sum(fact["created"] for fact in stored)
    session.show({"facts": stored}, lambda _: output.say(f"Stored {new:,} new facts of {len(stored):,}."))


def _store_lines(session: Session, lines: dict[int, dict[str, Any]], project: str | None) -> "list[Stored]":
    """The service names a refused fact by its place in the batch, and the user needs its line."""
    try:
        return session.client.remember_batch([{"project": project} | fact for fact in lines.values()])["facts"]
    except SynaptideError as error:
        said = _PLACE_IN_A_BATCH.sub(lambda place: f"Line {list(lines)[int(place[1])]}:", str(error))
        raise type(error)(said) from None


def _show_imported(reply: "Imported") -> None:
    counts = {"facts": reply["facts"], "synapses": reply["synapses"], "transitions": reply["transitions"]}
    output.say(f"New or changed: {_listed(counts)}.")
    for warning in reply["warnings"]:
        output.note(f"Warning: {warning}")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name.removesuffix('s') if count == 1 else name}" for name, count in counts.items())
