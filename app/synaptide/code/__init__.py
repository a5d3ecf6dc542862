"""Keeps a source's nodes the same as its code.

Outlines of code come from two places: `live/` reads them from the files, and `snapshots/` takes them from graph-json.
Both use the modules in this folder to find renames, to keep erased code out, to keep each symbol's lines, and to tell
whether a fact's code has changed.
"""
