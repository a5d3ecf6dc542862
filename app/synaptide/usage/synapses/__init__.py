"""Pairs of items that are used together or one after the other, and how they grow and fade."""
