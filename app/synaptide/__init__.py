"""Synaptide."""
