"""The operating system: durable writes, and giving memory back."""
