"""Keeping a brain safe: backups, merging, the audit log and the doctor."""
