"""The headers by which a client says which checkout is asking. Hooks import this, so it imports nothing."""

FOLDER_HEADER = "synaptide-folder"
"""On the service's own machine: the top of the checkout, percent-encoded."""
CHECKOUT_HEADER = "synaptide-checkout"
"""Elsewhere: the source, a colon, and the digest of the checkout's manifest."""
