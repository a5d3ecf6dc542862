"""Writes Synaptide into other programs' settings, and takes it out again, keeping all else that is there."""
