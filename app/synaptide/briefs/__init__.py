"""What an agent is told: briefs, the prime, working memory and the impact of a change."""
