"""A small real language model, served on 127.0.0.1 in OpenAI's protocol."""

import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx

from service import wait_until

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(log):
    """Gives the endpoint."""
    port = free_port()
    command = [sys.executable, *f"-m transformers.cli.transformers serve --host 127.0.0.1 --port {port}".split()]
    with log.open("wb") as file, subprocess.Popen(command, stdout=file, stderr=file) as server:
        try:
            wait_until(lambda: server.poll() is not None or _is_up(f"http://127.0.0.1:{port}/health"), 600)
            assert server.poll() is None, log.read_text()
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False
