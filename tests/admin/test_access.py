import json
import re

import pytest

from service import Service, node, run_command
from synaptide import Client, NotAllowed, NotFound, SynaptideError

SECRET = "zanzibar"


def graph(word):
    nodes = [node("main", f"{word}_main()", f"{word}.py"), node("file", f"{word}.py", f"{word}.py"), node("twin")]
    return {"nodes": nodes, "links": [{"source": "main", "target": "twin", "relation": "calls"}]}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """A service that needs tokens, holding a source `open` and a source whose every name is the secret."""
    service = Service(tmp_path_factory.mktemp("team"), require_tokens="true")
    kinds = {"admin": "--role admin", "write": "", "read": "--role read", "limited": "--role admin --source open"}
    service.tokens = {
        name: service.run("token", "create", name, *how.split()).stdout.strip() for name, how in kinds.items()
    }
    service.start()
    service.clients = {name: Client(service.url, token=token) for name, token in service.tokens.items()}
    admin = service.clients["admin"]
    admin.sync("open", graph("plain"))
    admin.sync(SECRET, graph(SECRET))
    admin.remember(f"The {SECRET} main entry must stay small.", project=SECRET, links=["open:main", f"{SECRET}:main"])
    admin.remember("The plain main entry must stay small.", key="shared", project="open", links=[f"{SECRET}:main"])
    for _ in range(5):
        admin.observe([{"refs": [ref], "episode": "e", "cue": "main entry"} for ref in ("open:main", f"{SECRET}:main")])
        admin.observe([{"refs": ["open:main", f"{SECRET}:main", "open:file"]}])
    admin.forget(f"{SECRET}:twin")  # This write also saves the events, so that the revision then stands still.
    yield service
    service.kill()


def bearer(team, name):
    return {"authorization": f"Bearer {team.tokens[name]}"}


def every_route(team):
    """A request for each route, aimed at the open source where the route can be."""
    document = team.http.get("/openapi.json", headers=bearer(team, "admin")).json()
    aimed = {"query": "main entry", "ref": "open:main", "seeds": ["open:main"], "project": "open", "links": ["twin"]}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            model = document["components"]["schemas"].get(
                schema.get("schema", {}).get("$ref", "").rpartition("/")[2], {}
            )
            body = schema.get("example") or model.get("examples", [{}])[0]
            body |= (
                {}
                if "recall" in path
                else {name: v for name, v in aimed.items() if name in model.get("properties", ())}
            )
            options = {"ref": "open:main"} if {"name": "ref", "in": "query"} in _parameters(operation) else {}
            url = re.sub(r"\{\w+\}", "open:main", path.replace("{source}", "spare"))
            yield method.upper(), url, {"params": options} | ({"json": body} if schema else {})
    for path in ("/", "/docs", "/openapi.json", "/mcp", "/nothing"):
        yield "GET", path, {}


def _parameters(operation):
    return [{"name": parameter["name"], "in": parameter["in"]} for parameter in operation.get("parameters", [])]


def test_every_route_needs_a_token(team):
    for method, url, options in every_route(team):
        for headers in ({}, {"authorization": "Bearer syn_wrong"}):
            status = team.http.request(method, url, headers=headers, **options).status_code
            assert status == (200 if url in ("/healthz", "/readyz") else 401), url


def test_no_route_lets_a_reader_write(team):
    revision = team.clients["admin"].stats()["revision"]
    replies = {
        (m, url): team.http.request(m, url, headers=bearer(team, "read"), **o) for m, url, o in every_route(team)
    }
    assert team.clients["admin"].stats()["revision"] == revision
    assert replies["POST", "/v1/search"].is_success and replies["POST", "/v1/remember"].status_code == 403
    assert [route for route, reply in replies.items() if reply.status_code >= 500] == []


