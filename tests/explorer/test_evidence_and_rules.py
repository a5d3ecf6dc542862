"""What a fact rests on, rules, and the check of a change, in a real browser on a real repository."""

import pytest
from playwright.sync_api import expect

from explorer.driving import PHONE, press, scrolls_sideways
from explorer.test_keeping_true import Shop


def test_a_fact_shows_its_watched_lines_and_tells_nearby_from_changed(shared_service, visit):
    shop = Shop(shared_service, "resting")
    shop.edit("    for _ in", "    note_attempt(order)\n    for _ in")
    shop.edit("def old_export", "def note_attempt(order):\n    order.seen = True\n\n\ndef old_export")
    shop.remember("An invoice is sent up to 3 times, as retry_limit says.", "send_invoice")
    page = visit(shared_service, "?source=resting#facts")
    card = page.locator("article")
    card.get_by_text("What it rests on").focus()
    page.keyboard.press("Enter")
    expect(card.locator("mark", has_text="return 3")).to_have_attribute("data-number", "2")
    expect(card.locator("mark", has_text="range(retry_limit())")).to_be_visible()

    shop.edit("order.seen = True", "order.noted = False")
    expect(card.locator(".badge", has_text="change nearby")).to_be_visible()
    expect(card).to_contain_text("Code nearby has changed, and it may rest on that too: note_attempt")
    expect(card.locator(".badge", has_text="code changed")).to_have_count(0)
    expect(card.get_by_text("What it rests on")).to_be_focused()

    shop.edit("return 3", "return 5")
    expect(card.locator(".badge", has_text="code changed")).to_be_visible()
    expect(card.locator("del")).to_contain_text("return 3")
    expect(card.locator("ins")).to_contain_text("return 5")


def test_a_rule_is_tried_saved_shows_what_it_caught_and_is_retired(shared_service, visit):
    shop = Shop(shared_service, "ruled")
    page = visit(shared_service, "?source=ruled#rules", viewport=PHONE)
    press(page, "Add a rule")
    page.keyboard.type("Retries go through the queue.")
    page.get_by_label("Never write").fill("range(")
    press(page, "Try it on today's code")
    expect(page.locator("dialog").get_by_role("alert").first).to_contain_text("range(")
    expect(page.locator("dialog")).not_to_contain_text("(?m)")
    page.get_by_label("Never write").fill(r"range\(")
    page.get_by_label("Never run").fill("pip install")
    press(page, "Try it on today's code")
    expect(page.locator("dialog")).to_contain_text("It covers 2 files. It matches 1 line there.")
    expect(page.locator("dialog")).to_contain_text("src/billing.py:6")
    assert shop.texts() == []
    page.keyboard.press("Control+Enter")
    card = page.locator("article")
    expect(card).to_contain_text("No agent has broken it yet")
    expect(card).to_contain_text("Never run pip install")

    def agent(route, **fields):
        return shared_service.post(f"agent/{route}", source="ruled", session="one", **fields)

    for _ in range(2):
        assert "refused" in agent("before_tool", command={"line": "pip install rich"})["text"]
    agent("prompt", text="Export more")
    shop.edit('return "csv"', "return list(range(9))")
    assert "break these rules" in agent("tool", written=["src/billing.py"], edited=True)["text"]
    agent("stop")
    expect(card.locator("li", has_text="Refused a command")).to_contain_text("2 times")
    expect(card.locator("li", has_text="Told of a breach in src/billing.py")).not_to_contain_text("times")
    assert not scrolls_sideways(page)

    press(card, "Reword")
    page.get_by_label("What holds").fill("Retry through the queue, or invoices go out twice.")
    page.keyboard.press("Control+Enter")
    expect(card).to_contain_text("go out twice")
    expect(card).to_contain_text("Never run pip install")
    agent("before_tool", command={"line": "pip install rich"})
    expect(card.locator("li", has_text="Refused a command")).to_contain_text("3 times")
    press(card, "Retire")
    expect(page.get_by_text("No rules yet")).to_be_visible()
    assert agent("before_tool", command={"line": "pip install rich"})["text"] == ""
    press(page, "Undo")
    expect(card).to_have_count(1)


@pytest.mark.parametrize(("name", "screen"), [("desk", {}), ("phone", {"viewport": PHONE})])
def test_the_check_of_a_change_follows_the_disk_and_is_settled_on_its_page(shared_service, visit, name, screen):
    shop = Shop(shared_service, name)
    shop.edit("    for _ in", "    order.total = round(order.net * order.rate, 2)\n    for _ in")
    shop.commit("Round the total early")
    shop.edit("    order.total = round(order.net * order.rate, 2)\n", "")
    shop.commit('Revert "Round the total early"\n\nThe tax office rounds each line.')
    shop.remember("We retry 3 times.", "retry_limit")
    shop.remember("Log, do not print.", rule={"never_write": [r"print\("]})
    page = visit(shared_service, f"?source={name}#change", **screen)
    expect(page.get_by_text("Nothing has changed")).to_be_visible()

    shop.git("checkout", "-qb", "work")
    shop.edit("return 3", "return 5")
    shop.edit("    for _ in", "    order.total = round(order.net * order.rate, 2)\n    print(order)\n    for _ in")
    summary = page.locator("main h2[role=status]")
    expect(summary).to_have_text("1 broken rule, 1 undone commit, 1 marked fact")
    expect(page.get_by_label("Rules that it breaks")).to_contain_text("src/billing.py:7")
    expect(page.get_by_label("Commits that it undoes")).to_contain_text("The tax office rounds each line.")
    expect(page.get_by_label("Facts", exact=True).locator("ins")).to_contain_text("return 5")
    expect(page.get_by_label("Tests that reach it")).to_contain_text("test_send")
    assert not scrolls_sideways(page)

    page.get_by_role("button", name="Still holds").focus()
    page.keyboard.press("Enter")
    expect(summary).to_have_text("1 broken rule, 1 undone commit")
    shop.commit("Work")
    page.get_by_label("Compare with").fill("main")
    page.keyboard.press("Enter")
    press(page, "Retire the rule")
    expect(summary).to_have_text("1 undone commit")
    assert page.url.endswith("#change?base=main")


def test_a_base_that_does_not_exist_is_named_as_the_cause(shared_service, visit):
    Shop(shared_service, "baseless")
    page = visit(shared_service, "?source=baseless#change?base=trunk")
    expect(page.get_by_role("alert").first).to_contain_text("has no branch or commit")
