"""Requests (validated models) and replies (typed dicts), a module for each part of the API."""
