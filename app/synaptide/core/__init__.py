"""The one way for data: a plan drafts a changeset, and the keeper applies it to the store and the view."""
