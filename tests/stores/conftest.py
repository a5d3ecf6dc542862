import pytest

from synaptide_adapters.stores.opening import open_store


@pytest.fixture(params=["embedded", "falkordb"])
def store_url(request):
    return None if request.param == "embedded" else request.getfixturevalue("falkor").fresh_url()


@pytest.fixture
def reopen(store_url, tmp_path):
    """Opens the store under test, closing the one before it."""
    opened = []

    def again():
        if opened:
            opened.pop().close()
        opened.append(open_store(store_url, tmp_path / "record"))
        return opened[0]

    yield again
    for store in opened:
        store.close()
