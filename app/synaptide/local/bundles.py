"""A repository's team bundle: taking it in, and publishing without losing what teammates put there."""

import json
import os
from collections import Counter
from collections.abc import Callable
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
_READABLE_BY_ALL = 0o644


def import_bundle(checkout: Checkout, file: Path | None = None, source: str | None = None) -> "Imported":
    project = project_for(checkout, source)
    return import_text(checkout, project, read_text_file(file or _usual_bundle(checkout)))


def publish(checkout: Checkout, file: Path | None, source: str | None, user: str | None) -> dict[str, Any]:
    """Writes the bundle, and gives its `path` with how many `facts`, `synapses` and `transitions` it holds."""
    project, path = project_to_publish(checkout, source), file or _usual_bundle(checkout)
    before = read_text_file(path) if path.exists() else ""
    if before.strip():  # Or what teammates have published would be lost.
        imported = import_text(checkout, project, before)
        for warning in imported["warnings"]:
            checkout.note(f"Warning: {warning}")
    text = checkout.client.publish(project, user=user)["text"]
    lines = [line for line in _without_gone_files(checkout, project, text).split("\n") if line]
    path.parent.mkdir(parents=True, exist_ok=True)
    durable.write(path, "".join(f"{line}\n" for line in lines).encode(), _READABLE_BY_ALL)
    if not file and not (attributes := path.with_name(".gitattributes")).exists():
        durable.write(attributes, f"{BUNDLE.name} merge=union\n".encode(), _READABLE_BY_ALL)
    kinds = Counter(json.loads(line).get("type") for line in lines)
    return {"path": str(path), **{f"{kind}s": kinds[kind] for kind in ("fact", "synapse", "transition")}}


def project_to_publish(checkout: Checkout, chosen: str | None) -> str:
    project = project_for(checkout, chosen)
    if project != checkout.source() and not _is_known(checkout, project):
        raise NotFound(f"Nothing is stored for the source {project!r}. `synaptide sources` lists the sources.")
    return project


def import_text(checkout: Checkout, project: str, text: str) -> "Imported":
    from synaptide_adapters.text.bundle_file import read_bundle

    linked = {ref for fact in read_bundle(text).facts for ref in fact.links}
    absent = sorted(filter(_absence_test(checkout, project), linked))[: limits.BATCH_ITEMS]
    return checkout.client.import_bundle(project, _without_gone_files(checkout, project, text), absent=absent)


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


def _usual_bundle(checkout: Checkout) -> Path:
    top = checkout.repository.top if checkout.repository else checkout.cwd
    check_inside(top, top / BUNDLE.parent)
    check_inside(top, top / BUNDLE)
    return top / BUNDLE


def read_text_file(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise NotFound(f"There is no bundle at {path}. `synaptide publish` writes one.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
