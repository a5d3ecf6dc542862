"""This package writes what an agent is told: briefs, the prime, working memory and the journal."""
