"""Edits of files that people keep by hand. One that cannot be parsed is left as it is."""

import json
import re
from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
import tomlkit.exceptions

from synaptide_adapters.system import durable
from synaptide_adapters.text import jsonc
from synaptide_schema.errors import Invalid

Settings = MutableMapping[str, Any]
_USUAL_MODE = 0o644


def edit_text(path: Path, change: Callable[[str], str], mode: int = _USUAL_MODE) -> bool:
    """Whether anything changed. The file keeps its line ends and mode, and goes if nothing is left of it."""
    path = path.resolve()
    raw = path.read_bytes() if path.exists() else b""
    try:
        before = raw.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text, so it was left as it is.") from None
    if (after := change(before)) == before:
        return False
    if not after.strip():
        path.unlink(missing_ok=True)
        return True
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = path.stat().st_mode & 0o777 if raw else mode
    durable.write(path, (after.replace("\n", "\r\n") if b"\r\n" in raw else after).encode(), mode)
    return True


def edit_settings(path: Path, change: Callable[[Settings], None], has_comments: bool = False) -> bool:
    """For JSON and TOML. Comments are kept, where the program that reads the file allows them."""
    is_toml = path.suffix == ".toml"

    load: Callable[[str], Any] = tomlkit.parse if is_toml else jsonc.loads if has_comments else json.loads

    def edited(text: str) -> str:
        try:
            before, after = (load(text if is_toml or text.strip() else "{}") for _ in range(2))
            change(after)
        except (ValueError, tomlkit.exceptions.TOMLKitError) as error:
            raise Invalid(
                f"{path} cannot be parsed ({error}), so it was left as it is. Mend it and try again."
            ) from None
        except (TypeError, AttributeError):
            raise Invalid(f"{path} does not have the shape of such settings, so it was left as it is.") from None
        if after == before:
            return text
        if is_toml:
            return tomlkit.dumps(after)
        if not jsonc.is_plain(text):
            return jsonc.patched(text, after)
        indent = re.search(r"^[ \t]+", text, re.MULTILINE)
        return json.dumps(after, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n" if after else ""

    return edit_text(path, edited)


def set_in(settings: Settings, table: str, key: str, value: Any) -> None:
    """Set `table.key`, or with None remove it, and the table too if that empties it."""
    if value is not None:
        settings.setdefault(table, {})[key] = value
    elif key in settings.get(table, {}):
        del settings[table][key]
        if not settings[table]:
            del settings[table]


def with_block(text: str, marks: tuple[str, str], body: str | None, after_line: int | None = None) -> str:
    """The text with our marked block set to `body`, or removed. A new block goes at the end, or after a line."""
    begin, end = marks
    block = f"{begin}\n{body}{end}\n" if body else ""
    found = re.search(rf"(\n(?=\n)\n)?^{re.escape(begin)}\n.*?^{re.escape(end)}(\n|\Z)", text, re.DOTALL | re.MULTILINE)
    if found:
        gap = "" if not found[1] else "\n\n" if body else "\n"
        return text[: found.start()] + gap + block + text[found.end() :]
    if begin in text:
        raise Invalid(f"The line {begin!r} has no {end!r} after it, so the file was left as it is.")
    if not body:
        return text
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else []
    if after_line is None:
        return "".join(lines) + "\n" * bool(lines) + block
    return "".join(lines[:after_line]) + block + "".join(lines[after_line:])
