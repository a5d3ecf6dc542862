"""Picks the store that a setting names."""

from pathlib import Path

from synaptide_adapters.stores.base import Store
from synaptide_adapters.stores.embedded import EmbeddedStore
from synaptide_schema.errors import Invalid


def open_store(url: str | None, folder: Path) -> Store:
    """Without a URL, the embedded store in `folder`."""
    if not url:
        return EmbeddedStore(folder)
    if not url.startswith(("falkor://", "falkors://")):
        raise Invalid("The store is of no known kind. Write falkor://HOST:PORT/GRAPH, or leave it out.")
    try:
        from synaptide_adapters.stores.falkordb.store import FalkorStore
    except ModuleNotFoundError as error:
        raise Invalid(f"This store needs {error.name}. Install Synaptide with its `falkordb` extra.") from None
    return FalkorStore(url)
