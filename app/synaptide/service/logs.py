"""The service's log: JSON Lines on standard error. An exception's message may quote stored text, so it is left out."""

import logging
import traceback
from pathlib import Path

import orjson

from synaptide_schema.errors import Unavailable
from synaptide_schema.times import iso

_FRAMES = 12


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": iso(record.created),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().strip(),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)[-_FRAMES:]
            line["error"] = error.slug if isinstance(error, Unavailable) else type(error).__name__
            line["where"] = [f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in frames]
        return orjson.dumps(line | getattr(record, "fields", {}), default=str).decode()


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("synaptide").setLevel(level.upper())
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # Its messages quote the arguments of tools.
