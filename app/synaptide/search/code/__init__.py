"""Ranks code by many signals, whose weights are fitted by `benchmarks/fit.py`."""
