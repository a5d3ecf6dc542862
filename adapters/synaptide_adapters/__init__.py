"""Everything that touches the outside: sources, stores, encoders, files and processes."""
