"""Permanent forgetting of what no ref names any longer: things that have been dropped, and strings."""
