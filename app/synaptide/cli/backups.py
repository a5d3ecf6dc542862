import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, cast

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.session import Session
from synaptide_adapters.system import durable
from synaptide_schema.errors import Conflict, Damaged, Invalid

if TYPE_CHECKING:
    from synaptide_schema.api.operations import Loaded

commands = typer.Typer()
backup = typer.Typer(no_args_is_help=True, help="Back up, restore and merge whole brains.")
commands.add_typer(backup, name="backup", rich_help_panel="The service")

_HEADER_BYTES = 200

BackupFile = Annotated[Path, typer.Argument(help="A backup: .jsonl, or .jsonl.gz.", exists=True, dir_okay=False)]
VerifyOption = Annotated[Path | None, typer.Option(metavar="PUBLIC_KEY", help="Insist on this key's signature.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Check it and count the changes, but make none.")]


@backup.command()
@with_session
def create(
    session: Session,
    file: Annotated[Path, typer.Argument(help="Where to write it. A name ending in .gz packs it.", dir_okay=False)],
    sign: Annotated[Path | None, typer.Option(metavar="PRIVATE_KEY", help="Sign it with this key.")] = None,
) -> None:
    """Write the whole brain to one file, while the service runs."""
    from synaptide_adapters.data_folder import backup_file, signing

    if file.is_file() and file.stat().st_size and not _is_a_backup(file):
        raise Conflict(f"{file} exists and is no backup, so it was left as it is. Choose another name.")
    chunks = session.client.backup()
    with output.working("Backing up"), durable.replacing(file) as raw:
        written = cast(IO[bytes], gzip.GzipFile("", "wb", 6, raw)) if _is_packed(file) else raw
        seal = backup_file.check(_copied(chunks, written))
        if sign:
            written.write(backup_file.signature_line(signing.sign(sign, seal.sha256)))
        if written is not raw:
            written.close()
    done = {"file": str(file), "rows": seal.rows, "sha256": seal.sha256, "signed": bool(sign)}
    session.show(done, lambda _: output.say(f"Wrote {seal.rows:,} rows to {file}."))


def _copied(chunks: Iterator[bytes], file: IO[bytes]) -> Iterator[bytes]:
    """The backup's lines, written to the file as they pass."""
    rest = b""
    for chunk in chunks:
        file.write(chunk)
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines


@backup.command()
@with_session
def restore(
    session: Session,
    file: BackupFile,
    force: Annotated[bool, typer.Option("--force", help="Replace a brain that is not empty, or is damaged.")] = False,
    verify: VerifyOption = None,
    dry_run: DryRunOption = False,
) -> None:
    """Replace the brain by a backup, once the whole file has been checked."""
    body = _checked(file, verify)
    try:
        _ = session.client
    except Damaged:
        if not force or dry_run or not session.folder:
            raise
        from synaptide_adapters.data_folder.own_backups import OwnBackups

        output.note(f"The damaged record is now in {OwnBackups(session.folder.path).set_aside(session.folder.record)}.")
    _load(session, partial(session.client.restore_backup, body, force=force), f"Restored {file}.", dry_run)


@backup.command()
@with_session
def merge(session: Session, file: BackupFile, verify: VerifyOption = None, dry_run: DryRunOption = False) -> None:
    """Add what another brain's backup holds. What either forgot stays forgotten."""
    body = _checked(file, verify)
    _load(session, partial(session.client.merge_backup, body), f"Merged {file}.", dry_run)


@backup.command()
def keygen(file: Annotated[Path, typer.Argument(help="Where the private key goes; the public one gets .pub.")]) -> None:
    """Make an Ed25519 key pair for signing backups."""
    from synaptide_adapters.data_folder import signing

    output.say(f"Wrote {file} and {signing.make_keys(file)}.")


def _is_packed(file: Path) -> bool:
    return file.suffix.lower() == ".gz"


def _is_a_backup(file: Path) -> bool:
    from synaptide_adapters.data_folder import backup_file

    try:
        with gzip.open(file) if _is_packed(file) else file.open("rb") as opened:
            return backup_file.FORMAT.encode() in opened.read(_HEADER_BYTES)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return False


def _checked(file: Path, public_key: Path | None) -> bytes:
    """The file as it will be sent, packed. It is read once, so that what is sent is what was checked."""
    from synaptide_adapters.data_folder import backup_file, signing

    packed = file.read_bytes() if _is_packed(file) else gzip.compress(file.read_bytes(), 1)
    try:
        with gzip.open(io.BytesIO(packed)) as lines:
            seal = backup_file.check(lines)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Invalid(f"{file} is not whole gzip ({error}). Use another copy.") from None
    if public_key:
        signing.verify(public_key, seal.sha256, seal.signature)
    return packed


def _load(session: Session, send: Callable[..., "Loaded"], done: str, dry_run: bool) -> None:
    with output.working("Loading the backup"):
        reply = send(dry_run=dry_run)
    outcome = "Nothing was changed, as this was a dry run." if dry_run else done
    session.show(reply, lambda loaded: _show_loaded(loaded, outcome))


def _show_loaded(reply: "Loaded", outcome: str) -> None:
    counts = reply["added"], reply["changed"], reply["removed"]
    rows = ([kind, *(part.get(kind, 0) for part in counts)] for kind in sorted({k for part in counts for k in part}))
    output.table(["rows", "added", "changed", "removed"], rows, "Nothing differs.")
    for conflict in reply["conflicts"]:
        output.say(f"Conflict in {conflict['id']}; kept {conflict['kept']}. {conflict['detail']}")
    output.say(outcome)
