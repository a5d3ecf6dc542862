"""What the code is: syncing a source, following renames, and keeping the text of its symbols."""
