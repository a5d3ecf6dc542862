"""The Cypher console and the wording of the service's messages, in a real browser."""

import pytest
from playwright.sync_api import expect

from explorer.driving import PHONE, press, scrolls_sideways
from service import Service, edge, node


@pytest.fixture(scope="module", params=["embedded", "falkordb"])
def shop(request, tmp_path_factory):
    """A service on each store. One call of `add_vat` is certain, and three of `get` are guesses."""
    flags = ["--store", request.getfixturevalue("falkor").fresh_url()] if request.param == "falkordb" else []
    service = Service(tmp_path_factory.mktemp("shop"), *flags).start()
    guesses = [edge(caller, "get", confidence="INFERRED") for caller in "abc"]
    links = [edge("a", "add_vat"), edge("b", "add_vat", confidence="INFERRED"), *guesses]
    service.client.sync("shop", {"nodes": list(map(node, ["a", "b", "c", "get", "add_vat"])), "links": links})
    yield service
    service.kill()


def run(page, query, parameters=""):
    page.get_by_label("Parameters").fill(parameters)
    page.get_by_label("Query").fill(query)
    page.keyboard.press("Control+Enter")


def test_try_again_runs_the_query_that_is_now_in_the_editor(shared_service, visit):
    page = visit(shared_service, "#cypher")
    run(page, "RETRUN 1")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Query").fill("RETURN 'mended'")
    page.get_by_role("button", name="Try again").press("Enter")
    expect(page.get_by_role("cell")).to_have_text("mended")


def test_the_draft_and_the_answer_outlast_a_visit_to_another_page_on_a_phone(shared_service, visit):
    page = visit(shared_service, "#cypher", viewport=PHONE)
    run(page, "RETURN 'answered'")
    expect(page.get_by_role("cell")).to_have_text("answered")
    page.get_by_label("Query").fill("MATCH (half")
    page.get_by_label("Parameters").fill('{"a": ')
    for name in ("Sources", "Cypher"):
        page.get_by_role("link", name=name).press("Enter")
        expect(page.get_by_role("heading", name=name)).to_be_visible()
    expect(page.get_by_label("Query")).to_have_value("MATCH (half")
    expect(page.get_by_label("Parameters")).to_have_value('{"a": ')
    expect(page.get_by_role("cell")).to_have_text("answered")
    assert not scrolls_sideways(page)
    page.goto(f"{shared_service.url}/#cypher?query=RETURN 'linked'")
    expect(page.get_by_label("Query")).to_have_value("RETURN 'linked'")


def test_large_integers_keep_every_digit(shop, visit):
    page = visit(shop, "#cypher")
    run(page, "RETURN 9007199254740993, [$n], $n - 1, $x / 2", '{"n": 9223372036854775807, "x": 1.0}')
    exact = ["9007199254740993", "[9223372036854775807]", "9223372036854775806", "0.5"]
    expect(page.get_by_role("cell")).to_have_text(exact)
    run(page, "RETURN $n", '{"n": 99999999999999999999999}')
    expect(page.get_by_role("alert")).to_contain_text("too large for an integer")


def test_the_examples_tell_guessed_calls_from_certain_ones(shop, visit):
    page = visit(shop, "#cypher")
    press(page, "The most called code")
    expect(page.get_by_role("cell")).to_have_text(["add_vat()", "src/app.py", "1"])
    press(page, "Who calls this?")
    expect(page.locator("td:first-child")).to_have_text(["a()", "b()"])
    expect(page.locator("td:last-child")).to_have_text(["false", "true"])


def test_a_fault_in_a_query_is_told_without_backticks_and_with_its_code_unchanged(shared_service, visit):
    page = visit(shared_service, "#cypher")
    for query, told in (
        ("MATCH (n:Function) RETURN n", "write “MATCH (n:Node) WHERE"),
        ("MATCH (f:Fact) RETURN f.valid_till", "There is no property “valid_till”"),
        ("RETURN $n", "which is not in the parameters"),
    ):
        run(page, query)
        expect(page.get_by_role("alert")).to_contain_text(told)
        expect(page.get_by_role("alert")).not_to_contain_text("`")


def test_messages_are_worded_for_people(shared_service, visit):
    shared_service.client.sync("worded", {"nodes": [node("pay", "pay_now()")], "links": []})
    wordings = {
        "The request: `expires_at` must be after `at`.": "The expiry date must be after the date.",
        "It is after its own `expires_at`. Give it an `at`.": "It is after its own expiry date. Give it a date.",
        "`title`: Field required. `source`: String should match pattern '^a$'.": (
            "The title must be given. The project cannot be written like that."
        ),
        "`links[0]`: String should have at least 1 character.": "The links should have at least 1 character.",
        "worded:pay is taken. Pass replace to overwrite it.": "“pay_now()” is taken.",
        "'worded:pay' is gone. Run `synaptide show a:b`.": "“pay_now()” is gone. Run “synaptide show a:b”.",
        "Behind http://proxy, set `require_tokens`.": "Behind http://proxy, set “require_tokens”.",
        "There is no route GET /x; see /docs.": "There is no route GET /x.",
    }
    page = visit(shared_service, "#sources")
    word = "async texts => Promise.all(texts.map((await import('./web/messages.js')).inPlainWords))"
    assert page.evaluate(word, list(wordings)) == list(wordings.values())
