"""The words that led to each use, such as a prompt or the subject of a commit."""
