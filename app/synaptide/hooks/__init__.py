"""`synaptide hook`: what agents and git call. It starts in milliseconds, and never fails its caller."""
