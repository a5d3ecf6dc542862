"""`synaptide hook`: what Claude Code and git call. It starts in milliseconds, and never fails its caller."""
