"""What serves an agent at work: primes, briefs for prompts, working memory and more."""
