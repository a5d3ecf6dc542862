"""Nothing leaves the machine but a model's download, which says nothing about the user.

strace watches the system calls of every process, so it sees the connections of native code and name lookups too.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from service import PROGRAM, run_command
from synaptide_adapters.encoders import download
from synaptide_adapters.encoders.opening import open_encoder, open_reranker

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not on the PATH: install it")

TOKEN = "hf_of_the_user"
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?"([^"]+)"')
FIRST_DAY = Path(__file__).parent.parent / "docs" / "first-day.md"
BEFORE_THE_DAY = """
git init -q
mkdir src
printf 'def add_vat(price):\\n    return price * 1.2\\n' > src/vat.py
git add . && git -c user.name=A -c user.email=a@shop.test commit -qm 'Add VAT'
"""
AFTER_THE_DAY = """
synaptide init
synaptide remember "It pushes with ghp_$(head -c 18 /dev/urandom | od -An -tx1 | tr -d ' \\n')"
synaptide recall 'MATCH (f:Fact) RETURN count(f)'
echo '{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Where is VAT added?", "cwd": "'"$PWD"'"}' |
    synaptide hook | grep -q add_vat
echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"query":"VAT"}}}' |
    synaptide mcp | grep -q add_vat
synaptide learn --extract
synaptide doctor --json > "$HOME/doctor.json" || true
synaptide stop
"""


class Hub(ThreadingHTTPServer):
    """Serves models from the real cache in the hub's protocol, and keeps every request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), HubRequest)
        self.snapshots = {}
        self.requests = []


class HubRequest(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(f"{self.path}\n{self.headers}")
        repository, _, revision_and_name = self.path.lstrip("/").partition("/resolve/")
        snapshot = self.server.snapshots.get(repository)
        file = snapshot / revision_and_name.partition("/")[2] if snapshot else None
        is_there = bool(file and file.is_file())
        body = file.read_bytes() if is_there else b""
        self.send_response(200 if is_there else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", sha256(body).hexdigest())
        if snapshot:
            self.send_header("X-Repo-Commit", snapshot.name)
        if not is_there:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with Hub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def bystander():
    """Gives the port of a listener that the product has no reason to talk to."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.fixture
def watch(tmp_path, hub, bystander):
    """Runs a script as a user with a Hugging Face token and other programs' settings. Gives the addresses it tried."""
    home, shop, calls = tmp_path / "home", tmp_path / "shop", tmp_path / "calls"
    home.mkdir()
    shop.mkdir()
    environment = {
        "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(home),
        "SYNAPTIDE_DATA": str(tmp_path / "data"),
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_TOKEN": TOKEN,
        "AI_AGENT": "claude-code",
        "FASTAPI_OTEL_AUTO_CONFIGURE": "true",
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{bystander}",
        "OPENAI_BASE_URL": f"http://127.0.0.1:{bystander}",
        "OPENAI_API_KEY": "of-the-user",
    }

    def run(script):
        strace = ["strace", "-f", "-qq", "--seccomp-bpf", "-s0", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
        command = [*strace, "-o", calls, "bash", "-ec", f"trap 'synaptide stop || true' EXIT\n{script}"]
        done = subprocess.run(command, cwd=shop, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return {(host, int(port)) for port, host in ADDRESS.findall(calls.read_text())}

    yield run
    run_command("stop", cwd=tmp_path, data=tmp_path / "data")


def assert_anonymous(requests):
    assert requests
    for request in requests:
        assert TOKEN not in request and "claude" not in request and "agent-harnesses" not in request


def test_a_first_day_with_the_model_talks_only_to_its_service_and_the_hub(watch, hub, tmp_path):
    paths = [Path(download.fetch(name)) for name in download.FILES]
    hub.snapshots[download.REPOSITORY] = paths[0].parent
    day = "".join(re.findall(r"```sh\n(.*?)```", FIRST_DAY.read_text(), re.DOTALL))

    addresses = watch(BEFORE_THE_DAY + day + AFTER_THE_DAY)

    service_port = int((tmp_path / "data" / "service.port").read_text().split()[-1])
    assert addresses == {("127.0.0.1", hub.server_port), ("127.0.0.1", service_port)}
    findings = json.loads((tmp_path / "home" / "doctor.json").read_text())["findings"]
    assert any(download.REPOSITORY in finding["detail"] for finding in findings), "the model did not run"
    assert_anonymous(hub.requests)
    assert all(request.partition("\n")[0].endswith(download.FILES) for request in hub.requests)
    # ONNX Runtime queues its events on disk, and may send them only later.
    assert list((tmp_path / "home").rglob("*onnxruntime*")) == []


def test_the_watch_sees_a_connection_of_native_code_in_a_detached_process(watch, bystander):
    addresses = watch(f"setsid bash -c ': > /dev/tcp/127.0.0.1/{bystander}' &")
    assert addresses == {("127.0.0.1", bystander)}


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="it needs the `models` extra")
def test_other_models_are_fetched_anonymously_and_only_once(watch, hub, tmp_path):
    from huggingface_hub import try_to_load_from_cache

    encoder, reranker = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
    open_encoder(encoder)
    open_reranker(reranker)
    for name in (encoder, reranker):
        hub.snapshots[name] = Path(try_to_load_from_cache(name, "config.json")).parent
    (tmp_path / "load.py").write_text(
        f"""
import urllib.request
from synaptide_adapters.encoders.torch_models import TorchEncoder, TorchReranker

TorchEncoder({encoder!r}), TorchReranker({reranker!r})
urllib.request.urlopen("http://127.0.0.1:{hub.server_port}/{encoder}/resolve/loaded/config.json")
TorchEncoder({encoder!r}), TorchReranker({reranker!r}), TorchEncoder({str(hub.snapshots[encoder])!r})
"""
    )

    assert watch(f"{sys.executable} ../load.py") == {("127.0.0.1", hub.server_port)}
    assert_anonymous(hub.requests)
    assert "/loaded/" in hub.requests[-1], "the hub was asked about a model that is on the machine"
