"""The files of the data folder, other than the embedded store."""
