"""A fact's evidence is the code that it rests on. These modules find it, record it, and tell whether it still holds.

`reach` finds the code beneath a symbol, and `choosing` picks the statements of it that the fact speaks of. `recording`
stores hashes of both, and `judging` looks for those hashes in the code as it is now.
"""
