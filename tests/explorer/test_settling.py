"""Settling a fact does just what the page showed, and can be undone."""

import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from explorer.driving import PHONE, press
from explorer.test_keeping_true import Shop


def test_superseding_from_a_conflict_ends_only_the_chosen_rivals_and_can_be_undone(shared_service, visit):
    shop = Shop(shared_service, "chosen")
    texts = [f"The cache timeout is {seconds} seconds." for seconds in (30, 60, 90)]
    for text in texts:
        shop.remember(text)
    page = visit(shared_service, "?source=chosen#review")
    expect(page.locator("article").first).to_be_focused()
    page.keyboard.press("s")
    page.get_by_label("What holds").fill("The cache is kept for two minutes.")
    page.get_by_label("It also ends “The cache timeout is 30 seconds”").press("Space")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toasts")).to_contain_text("Remembered")
    assert shop.texts() == ["The cache is kept for two minutes.", texts[1]]
    press(page, "Undo")
    expect(page.locator("article")).to_have_count(2)
    assert shop.texts() == texts


def test_nothing_is_settled_in_a_state_that_the_page_has_not_shown(shared_service, visit):
    shop = Shop(shared_service, "unseen")
    fact = shop.remember("We retry 3 times.", "retry_limit")
    shop.edit("return 3", "return 5")
    page = visit(shared_service, "?source=unseen#review")
    page.route("**/revision*", lambda route: route.abort())  # The page learns of no change by itself.
    card = page.locator("article")
    expect(card.locator("ins")).to_contain_text("return 5")
    for number, (key, was) in enumerate([("c", 5), ("r", 6)], 6):
        shop.edit(f"return {was}", f"return {number}")
        shop.client.follow("unseen", shop.top)
        card.press(key)
        expect(card.locator("ins")).to_contain_text(f"return {number}")
        expect(page.locator("#toasts")).to_contain_text("Nothing was done")
        assert shop.client.show(fact)["changed"] and shop.client.show(fact)["holds"]

    card.press("s")
    page.get_by_label("What holds").fill("We retry 7 times.")
    shop.edit("return 7", "return 8")
    shop.client.follow("unseen", shop.top)
    page.keyboard.press("Control+Enter")
    expect(page.locator("dialog ins")).to_contain_text("return 8")
    assert shop.texts() == ["We retry 3 times."]
    page.get_by_label("What holds").fill("We retry 8 times.")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    assert shop.texts() == ["We retry 8 times."]


def test_confirming_and_relinking_can_be_undone_and_a_link_that_was_removed_stays_away(shared_service, visit):
    shop = Shop(shared_service, "undone")
    shop.remember("retry_limit is 3, as the gateway asks.", "retry_limit")
    shop.edit("return 3", "return 5")
    page = visit(shared_service, "?source=undone#facts", viewport=PHONE)
    card, dialog = page.locator("article"), page.locator("dialog")
    press(card, "Still holds")
    expect(card).not_to_contain_text("code changed")
    press(page, "Undo")
    expect(card).to_contain_text("code changed")

    press(card, "Re-link")
    page.get_by_label("Unlink retry_limit()").click()
    press(dialog, "Save links")
    expect(dialog.get_by_role("alert")).to_contain_text("Choose what the fact is about")
    page.get_by_label("It is about").fill("old_export")
    press(dialog, "Save links")
    expect(card.locator(".chips")).to_have_text("old_export()")
    press(page, "Undo")
    expect(card.locator(".chips")).to_have_text("retry_limit()")

    press(card, "Supersede")
    page.get_by_label("What holds").fill("retry_limit is set by each shop.")
    page.get_by_label("Unlink retry_limit()").click()
    press(dialog, "Remember")
    expect(card).to_contain_text("set by each shop")
    assert [fact["links"] for fact in shop.client.facts(project="undone")["facts"]] == [[]]


def test_facts_and_tasks_are_found_by_the_name_of_their_file(shared_service, visit):
    shop = Shop(shared_service, "filed")
    shop.remember("We try three times.", "retry_limit")
    shop.remember("Fridays are for cleaning up.")
    shop.note_a_task("Make it try harder", datetime.now(UTC).isoformat())
    page = visit(shared_service, "?source=filed#facts?q=billing.py")
    expect(page.locator("article")).to_have_text([re.compile("We try three times")])
    page.goto(f"{shared_service.url}/?source=filed#journal?q=billing.py")
    expect(page.locator("article")).to_contain_text("Make it try harder")


def test_markdown_is_shown_as_such_while_code_and_markup_stay_text(shared_service, visit):
    shop = Shop(shared_service, "marked")
    plain = "Keep __init__, 2*3*4, src/**/a/** and \\( <img src=x> ![p](http://example.com/p.png) [a](javascript:x)"
    shop.remember(
        f"**Never** call `pay()`:\n\n- see [the memo](https://example.com/m)\n\n{plain}", at="2026-03-04T17:00-07:00"
    )
    page = visit(shared_service, "?source=marked#facts", timezone_id="America/Denver", locale="en-US")
    text = page.locator("article .markdown")
    expect(text.locator("strong, em")).to_have_text(["Never"])
    expect(text.locator("code")).to_have_text("pay()")
    expect(text.locator("a")).to_have_text(["the memo"])
    expect(text.locator("> p").last).to_have_text(plain)
    expect(page.locator("article")).to_contain_text(re.compile(r"Mar 4, 2026, 5:00\sPM here"))
