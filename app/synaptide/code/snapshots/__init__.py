"""Syncs a source to a snapshot that another tool has made."""
