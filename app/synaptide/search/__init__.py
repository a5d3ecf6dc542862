"""The ranking pipeline and spreading activation. Both only read the view."""
