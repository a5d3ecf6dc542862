"""The REST way in: parse, call a use case, render."""
