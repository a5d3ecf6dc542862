"""Signing in and out of a team's service, in a real browser."""

import pytest
from playwright.sync_api import expect

from explorer.driving import PHONE, press, scrolls_sideways, sign_in
from service import Service, chain
from synaptide import Client
from synaptide.service.settings import Settings
from synaptide_adapters.data_folder.tokens import Tokens


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("team"), require_tokens="true")
    service.admin = service.run("token", "create", "admin", "--role", "admin").stdout.strip()
    service.tokens = Tokens(Settings(data=service.data).tokens_path)
    service.start()
    for source in ("shop", "payroll"):
        Client(service.url, token=service.admin).sync(source, chain("first", "second"))
    yield service
    service.kill()


def test_a_revoked_token_leads_once_to_the_sign_in_page_which_says_why(team, visit):
    page = sign_in(visit(team, "?source=shop#facts"), team.tokens.create("ada", "write"))
    expect(page.get_by_text("No fact holds here")).to_be_visible()
    replies = []
    page.on("response", lambda reply: replies.append(reply))
    team.tokens.revoke("ada")
    expect(page.get_by_role("alert")).to_contain_text("signed out, because your token has been revoked")
    # Any other challenge would bring up the browser's own password box.
    assert {reply.headers["www-authenticate"] for reply in replies if reply.status == 401} == {"Bearer"}
    assert len([reply for reply in replies if reply.request.is_navigation_request()]) == 1
    assert page.context.cookies() == []
    sign_in(page, team.tokens.create("ada", "read"))
    expect(page.locator("#who")).to_have_text("ada may only read")
    assert page.url == f"{team.url}/?source=shop#facts"


def test_signing_out_by_keyboard_on_a_phone_leaves_nothing_to_go_back_to(team, visit):
    page = sign_in(visit(team, "#facts", viewport=PHONE), team.admin)
    page.get_by_role("link", name="Sources").click()
    expect(page.locator("article")).to_have_count(2)
    for control in page.locator(".top nav a, #sign-out").all():
        expect(control).to_be_in_viewport(ratio=1)
    assert not scrolls_sideways(page)
    assert page.evaluate("document.cookie") == ""
    page.get_by_role("button", name="Sign out").press("Enter")
    expect(page.get_by_label("Your token")).to_be_visible()
    expect(page.locator(".fault")).to_be_empty()
    assert page.context.cookies() == [] and not scrolls_sideways(page)
    page.go_back(wait_until="commit")
    expect(page.get_by_label("Your token")).to_be_visible()


def test_signing_out_says_so_when_it_fails(team, visit):
    page = sign_in(visit(team, "#sources"), team.admin)
    page.route("**/sign-out", lambda route: route.abort())
    press(page, "Sign out")
    expect(page.locator("#toasts")).to_contain_text("does not answer")


def test_a_token_for_one_project_lands_on_it_and_others_land_on_all(team, visit):
    page = sign_in(visit(team, "#explore?node=shop:first"), team.tokens.create("bob", "read", ["shop"]))
    expect(page.locator(".details h2")).to_have_text("first()")
    expect(page.get_by_label("Project")).to_have_value("shop")
    press(page, "Sign out")
    sign_in(page, team.tokens.create("cat", "read", ["shop", "payroll"]))
    expect(page.locator("#who")).to_contain_text("cat")
    expect(page.get_by_label("Project")).to_have_value("")


def test_the_api_page_asks_for_the_token_too(team, visit):
    page = sign_in(visit(team, "docs"), team.admin)
    expect(page.get_by_text("/v1/remember", exact=True)).to_be_visible()


def test_without_tokens_there_is_no_signing_out(shared_service, visit):
    page = visit(shared_service, "#sources")
    expect(page.get_by_role("heading", name="Sources")).to_be_visible()
    expect(page.get_by_role("button", name="Sign out")).to_be_hidden()
