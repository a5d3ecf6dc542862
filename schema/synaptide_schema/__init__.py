"""The words that all parts of Synaptide share. Nothing here does I/O."""

__version__ = "0.3.0"