def test_no_route_tells_a_limited_token_of_another_source(team):
    routes = sorted(every_route(team), key=lambda route: "forget" in route[1] or "restore" in route[1])
    replies = {url: team.http.request(m, url, headers=bearer(team, "limited"), **options) for m, url, options in routes}
    assert [url for url, reply in replies.items() if SECRET in reply.text or reply.status_code >= 500] == []
    assert "open:main" in replies["/v1/search"].text and "open:twin" in replies["/v1/activate"].text
    assert {replies[url].status_code for url in ("/v1/recall", "/v1/backup", "/v1/stats", "/metrics")} == {403}


def test_a_limited_token_cannot_tell_another_source_from_nothing(team):
    limited = team.clients["limited"]
    assert limited.show("file")["id"] == "open:file"
    for ref in (f"{SECRET}:main", f"{SECRET}:twin", f"{SECRET}.py", f"{SECRET}:nothing"):
        with pytest.raises(NotFound, match="Nothing is named"):
            limited.show(ref)
        with pytest.raises(NotFound, match="Nothing is named"):
            limited.forget(ref)
    assert SECRET not in json.dumps(limited.show("remember:shared"))
    with pytest.raises(NotAllowed):
        limited.sync(SECRET, graph("x"))


def test_erasing_raw_writes_and_backups_need_admin(team):
    writer = team.clients["write"]
    for attempt in (
        lambda: writer.forget("open:file", permanent=True),
        lambda: writer.recall("RETURN 1", write=True),
        lambda: writer._connection.send("POST", "backup/restore"),
    ):
        with pytest.raises(NotAllowed, match="admin"):
            attempt()


def test_a_browser_signs_in_with_a_cookie_until_its_token_is_revoked(team):
    token = team.run("token", "create", "browser").stdout.strip()
    signing_in = {"authorization": f"Bearer {token}", "origin": team.url.replace("http:", "https:")}
    cookie, *attributes = team.http.post("/sign-in", headers=signing_in).headers["set-cookie"].split("; ")
    team.http.cookies.clear()
    assert set(attributes) == {"HttpOnly", "SameSite=lax", "Secure"}
    headers = {"cookie": cookie}
    assert team.http.get("/v1/sources", headers=headers).is_success
    assert team.http.get("/v1/sources", headers=headers | {"origin": "https://pages.example"}).status_code == 403
    assert token not in (team.data / "tokens.json").read_text() and not team.data.stat().st_mode & 0o077
    team.run("token", "revoke", "browser")
    assert team.http.get("/v1/sources", headers=headers).headers.get_list("www-authenticate") == ["Bearer"]
    with pytest.raises(SynaptideError, match="revoked"):
        Client(team.url, token=token).sources()


def test_the_audit_log_says_who_without_the_text(team):
    fact = team.clients["write"].remember("The customer is Quixotica.", key="quixotica")["id"]
    team.clients["admin"].forget(fact, permanent=True)
    entries = team.clients["admin"]._connection.get("audit", ref=fact)["entries"]
    assert [(entry["who"], entry["action"]) for entry in entries] == [("admin", "erase"), ("write", "remember")]
    assert "uixotica" not in (team.data / "audit.jsonl").read_text() + team.log.read_text()
    assert all(json.loads(line)["level"] for line in team.log.read_text().splitlines())


def test_metrics_count_requests_by_route_pattern(team):
    team.clients["read"].show("open:file")
    text = team.http.get("/metrics", headers=bearer(team, "read")).text
    assert 'route="/v1/nodes/{ref:text}",status="200"' in text and 'synaptide_holds{what="sources"} 2' in text


def test_another_address_is_refused_without_tokens(tmp_path):
    done = run_command("serve", "--host", "0.0.0.0", cwd=tmp_path, data=tmp_path / "data")
    assert done.returncode == 1 and "token create" in done.stderr


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "https://pages.example"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://localhost:3000"}, 403),
        ({"host": "pages.example", "origin": "http://pages.example"}, 403),
        ({"host": "127.0.0.1.pages.example"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
        ({"host": "[::1]:1"}, 200),
    ],
)
def test_on_loopback_only_its_own_page_may_call(shared_service, headers, status):
    assert shared_service.http.get("/v1/sources", headers=headers).status_code == status
