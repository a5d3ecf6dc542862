"""A short record of each task, for those who have agreed to it."""
