"""Which files a checkout has, and which of them have changed."""
