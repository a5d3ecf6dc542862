"""What is derived from the record so that it can be searched: terms, postings and embeddings."""
