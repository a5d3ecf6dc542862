"""The headers by which a client says which checkout is asking. Hooks import this, so it imports nothing."""

FOLDER_HEADER = "synaptide-folder"
"""On the service's own machine: the top of the checkout, percent-encoded."""
CHECKOUT_HEADER = "synaptide-checkout"
"""Elsewhere: the source, a colon, and the digest of the checkout's manifest."""
BRANCH_HEADER = "synaptide-branch"
"""The branch that is checked out, percent-encoded, unless it is the main one."""


def encoded(text: str) -> str:
    """Percent-encoded without `urllib`, whose import a hook has no time for."""
    return "".join(f"%{byte:02X}" for byte in text.encode(errors="surrogateescape"))
