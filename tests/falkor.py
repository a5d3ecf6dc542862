"""A real FalkorDB server for tests and benchmarks, from the folder that .ci/install-falkordb fills."""

import os
import socket
import subprocess
import uuid
from pathlib import Path

import redis

from service import wait_until

HOME = os.environ.get("FALKORDB_HOME")


class FalkorServer:
    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start(self):
        home = Path(HOME)
        options = f"--bind 127.0.0.1 --port {self.port} --appendonly yes --appendfsync always"
        command = [
            home / "bin" / "redis-server",
            *options.split(),
            "--loadmodule",
            home / "falkordb.so",
            "THREAD_COUNT",
            "2",
        ]
        environment = os.environ | {"LD_LIBRARY_PATH": str(home / "lib")}
        with (self.folder / "server.log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        wait_until(self._answers)
        return self

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "server.log").read_text()
        try:
            with redis.Redis(port=self.port) as connection:
                connection.dbsize()
        except redis.RedisError:
            return False
        return True

    def kill(self):
        self.process.kill()
        self.process.wait()

    def fresh_url(self):
        return f"falkor://127.0.0.1:{self.port}/g{uuid.uuid4().hex}"
