"""The command line: a thin client of the service. Only `serve` imports an engine or a model."""
