"""Models that turn text into vectors or judge a pair of texts, and the cache of what they made."""
