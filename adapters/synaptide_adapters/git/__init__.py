"""A repository: its working tree, its files and its history."""
