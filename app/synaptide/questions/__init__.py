"""This package answers questions about code: what a symbol is, what a folder holds, and what a change affects."""
