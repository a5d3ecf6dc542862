"""Numbered steps that bring stored rows from each format to the next."""
