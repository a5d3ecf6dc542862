"""Picks the store that a setting names."""

from pathlib import Path

from synaptide_adapters.stores.base import Store
from synaptide_adapters.stores.kuzu.store import KuzuStore
from synaptide_schema.errors import Invalid


def open_store(url: str | None, folder: Path) -> Store:
    """Without a URL, the embedded store in `folder`."""
    if not url:
        return KuzuStore(folder)
    raise Invalid("The store's URL is of no known kind. Leave it out for the embedded store.")
