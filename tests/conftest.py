import os
import shutil
from contextlib import ExitStack
from importlib.util import find_spec

import pytest
from hypothesis import settings

from real_model import serving
from service import Service
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("SYNAPTIDE_")]:  # Never the developer's own brain.
    del os.environ[name]
os.environ["SYNAPTIDE_MODEL"] = "none"  # Tests that need vectors name the model.


@pytest.fixture(scope="session")
def empty_data(tmp_path_factory):
    """A new data folder, to copy: that is quicker than making one."""
    folder = tmp_path_factory.mktemp("empty") / "data"
    with open_brain(Settings(data=folder)):
        return folder


@pytest.fixture
def make_brain(tmp_path, empty_data):
    """Opens the test's brain in this process, on the real store, closing the one before it. Takes settings."""
    shutil.copytree(empty_data, tmp_path / "brain")
    with ExitStack() as stack:

        def make(**settings):
            stack.close()
            return stack.enter_context(open_brain(Settings(data=tmp_path / "brain", roots=[tmp_path], **settings)))

        yield make


@pytest.fixture
def brain(make_brain):
    return make_brain()


@pytest.fixture
def make_service(tmp_path, empty_data):
    """Starts a real service with an empty brain. Takes flags and settings."""
    started = []

    def make(*flags, **settings):
        started.append(service := Service(tmp_path / f"service{len(started)}", *flags, **settings))
        shutil.copytree(empty_data, service.data)
        return service.start()

    yield make
    for service in started:
        service.kill()


@pytest.fixture
def service(make_service):
    return make_service()


@pytest.fixture(scope="module")
def shared_service(tmp_path_factory):
    """One service for a whole module, whose tests keep to sources of their own."""
    service = Service(tmp_path_factory.mktemp("shared")).start()
    yield service
    service.kill()


@pytest.fixture(scope="session")
def falkor(tmp_path_factory):
    if not os.environ.get("FALKORDB_HOME"):
        pytest.skip("FalkorDB is not set up: run `.ci/install-falkordb DIR` and set FALKORDB_HOME=DIR")
    from falkor import FalkorServer

    server = FalkorServer(tmp_path_factory.mktemp("falkor")).start()
    yield server
    server.kill()


@pytest.fixture
def real_model(tmp_path):
    """The endpoint of a small language model."""
    if not all(map(find_spec, ("torch", "openai", "accelerate"))):
        pytest.skip("serving a model needs the `models` and `test-server` extras")
    with serving(tmp_path / "model.log") as endpoint:
        yield endpoint
