"""Runs graphify: its extraction of code, and its own check of what has changed since.

Both run in a process of their own, on our interpreter. The one that `graphify-out/.graphify_python` names is data from
a repository, and is never run.
"""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from synaptide_adapters.checkouts.links import check_all_inside
from synaptide_adapters.git.repository import GRAPH_FILE, GRAPHIFY_FOLDER
from synaptide_schema.errors import Invalid, Unavailable

_CHECK_SECONDS = 120
_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # A project's own `ast.py` must not be imported. Not -P, since graphify starts Python again.
    "GRAPHIFY_NO_AUTO_REFRESH": "1",  # Or it rewrites its skill files in the user's home.
    # Reading code needs no network, yet graphify has tiktoken download a vocabulary. A proxy with no host makes each
    # request fail before it connects, and graphify goes on without. tests/test_nothing_leaves.py shows the download.
    **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), "offline://"),
    **dict.fromkeys(("no_proxy", "NO_PROXY"), ""),
    "PYTHONUTF8": "1",  # A pipe on Windows would be in the system's code page.
}
_MISSING = "graphify is not installed. Install Synaptide with its `graphify` extra."


class Changes(NamedTuple):
    code: list[str]
    prose: list[str]
    """Documents, papers and images, which graphify reads with a language model."""
    deleted: list[str]


def is_installed() -> bool:
    return importlib.util.find_spec("graphify") is not None


def extract(project: Path) -> None:
    """Bring the graph's code up to date. What a language model added to it earlier stays."""
    if not project.is_dir():
        raise Invalid(f"{project} is no folder, so it has no code to extract.")
    if not is_installed():
        raise Unavailable(_MISSING)
    check_all_inside(project, project / GRAPHIFY_FOLDER)
    # --force resolves every file again, or imports of a file that comes back with a checkout would stay lost.
    # Without the last flag, graphify refuses to drop a deleted function from a file that has two like docstrings.
    _run(["graphify", "extract", ".", "--code-only", "--force", "--allow-dedup-shrink"], project, None)


def changes(project: Path) -> Changes:
    """Raises `Unavailable` when it cannot be told."""
    if not is_installed():
        raise Unavailable(_MISSING)
    if not (project / GRAPHIFY_FOLDER / "manifest.json").is_file():
        raise Unavailable(
            f"There is no {GRAPHIFY_FOLDER}/manifest.json to compare with. Run `synaptide learn --extract`."
        )
    return Changes(*json.loads(_run([__name__], project, _CHECK_SECONDS).splitlines()[-1]))


def tokens_a_file(project: Path) -> float | None:
    """From the runs that recorded their cost; many record none."""
    try:
        runs = json.loads((project / GRAPHIFY_FOLDER / "cost.json").read_bytes())["runs"]
        costs = [(run.get("input_tokens", 0) + run.get("output_tokens", 0), run.get("files", 0)) for run in runs]
        paid = [(tokens, files) for tokens, files in costs if tokens > 0 and files > 0]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    return sum(tokens for tokens, _ in paid) / sum(files for _, files in paid) if paid else None


def _run(module: list[str], project: Path, seconds: float | None) -> str:
    command, environment = [sys.executable, "-m", *module], os.environ | _ENVIRONMENT
    try:
        done = subprocess.run(
            command, cwd=project, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"graphify took over {seconds} seconds.") from None
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).decode(errors="replace").rpartition("\n")[2]
        raise Unavailable(f"graphify failed: {said[:300]}")
    return done.stdout.decode(errors="replace")


def _detect(project: Path) -> Changes:
    from graphify.detect import detect_incremental

    manifest = project / GRAPHIFY_FOLDER / "manifest.json"
    studied = json.loads(manifest.read_bytes())
    if not studied:
        raise ValueError("its manifest is empty")

    def detected(kind: str) -> Any:
        with tempfile.TemporaryDirectory() as cache:  # Or it would write into the user's tree.
            return detect_incremental(project, str(manifest), kind=kind, cache_root=Path(cache))

    def relative(paths: Any) -> list[str]:
        whole = (project / path for path in paths)
        return sorted(path.relative_to(project).as_posix() for path in whole if path.is_relative_to(project))

    by_syntax = detected("ast")  # The default kind calls code stale even after an update.
    prose = [path for kind, paths in detected("semantic")["new_files"].items() if kind != "code" for path in paths]
    # A document that the last extraction saw and left out, being of code only, is not news.
    extracted_at = max(file.stat().st_mtime for file in (manifest, project / GRAPH_FILE) if file.exists())
    prose = [path for path in relative(prose) if path in studied or (project / path).stat().st_mtime > extracted_at]
    return Changes(relative(by_syntax["new_files"].get("code", [])), prose, relative(by_syntax["deleted_files"]))


if __name__ == "__main__":
    print(json.dumps(_detect(Path.cwd())))
