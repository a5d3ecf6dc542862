"""Sources whose files the service reads itself, one at a time, as they change."""
