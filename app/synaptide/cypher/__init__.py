"""Callers' own queries."""
