"""The workflows that ship, and their steps."""

from synaptide.workflows.shipped import distil, proposals, review

__all__ = ["distil", "proposals", "review"]
