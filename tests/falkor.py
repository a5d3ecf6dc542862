"""A real FalkorDB server for tests and benchmarks, from the folder that .ci/install-falkordb fills."""

import os
import socket
import subprocess
import time
import uuid
from pathlib import Path

import redis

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
        while self.process.poll() is None:
            try:
                with redis.Redis(port=self.port) as connection:
                    connection.dbsize()
                return self
            except redis.RedisError:
                time.sleep(0.05)
        raise AssertionError((self.folder / "server.log").read_text())

    def kill(self):
        self.process.kill()
        self.process.wait()

    def fresh_url(self):
        return f"falkor://127.0.0.1:{self.port}/g{uuid.uuid4().hex}"
