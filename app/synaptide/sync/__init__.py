"""Makes a source's nodes and edges match a snapshot."""
