"""Numbered format versions of the data folder, and the ledger that applies them."""
