"""The shared store: a graph on a FalkorDB server, which any number of replicas use at once."""
