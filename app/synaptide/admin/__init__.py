"""Looking after a brain: backups, the audit log, the doctor and Cypher."""
