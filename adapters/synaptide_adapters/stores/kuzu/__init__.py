"""The graph that Cypher reads. Only `worker`, `database` and `answers` import Kùzu, and they run in a child process."""
