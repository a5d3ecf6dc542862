"""The embedded store. Only the child process imports Kùzu: `worker`, `database` and `answers` run there."""
