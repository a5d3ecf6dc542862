"""The stages of the ranking pipeline. Each is a function that awards points to a Ranking."""
