"""Puts the parts of a brain together, reads its settings and runs its background jobs."""
