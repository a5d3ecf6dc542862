import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synaptide.cli import output
from synaptide.cli.learners import UserOption
from synaptide.cli.options import SourceOption, text_or_input, with_session
from synaptide.cli.session import Session
from synaptide_adapters.system import durable
from synaptide_schema import limits
from synaptide_schema.errors import Invalid, NotAllowed, NotFound, SynaptideError
from synaptide_schema.ids import check_source, looks_like_a_path

if TYPE_CHECKING:
    from synaptide_schema.api.facts import Stored
    from synaptide_schema.api.learning import Imported

commands = typer.Typer()
_PANEL = "Team"

BUNDLE = Path(".synaptide/team.jsonl")
_READABLE_BY_ALL = 0o644
_PLACE_IN_A_BATCH = re.compile(r"^In facts\[(\d+)\]:")

FileArgument = Annotated[Path | None, typer.Argument(help=f"A file, or -. Default: {BUNDLE} in this repository.")]


@commands.command(rich_help_panel=_PANEL)
@with_session
def publish(session: Session, file: FileArgument = None, source: SourceOption = None, user: UserOption = None) -> None:
    """Write the project's facts and strongest synapses to a bundle, to commit."""
    project = _project(session, source)
    if project != session.source() and not _is_known(session, project):
        raise NotFound(f"Nothing is stored for the source {project!r}. `synaptide sources` lists the sources.")
    if file == Path("-"):
        sys.stdout.buffer.write(session.client.publish(project, user=user)["text"].encode())
        return
    path = file or _usual_bundle(session)
    before, skipped = _read(path) if path.exists() else "", []
    if before.strip():  # Or what teammates have published would be lost.
        _warn(imported := _take(session, project, before))
        skipped = imported["skipped"]
    text = session.client.publish(project, user=user)["text"]
    text = _with_facts_of(before, skipped, text) if skipped else text
    lines = [line for line in _without_gone_files(session, project, text).split("\n") if line]
    path.parent.mkdir(parents=True, exist_ok=True)
    durable.write(path, "".join(f"{line}\n" for line in lines).encode(), _READABLE_BY_ALL)
    if not file and not (attributes := path.with_name(".gitattributes")).exists():
        durable.write(attributes, f"{BUNDLE.name} merge=union\n".encode(), _READABLE_BY_ALL)
    kinds = Counter(json.loads(line).get("type") for line in lines)
    counts = {f"{kind}s": kinds[kind] for kind in ("fact", "synapse", "transition")}
    session.show({"path": str(path), **counts}, lambda _: output.say(f"Wrote {path} ({_listed(counts)})."))


@commands.command("import", rich_help_panel=_PANEL)
@with_session
def import_bundle(session: Session, file: FileArgument = None, source: SourceOption = None) -> None:
    """Take in a team's bundle, or one of NeuralMind's. Twice is the same as once."""
    session.show(take_bundle(session, file, source), _show_imported)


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
    facts = list(read_facts(text_or_input("-") if file == Path("-") else _read(file)).items())
    stored = []
    with output.working("Storing facts"):
        for start in range(0, len(facts), limits.BATCH_ITEMS):
            stored += _store_lines(session, dict(facts[start : start + limits.BATCH_ITEMS]), source)
    new = sum(fact["created"] for fact in stored)
    session.show({"facts": stored}, lambda _: output.say(f"Stored {new:,} new facts of {len(stored):,}."))


def _store_lines(session: Session, lines: dict[int, dict[str, Any]], project: str | None) -> "list[Stored]":
    """The service names a refused fact by its place in the batch, and the user needs its line."""
    try:
        return session.client.remember_batch([{"project": project} | fact for fact in lines.values()])["facts"]
    except SynaptideError as error:
        said = _PLACE_IN_A_BATCH.sub(lambda place: f"Line {list(lines)[int(place[1])]}:", str(error))
        raise type(error)(said) from None


def take_bundle(session: Session, file: Path | None = None, source: str | None = None) -> "Imported":
    project = _project(session, source)
    text = text_or_input("-") if file == Path("-") else _read(file or _usual_bundle(session))
    return _take(session, project, text)


def _take(session: Session, project: str, text: str) -> "Imported":
    from synaptide_schema.bundle import read_bundle

    linked = {ref for fact in read_bundle(text).facts for ref in fact.links}
    absent = sorted(filter(_absence_test(session, project), linked))[: limits.BATCH_ITEMS]
    return session.client.import_bundle(project, _without_gone_files(session, project, text), absent=absent)


def _with_facts_of(before: str, keys: list[str], text: str) -> str:
    from synaptide_schema.bundle import read_bundle, write_bundle

    bundle, earlier = read_bundle(text), read_bundle(before).latest_facts()
    bundle.facts += [earlier[key] for key in keys]
    return write_bundle(bundle)


def _absence_test(session: Session, project: str) -> Callable[[str], bool]:
    """Whether a ref is a path that the project's repository does not have. Only from within it can that be told."""
    if not session.repository or project != session.source():
        return lambda _: False
    top = session.repository.top
    # Path.exists raises on a name that is too long.
    return lambda ref: looks_like_a_path(ref) and not os.path.exists(top / ref)  # noqa: PTH110


def _without_gone_files(session: Session, project: str, text: str) -> str:
    """Blanks the pairs that name a file which this repository no longer has, or they would be passed round for ever."""
    is_absent = _absence_test(session, project)

    def is_gone(line: str) -> bool:
        try:
            fields = json.loads(line)
            return any(map(is_absent, [fields["source"], fields["target"]]))
        except (ValueError, LookupError, TypeError, RecursionError):  # It is no pair: the service judges it.
            return False

    return "\n".join("" if is_gone(line) else line for line in text.split("\n"))


def _project(session: Session, chosen: str | None) -> str:
    if not (source := session.source(chosen)):
        raise Invalid("A bundle belongs to one project. Run this in its repository, or pass --source.")
    return check_source(source)


def _is_known(session: Session, project: str) -> bool:
    return project in session.known_sources or bool(session.client.facts(project=project, history=True)["total"])


def _usual_bundle(session: Session) -> Path:
    top = session.repository.top if session.repository else Path.cwd()
    if not (top / BUNDLE).resolve().is_relative_to(top):
        raise NotAllowed(f"{top / BUNDLE} is a link that leads out of the repository. Name the file to use it.")
    return top / BUNDLE


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise NotFound(f"There is no bundle at {path}. `synaptide publish` writes one.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _show_imported(reply: "Imported") -> None:
    counts = {"facts": reply["facts"], "synapses": reply["synapses"], "transitions": reply["transitions"]}
    output.say(f"New or changed: {_listed(counts)}.")
    _warn(reply)


def _warn(reply: "Imported") -> None:
    for warning in reply["warnings"]:
        output.note(f"Warning: {warning}")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name.removesuffix('s') if count == 1 else name}" for name, count in counts.items())
