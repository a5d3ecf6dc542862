"""Finding: search and spreading activation. Both read only the view."""
