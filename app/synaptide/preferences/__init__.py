"""How each user likes to be answered: beliefs over tone, intent and domain, and the prompt prefix that they give."""
