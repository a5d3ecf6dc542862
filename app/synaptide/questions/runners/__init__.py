"""Writes the commands that run tests, with the runner that their project's own files name."""
