"""The embedded store's record: one file of rows, which is written, compacted and erased from without any engine."""
