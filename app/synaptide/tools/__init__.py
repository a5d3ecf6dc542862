"""Descriptions of tools, and finding the right one for a task."""
