"""Findings that recur, grouped into concepts."""
