"""Finds what each name in a file refers to, and so the edges between symbols."""
