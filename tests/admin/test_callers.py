"""Who a request is taken to be from, and what that caller may do, without a running service."""

import base64
import json

import pytest
from starlette.datastructures import Headers

from synaptide.http.access import Access
from synaptide.service.settings import Settings
from synaptide_adapters.data_folder.tokens import Tokens
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.errors import Conflict, Invalid, NotAllowed, NotFound, Unauthenticated, Unavailable


@pytest.fixture
def settings(tmp_path):
    return Settings(data=tmp_path)


@pytest.fixture
def tokens(settings):
    return Tokens(settings.tokens_path)


def caller(settings, path="/v1/stats", **headers):
    return Access(settings).caller(path, Headers({"host": "localhost:7437"} | headers))


def basic(credentials):
    return f"Basic {base64.b64encode(credentials.encode()).decode()}"


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:7437", "127.0.0.1:7437", "[::1]:7437"])
def test_without_tokens_a_loopback_name_is_the_local_user(settings, host):
    assert caller(settings, host=host, origin=f"http://{host}") == LOCAL


@pytest.mark.parametrize("host", ["a.example", "z.example", "localhost.example", "192.0.2.1", "[::1", ""])
def test_without_tokens_any_other_name_is_refused(settings, host):
    with pytest.raises(NotAllowed, match="only to localhost"):
        caller(settings, host=host)


@pytest.mark.parametrize("origin", ["http://a.example", "http://z.example", "http://localhost:1", "null", ""])
def test_another_origin_is_refused_even_with_a_token(settings, tokens, origin):
    with pytest.raises(NotAllowed, match="another origin"):
        caller(settings, origin=origin, authorization=f"Bearer {tokens.create('ann', 'admin')}")


@pytest.mark.parametrize("change", [{"require_tokens": True}, {"host": "192.0.2.1"}])
def test_where_tokens_are_needed_only_a_known_one_is_let_in(settings, tokens, change):
    settings = settings.model_copy(update=change)
    with pytest.raises(Invalid, match="needs tokens"):
        Access(settings)
    token = tokens.create("ann", "write", ["shop"])
    for accepted in (f"Bearer {token}", f"bearer  {token} "):
        assert caller(settings, host="a.example", authorization=accepted) == Caller("ann", "write", frozenset(["shop"]))
    assert caller(settings, cookie=f"other=1; synaptide_token_7437={token}").name == "ann"
    with pytest.raises(Unauthenticated, match="needs a token"):
        caller(settings, cookie=f"synaptide_token_7438={token}")
    other_schemes = f"Apikey {token}", f"Token {token}", basic(f"any:{token}")
    for tokenless in ("", token, *other_schemes):
        with pytest.raises(Unauthenticated, match="needs a token"):
            caller(settings, authorization=tokenless)
    with pytest.raises(Unauthenticated, match="unknown or revoked"):
        caller(settings, authorization=f"Bearer {token}x")
    for path in ("/healthz", "/readyz", "/web/main.js"):
        assert caller(settings, path) == Caller("nobody", "read", frozenset())


def test_a_revoked_token_stops_at_once_and_the_others_stay(settings, tokens):
    serving = Tokens(settings.tokens_path)
    assert serving.caller_for("syn_none") is None
    made = {name: tokens.create(name, "read") for name in ("cat", "ann", "bob")}
    assert serving.caller_for(made["bob"]) == Caller("bob", "read", None)
    tokens.revoke("bob")
    assert serving.caller_for(made["bob"]) is None
    assert [info["name"] for info in serving.list()] == ["ann", "cat"]
    with pytest.raises(NotFound):
        tokens.revoke("bob")
    settings.tokens_path.unlink()
    assert serving.caller_for(made["ann"]) is None


def test_a_token_is_long_and_is_kept_nowhere(settings, tokens):
    token = tokens.create("ann", "read")
    assert len(base64.urlsafe_b64decode(token.removeprefix("syn_") + "=")) >= 32
    assert token not in settings.tokens_path.read_text()


@pytest.mark.parametrize(("name", "sources"), [("local", []), ("a/b", []), ("é", []), ("ann", ["a b"])])
def test_a_token_cannot_take_a_name_that_could_pass_for_another(tokens, name, sources):
    with pytest.raises(Invalid):
        tokens.create(name, "read", sources)


def test_a_name_has_one_token(tokens):
    tokens.create("ann", "read")
    with pytest.raises(Conflict):
        tokens.create("ann", "admin")


UNKNOWN_ROLE = json.dumps({"tokens": {"hash": {"name": "ann", "role": "root", "sources": None}}})


@pytest.mark.parametrize("content", ["{", "{}", "[]", '{"tokens": []}', UNKNOWN_ROLE])
def test_a_damaged_file_of_tokens_lets_nobody_in(settings, tokens, content):
    settings.tokens_path.write_text(content)
    with pytest.raises(Unavailable, match="damaged"):
        tokens.caller_for("syn_any")


@pytest.mark.parametrize(
    ("role", "included"), [("read", ["read"]), ("write", ["read", "write"]), ("admin", ["read", "write", "admin"])]
)
def test_a_role_includes_only_the_roles_below_it(role, included):
    for needed in ("read", "write", "admin"):
        if needed in included:
            Caller("ann", role).require_whole_brain(needed, "This")
        else:
            with pytest.raises(NotAllowed, match=f"role '{needed}'"):
                Caller("ann", role).require_whole_brain(needed, "This")


def test_a_limited_caller_reaches_only_its_own_sources():
    limited = Caller("ann", "admin", frozenset(["shop"]))
    limited.require_source("shop")
    for other in ("bank", None):
        with pytest.raises(NotAllowed, match="limited to shop"):
            limited.require_source(other)
    with pytest.raises(NotAllowed, match="whole brain"):
        limited.require_whole_brain("read", "This")
    assert LOCAL.reaches("bank") and not Caller("nobody", "read", frozenset()).reaches("shop")


def test_nobody_can_own_rows_under_another_name():
    assert (LOCAL.owner_name(None), LOCAL.owner_name("bob")) == ("", "bob")
    assert (Caller("ann").owner_name(None), Caller("zoe").owner_name("bob")) == ("ann", "zoe/bob")
