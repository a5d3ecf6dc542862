"""Where the record is kept. No Cypher and no engine's name appears outside this package."""
