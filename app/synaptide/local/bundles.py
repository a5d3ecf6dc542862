"""A repository's team bundle: taking it in, and publishing without losing what teammates put there."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synaptide.local.checkout import Checkout
from synaptide_adapters.checkouts.links import check_inside
from synaptide_adapters.checkouts.sparse import is_kept_out, tracked_files
from synaptide_adapters.git.workspace import Workspace
from synaptide_adapters.system import durable
from synaptide_schema import limits
from synaptide_schema.errors import Invalid, NotFound
from synaptide_schema.ids import check_source, looks_like_a_path

if TYPE_CHECKING:
    from synaptide_schema.api.learning import Imported


BUNDLE = Path(".synaptide/team.jsonl")
SYNAPSES = BUNDLE.with_name("synapses.jsonl")
"""The bundle's synapses and transitions lie here, so that its first file holds only what a reviewer has to read."""
_READABLE_BY_ALL = 0o644


def import_bundle(checkout: Checkout, file: Path | None = None, source: str | None = None) -> "Imported":
    project, path = project_for(checkout, source), file or _in_repository(checkout, BUNDLE)
    return import_text(checkout, project, read_text_file(path) + _synapses_text(checkout, path), path)


def publish(checkout: Checkout, file: Path | None, source: str | None, user: str | None) -> dict[str, Any]:
    """Writes the bundle. Returns its `path`, its numbers of lines of each type, and the `marked` facts."""
    project, path = project_to_publish(checkout, source), file or _in_repository(checkout, BUNDLE)
    before = (read_text_file(path) if path.exists() else "") + _synapses_text(checkout, path)
    if before.strip():  # Or what teammates have published would be lost.
        imported = import_text(checkout, project, before, path)
        for warning in imported["warnings"]:
            checkout.note(f"Warning: {warning}")
    published = checkout.client.publish(project, user=user)
    header, *lines = filter(None, _without_gone_files(checkout, project, published["text"]).split("\n"))
    kinds = [json.loads(line)["type"] for line in lines]
    path.parent.mkdir(parents=True, exist_ok=True)
    if _is_the_usual(checkout, path):
        pairs = [line for line, kind in zip(lines, kinds, strict=True) if kind != "fact"]
        lines = [line for line, kind in zip(lines, kinds, strict=True) if kind == "fact"]
        synapses = _in_repository(checkout, SYNAPSES)
        if pairs or synapses.exists():
            _write_lines(synapses, [header, *pairs])
        _merge_by_keeping_both_sides(
            checkout, [each.name for each in (path, synapses) if each == path or each.exists()]
        )
    _write_lines(path, [header, *lines])
    counts = {f"{kind}s": kinds.count(kind) for kind in ("fact", "synapse", "transition")}
    return {"path": str(path), **counts, "marked": published["marked"]}


def _write_lines(path: Path, lines: list[str]) -> None:
    durable.write(path, "".join(f"{line}\n" for line in lines).encode(), _READABLE_BY_ALL)


def _merge_by_keeping_both_sides(checkout: Checkout, names: list[str]) -> None:
    """Adds a line to `.gitattributes` for each of these files that it does not mention yet."""
    attributes = _in_repository(checkout, BUNDLE.with_name(".gitattributes"))
    lines = read_text_file(attributes).splitlines() if attributes.exists() else []
    missing = [name for name in names if not any(name in line for line in lines)]
    if missing:
        _write_lines(attributes, [*lines, *(f"{name} merge=union" for name in missing)])


def _is_the_usual(checkout: Checkout, path: Path) -> bool:
    return path.resolve() == (_top(checkout) / BUNDLE).resolve()


def _synapses_text(checkout: Checkout, bundle: Path) -> str:
    """Returns the text to append to this bundle's. Only the repository's own bundle has a second file."""
    if not (_is_the_usual(checkout, bundle) and (_top(checkout) / SYNAPSES).exists()):
        return ""
    return "\n" + read_text_file(_in_repository(checkout, SYNAPSES))


def project_to_publish(checkout: Checkout, chosen: str | None) -> str:
    project = project_for(checkout, chosen)
    if project != checkout.source() and not _is_known(checkout, project):
        raise NotFound(f"Nothing is stored for the source {project!r}. `synaptide sources` lists the sources.")
    return project


def import_text(checkout: Checkout, project: str, text: str, file: Path | None = None) -> "Imported":
    """`file` is where the text was read from. Its history gives evidence to the facts that have none."""
    from synaptide_adapters.text.bundle_file import read_bundle

    facts = read_bundle(text).facts
    linked = {ref for fact in facts for ref in fact.links}
    absent = sorted(filter(_absence_test(checkout, project), linked))[: limits.BATCH_ITEMS]
    without_evidence = {fact.key for fact in facts if fact.links and not fact.evidence}
    commits = _commits_of_lines(checkout, file, without_evidence) if file and without_evidence else {}
    text = _without_gone_files(checkout, project, text)
    return checkout.client.import_bundle(project, text, absent=absent, commits=commits)


def _commits_of_lines(checkout: Checkout, file: Path, keys: set[str]) -> dict[str, str]:
    """Returns the commit that last changed the line of each of these facts, where the clone has that history."""
    from synaptide_adapters.git.commands import last_changes

    commits = {}
    for commit, line in last_changes(checkout.repository.top, file) if checkout.repository else ():
        with suppress(ValueError, LookupError, TypeError):  # The line is empty, or is no fact.
            commits[json.loads(line)["key"]] = commit
    return dict(islice(((key, commit) for key, commit in commits.items() if key in keys), limits.BATCH_ITEMS))


def _absence_test(checkout: Checkout, project: str) -> Callable[[str], bool]:
    """Whether a ref is a path that the project's repository does not have. Only from within it can that be told."""
    if not checkout.repository or project != checkout.source():
        return lambda _: False
    top = checkout.repository.top
    kept_out = tracked_files(str(top)).kept_out if Workspace.git_around(str(top)) else set()

    def is_absent(ref: str) -> bool:
        if not looks_like_a_path(ref) or is_kept_out(ref, kept_out):
            return False
        return not os.path.exists(top / ref)  # noqa: PTH110  Path.exists raises on a name that is too long.

    return is_absent


def _without_gone_files(checkout: Checkout, project: str, text: str) -> str:
    """Blanks the pairs that name a file which this repository no longer has, or they would be passed round for ever."""
    is_absent = _absence_test(checkout, project)

    def is_gone(line: str) -> bool:
        try:
            fields = json.loads(line)
            return any(map(is_absent, [fields["source"], fields["target"]]))
        except (ValueError, LookupError, TypeError, RecursionError):  # It is no pair: the service judges it.
            return False

    return "\n".join("" if is_gone(line) else line for line in text.split("\n"))


def project_for(checkout: Checkout, chosen: str | None) -> str:
    if not (source := checkout.source(chosen)):
        raise Invalid("A bundle belongs to one project. Run this in its repository, or pass --source.")
    return check_source(source)


def _is_known(checkout: Checkout, project: str) -> bool:
    return project in checkout.known_sources or bool(checkout.client.facts(project=project, history=True)["total"])


def _top(checkout: Checkout) -> Path:
    return checkout.repository.top if checkout.repository else checkout.cwd


def _in_repository(checkout: Checkout, path: Path) -> Path:
    top = _top(checkout)
    check_inside(top, top / path.parent)
    check_inside(top, top / path)
    return top / path


def read_text_file(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise NotFound(f"There is no bundle at {path}. `synaptide publish` writes one.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
