"""What people know: remembering, reading and forgetting."""
