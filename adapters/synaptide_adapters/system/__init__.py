"""The operating system: durable writes, pipes, and giving memory back."""
