"""The one way that data changes: a plan drafts a changeset, and the writer applies it to the store and the view."""
