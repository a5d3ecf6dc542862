"""The jobs that a person must be able to finish, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from explorer.driving import CY, drawn, press
from service import chain, edge, node

SLOW = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b % 7)"


@pytest.fixture(scope="module")
def brain(shared_service):
    graph = chain("checkout", "add_vat", "round_price", "to_cents")
    graph["nodes"] += [node("payments", "payments.py", "src/payments.py"), *(node(f"caller{n}") for n in range(30))]
    graph["links"] += [edge("add_vat", "add_vat"), *(edge(f"caller{n}", "checkout") for n in range(30))]
    shared_service.client.sync("shop", graph)
    shared_service.client.sync("other", chain("round_price", "archive"))
    return shared_service


def test_an_old_fact_among_thousands_is_found_and_superseded(brain, visit):
    facts = [{"text": f"Note {n}", "project": "many", "kind": "session"} for n in range(2000)]
    brain.post("remember/batch", facts=[{"text": "The zebra port is 80.", "project": "many"}, *facts])
    page = visit(brain, "?source=many#facts")
    expect(page.locator("article")).to_have_count(50)
    press(page, "Show more (1,951 left)")
    expect(page.locator("article")).to_have_count(100)
    page.keyboard.press("/")
    page.keyboard.type("unicorn")
    expect(page.get_by_text("No fact matches")).to_be_visible()
    page.get_by_role("searchbox").fill("ZEBRA")
    expect(page.locator("article")).to_have_count(1)
    page.goto(f"{brain.url}/?source=many#explore?q=zebra")
    expect(page.locator(".details").get_by_role("button", name="Re-link")).to_be_visible()
    press(page.locator(".details"), "Supersede")
    page.get_by_label("What holds").fill("The zebra port is 81.")
    press(page, "Remember")
    expect(page.locator(".details")).to_contain_text("Superseded by")


def test_what_is_typed_as_a_link_is_linked_or_asked_about_and_escape_keeps_the_draft(brain, visit):
    page = visit(brain, "?source=shop#facts")
    press(page, "Add a fact")
    page.keyboard.type("Cards are charged once.")
    page.get_by_label("It is about").fill("nothing like it")
    press(page, "Remember")
    expect(page.get_by_role("alert")).to_contain_text("What do you mean by “nothing like it”?")
    for _ in range(2):
        page.keyboard.press("Escape")
    expect(page.get_by_label("What holds")).to_have_value("Cards are charged once.")
    page.get_by_label("It is about").fill("payments.py")
    page.keyboard.press("Enter")
    expect(page.locator(".suggestions button").first).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.type("to_cents")
    press(page, "Remember")
    expect(page.locator("article .chips a")).to_have_text(["payments.py", "to_cents()"])


def test_a_double_click_forgets_one_fact_and_other_projects_do_not_list_it(brain, visit):
    for text in ("The first of two.", "The second of two."):
        brain.client.remember(text, project="twice")
    page = visit(brain, "?source=twice#facts")
    box = page.get_by_role("button", name="Forget", exact=True).first.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    for clicks in (1, 2):
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(page.locator("article")).to_have_count(1)
    press(page, "Forgotten")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("#toasts")).to_contain_text("Forgot “The second of two”")
    page.get_by_label("Project").select_option("other")
    expect(page.get_by_text("Nothing is forgotten here")).to_be_visible()


def test_long_texts_unfold_and_dates_titles_and_expiries_are_as_given(brain, visit):
    brain.client.remember(
        "Before.", title="First try", project="long", topic="t", at="2026-03-01", expires_at="2026-04-01"
    )
    brain.client.remember("word " * 600 + "THE END", project="long", topic="t", at="2026-05-01")
    page = visit(brain, "?source=long#facts", timezone_id="America/Los_Angeles", locale="en-US")
    expect(page.locator("article")).to_contain_text("May 1, 2026")
    assert page.evaluate("parseFloat(getComputedStyle(document.querySelector('.badge')).fontSize)") >= 11
    press(page, "Show all")
    expect(page.locator("article")).to_contain_text("THE END")
    press(page, "Timeline")
    expect(page.locator(".timeline li").first).to_contain_text(
        re.compile("Mar 1, 2026.*expired Apr 1, 2026.*First try")
    )
    page.goto(f"{brain.url}/#cypher")
    page.get_by_label("Query").fill("MATCH (f:Fact {project: 'long'}) RETURN f.text")
    press(page, "Run")
    press(page, "Show all")
    expect(page.locator("table")).to_contain_text("THE END")


def test_a_walk_is_drawn_and_kept_in_the_address(brain, visit):
    page = visit(brain, "?source=shop#explore?q=round_price")
    for name, heading in (("add_vat", "add_vat()"), ("checkout", "checkout()")):
        page.locator(".details section", has_text="Called by").get_by_role("button", name=name).press("Enter")
        expect(page.locator(".details h2")).to_have_text(heading)
    copy = visit(brain, page.url.removeprefix(f"{brain.url}/"))
    expect(copy.locator(".details h2")).to_have_text("checkout()")
    assert drawn(copy, "*") == drawn(page, "*") and len([id for id in drawn(page) if "caller" in id]) >= 10
    assert drawn(page, "node.walked") == {"shop:round_price", "shop:add_vat", "shop:checkout"}
    in_view = "(({x1, x2, y1, y2}, all) => all.x1 >= x1 && all.x2 <= x2 && all.y1 >= y1 && all.y2 <= y2)"
    assert page.evaluate(f"{in_view}({CY}.extent(), {CY}.nodes().boundingBox())")
    assert set(page.evaluate(f"{CY}.edges('.walked').map(edge => edge.style('label'))")) == {"calls"}
    page.go_back()
    expect(page.locator(".details h2")).to_have_text("add_vat()")
    assert drawn(page, "edge:loop") == {'["shop:add_vat","shop:add_vat"]'}
    page.go_back()
    expect(page.locator(".details h2")).to_have_text("round_price()")


def test_only_the_chosen_project_is_shown_and_among_all_each_hit_names_its_own(brain, visit):
    page = visit(brain, "?source=shop#explore?node=shop:to_cents")
    expect(page.locator(".details h2")).to_have_text("to_cents()")
    page.get_by_label("Project").select_option("other")
    expect(page.locator(".result", has_text="archive")).to_be_visible()
    assert {id.partition(":")[0] for id in drawn(page)} == {"other"}
    page = visit(brain, "#explore?q=round_price")
    for project in ("shop", "other"):
        expect(page.locator(f".result[data-id='{project}:round_price'] .badge")).to_have_text(project)
    page.route("**/v1/search", lambda route: route.abort())
    page.get_by_role("searchbox").fill("archive")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    assert drawn(page) == set()
    expect(visit(brain, "?source=shpo#facts").get_by_text("You have no project named “shpo”")).to_be_visible()


def test_a_tap_on_a_phone_brings_the_details_into_view(brain, visit):
    page = visit(brain, "?source=shop#explore?q=price cents", viewport={"width": 390, "height": 700}, has_touch=True)
    page.locator(".result[data-id='shop:to_cents']").tap()
    expect(page.locator(".details h2")).to_have_text("to_cents()")
    expect(page.locator(".details h2")).to_be_in_viewport()
    assert not page.evaluate(f"{CY}.userPanningEnabled()")


def test_the_examples_give_rows_and_a_query_is_stopped_and_kept(brain, visit):
    page = visit(brain, "#cypher")
    for number, column in enumerate(("caller.label", "user.file", "callers")):
        page.locator("aside li button").nth(number).press("Enter")
        expect(page.get_by_role("columnheader", name=column)).to_be_visible()
    page.get_by_label("Query").fill(SLOW)
    for _ in range(3):
        press(page, "Run")
    press(page, "Stop")
    expect(page.get_by_text("Stopped", exact=True)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("columnheader", name="callers")).to_be_visible()
    page.get_by_label("Query").fill("MATCH (half")
    page.reload()
    expect(page.get_by_label("Query")).to_have_value("MATCH (half")
    expect(page.get_by_role("columnheader", name="callers")).to_be_visible()


def test_learning_says_why_in_order_and_its_controls_do_what_they_say(brain, visit):
    events = [{"refs": ["shop:checkout", f"shop:caller{n}"]} for n in range(14) for _ in range(1 + n % 3)]
    brain.client.observe([*events, {"refs": ["shop:payments", "shop:to_cents"]}], user="eve")
    brain.http.put("/v1/lighthouse", json={"goal": "Ship it", "user": "eve"}).raise_for_status()
    page = visit(brain, "?source=shop&user=eve#learning")
    expect(page.locator(".strength")).to_have_count(10)
    press(page, "Show more (5 left)")
    expect(page.locator(".strength")).to_have_count(15)
    strengths = list(map(float, page.locator(".strength").all_inner_texts()))
    assert strengths == sorted(strengths, reverse=True) and strengths[0] > strengths[-1]
    page.get_by_role("searchbox").fill("payments.py")
    expect(page.locator("tr:has(.strength)")).to_have_text(
        [re.compile("payments.py with to_cents.*Used together once")]
    )
    press(page, "Unpin")
    press(page, "Unpin for all projects")
    expect(page.get_by_label("Goal")).to_be_visible()
    for name in ("money", "Money"):
        page.get_by_label("Region's name").fill(name)
        page.get_by_label("Region's words").fill(f"{name} words")
        press(page, "Add region")
        expect(page.get_by_label("Remove money")).to_be_visible()
    expect(page.locator("#toasts")).to_contain_text("already")
    press(page, "Draw a prefix")
    press(page, "Suits me")
    expect(page.get_by_role("button", name="Suits me")).to_have_count(0)


def test_an_open_page_works_again_after_a_stop_and_a_start(service, visit):
    page, address = visit(service, "#facts"), service.url
    expect(page.get_by_text("No fact holds here")).to_be_visible()
    assert service.restart().url == address
    service.client.remember("Written after the start.")
    expect(page.locator("article")).to_contain_text("Written after the start.")
