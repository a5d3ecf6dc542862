"""Checks changes and commands against the rules that facts carry. `facts/rules.py` stores those."""
