"""Commits as knowledge: stored, searched, and tied to the symbols that they changed."""
