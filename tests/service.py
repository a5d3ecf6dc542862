"""A real service for tests, and the small graphs that they share."""

import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

import httpx

from synaptide import Client
from synaptide.local import service_process
from synaptide_adapters.data_folder.folder import DataFolder

PROGRAM = str(Path(sys.executable).with_name("synaptide"))


def wait_until(condition, seconds=180, explain=lambda: ""):
    """Polls until the condition gives something, and gives that. Fails the test when time runs out."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} seconds. {explain()}"
        time.sleep(0.02)
    return outcome


class Service:
    """`synaptide serve` in a process of its own. Keyword arguments are settings, as SYNAPTIDE_ variables."""

    def __init__(self, folder, *flags, **settings):
        self.data, self.root, self.log = folder / "data", folder / "root", folder / "service.log"
        self.root.mkdir(parents=True, exist_ok=True)
        self.flags = flags
        self.environment = os.environ | {f"SYNAPTIDE_{name.upper()}": str(value) for name, value in settings.items()}

    def start(self):
        command = [PROGRAM, "serve", "--data", str(self.data), "--port", "0", *self.flags]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.root, env=self.environment, stdout=log, stderr=log)

        def announcement():
            assert self.process.poll() is None, self.log.read_text()
            return service_process.running(DataFolder(self.data))

        self.url = wait_until(announcement, explain=self.log.read_text).url
        self.client = Client(self.url)
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False, verify=False)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.client.close()
        self.http.close()

    def restart(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log.read_text()
        return self.start()

    def post(self, route, **body):
        """The reply's JSON. A refusal raises."""
        return self.client._connection.post(route, **body)

    def get(self, route, **parameters):
        return self.client._connection.get(route, **parameters)

    def node(self, ref):
        return self.get(f"nodes/{quote(ref, safe='')}")

    def linked(self, ref):
        return {edge["id"] for edge in self.node(ref)["edges"] if edge["relation"] == "about"}

    def search(self, query, **options):
        return [hit["id"] for hit in self.client.search(query, **options)["hits"]]

    def rows(self, query, **parameters):
        return sorted(map(tuple, self.client.recall(query, parameters, limit=10**6)["rows"]))

    def settle(self):
        wait_until(lambda: not self.client.stats()["pending_embeddings"])

    def run(self, *arguments, cwd=None, input=None):
        """Run a command against this service."""
        return run_command(*arguments, cwd=cwd or self.root, input=input, data=self.data)


def run_command(*arguments, cwd, data, input=None):
    environment = os.environ | {"SYNAPTIDE_DATA": str(data)}
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, input=input, capture_output=True, text=True, timeout=300)


def node(gid, label=None, file="src/app.py", **more):
    return {"id": gid, "label": label or f"{gid}()", "file_type": "code", "source_file": file, **more}


def edge(source, target, relation="calls", **more):
    return {"source": source, "target": target, "relation": relation, **more}


def chain(*gids):
    return {"nodes": list(map(node, gids)), "links": list(map(edge, gids, gids[1:]))}


def changed(synced):
    """The counts of a sync that mean a change."""
    parts = ((part, verb, count) for part in ("nodes", "edges") for verb, count in synced[part].items())
    return {f"{part}.{verb}": count for part, verb, count in parts if count and verb not in ("unchanged", "skipped")}
