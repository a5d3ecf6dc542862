"""Text from outside: masking its secrets, summarizing it, and reading files of facts."""
