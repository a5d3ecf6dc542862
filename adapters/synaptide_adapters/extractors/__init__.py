"""Programs that read code and give its graph."""
