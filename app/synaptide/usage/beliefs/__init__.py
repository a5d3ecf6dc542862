"""How useful each item is believed to be, from the ratings of briefs."""
