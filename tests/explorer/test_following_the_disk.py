"""Explore and Sources stay true while the files change, and say what they leave out."""

import re

import pytest
from playwright.sync_api import expect

from explorer.driving import CY, press
from explorer.test_keeping_true import Shop

LABELS = f"""() => {CY}.nodes().not('.unnamed').map(node => {{
    const box = node.renderedBoundingBox({{includeNodes: false}});
    const isInside = box.x1 >= -4 && box.x2 <= {CY}.width() + 4;
    return [node.data('caption').replaceAll('\\n', ''), node.numericStyle('font-size') * {CY}.zoom(), isInside];
}})"""


def test_the_counts_of_a_source_follow_an_edit(shared_service, visit):
    shop = Shop(shared_service, "counted")
    card = visit(shared_service, "#sources").locator("article[data-id=counted]")
    expect(card).to_contain_text("6 nodes")
    shop.edit("def old_export", "def new_export():\n    pass\n\n\ndef old_export")
    expect(card).to_contain_text("7 nodes")
    expect(card).to_contain_text("Nodes: 1 created")


def test_hits_and_the_open_symbol_follow_an_edit_and_the_reader_keeps_their_place(shared_service, visit):
    shop = Shop(shared_service, "reading")
    steps = "".join(f"    step_{n} = {n}\n" for n in range(80))
    callers = "".join(f"def use_{n}():\n    long_export()\n\n\n" for n in range(8))
    shop.edit("def old_export", f"def long_export():\n{steps}\n\n{callers}def old_export")
    page = visit(shared_service, "?source=reading#explore?q=long_export")
    code, details = page.locator(".details pre.source"), page.locator(".details")
    expect(code).to_contain_text("step_79")
    details.locator("details[data-key='Called by'] summary").click()
    code.focus()
    code.evaluate("code => code.scrollTop = 500")
    shop.edit("step_40 = 40", "step_40 = 4000")
    shop.edit("def old_export", "def long_export_too():\n    pass\n\n\ndef old_export")
    expect(code).to_contain_text("step_40 = 4000")
    expect(page.locator(".results")).to_contain_text("long_export_too()")
    expect(details.get_by_text("use_7")).to_have_count(1)
    expect(details.locator("details[data-key='Called by']")).to_have_attribute("open", "")
    expect(code).to_be_focused()
    assert code.evaluate("code => code.scrollTop") == 500


def test_the_open_function_follows_a_rename_and_says_when_it_has_gone(shared_service, visit):
    shop = Shop(shared_service, "renamed")
    page = visit(shared_service, "?source=renamed#explore?node=renamed:src_billing_old_export")
    details = page.locator(".details")
    expect(details.locator("h2")).to_have_text("old_export()")
    shop.edit("old_export", "csv_export")
    expect(details.locator("h2")).to_have_text("csv_export()")
    assert "csv_export" in page.url
    shop.edit('def csv_export():\n    return "csv"\n', "def another():\n    return 1\n")
    expect(details).to_contain_text("csv_export() has gone")
    expect(details.locator("pre")).to_have_count(0)
    shop.edit("def another():", 'def csv_export():\n    return "csv"\n\n\ndef another():')
    expect(details.locator("pre")).to_contain_text('return "csv"')


def test_the_drawing_of_a_search_follows_a_rename_and_a_deletion(shared_service, visit):
    shop = Shop(shared_service, "redrawn")
    page = visit(shared_service, "?source=redrawn#explore?q=old_export")
    expect(page.locator(".details h2")).to_have_text("old_export()")

    def shows(name):
        return f"{CY}.getElementById('redrawn:src_billing_{name}').nonempty()"

    page.wait_for_function(f"() => {shows('old_export')}")
    shop.edit("old_export", "csv_export")
    page.wait_for_function(f"() => {shows('csv_export')} && !{shows('old_export')}")
    shop.edit('def csv_export():\n    return "csv"\n', "def another():\n    return 1\n")
    page.wait_for_function(f"() => !{shows('csv_export')}")


def test_a_cut_list_says_so_and_every_commit_can_be_reached(shared_service, visit):
    shop = Shop(shared_service, "cut")
    for number in range(6):
        shop.edit("def retry_limit():\n", f"def retry_limit():\n    check_the_setting_numbered({number})\n")
        shop.git("commit", "-qam", f"Check setting {number}")
    shop.edit("def old_export", "".join(f"def use_{n}():\n    retry_limit()\n" for n in range(120)) + "def old_export")
    shop.commit("Use it")
    details = visit(shared_service, "?source=cut#explore?node=cut:src_billing_retry_limit").locator(".details")
    expect(details).to_contain_text("These are the first 100 of 121.")
    expect(details.locator(".commit")).to_have_count(7)
    expect(details).not_to_contain_text("limit gives more")


@pytest.mark.parametrize(("name", "width"), [("wide", 1400), ("narrow", 390)])
def test_a_walk_is_drawn_readably_and_a_guess_is_told_from_a_certain_edge(shared_service, visit, name, width):
    shop = Shop(shared_service, name)
    methods = "".join(f"    def reconcile_open_items_{n}(self):\n        send_invoice(self)\n" for n in range(14))
    guess = "def audit(books):\n    books.reconcile_open_items_3()\n"
    shop.edit("def old_export", f"class QuarterlyLedgerReconciler:\n{methods}\n\n{guess}\n\ndef old_export")
    place = f"?source={name}#explore?node={name}:src_billing_retry_limit"
    page = visit(shared_service, place, viewport={"width": width, "height": 900})
    details = page.locator(".details")
    details.get_by_role("button", name=re.compile("^send_invoice")).first.click()
    expect(details.locator("h2")).to_have_text("send_invoice()")
    labels = page.evaluate(LABELS)
    assert all(11.5 < pixels < 12.5 and is_inside for _, pixels, is_inside in labels)
    assert (
        sum(bool(re.fullmatch(r"QuarterlyLedgerReconciler\.reconcile_open_items_\d+\(\)", each[0])) for each in labels)
        >= 7
    )
    # The step before has its label beside it, so the arrowhead that points at it is free.
    walked = page.evaluate(
        f"{CY}.$('edge.walked').map(e => [e.style('target-arrow-shape'), e.target().style('text-valign')])"
    )
    assert walked == [["triangle", "center"]]

    page.goto(f"{shared_service.url}/?source={name}#explore?node={name}:src_billing_audit")
    expect(details).to_contain_text("by name only")
    styles = page.evaluate(f"Object.fromEntries({CY}.edges().map(e => [e.data('relation'), e.style('line-style')]))")
    assert styles == {"calls (by name)": "dashed", "contains": "solid"}
    expect(page.locator(".legend")).to_contain_text("Guessed by name")


def test_the_details_are_a_few_presses_of_tab_away_and_points_are_put_in_words(shared_service, visit):
    shop = Shop(shared_service, "tabbed")
    shop.edit("def old_export", "".join(f"def export_{n}():\n    pass\n" for n in range(60)) + "def old_export")
    page = visit(shared_service, "?source=tabbed#explore")
    expect(page.locator(".result").nth(20)).to_be_attached()
    page.keyboard.press("/")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".details pre")).to_be_visible()
    for _ in range(4):
        page.keyboard.press("Tab")
    assert page.evaluate("Boolean(document.activeElement.closest('.details'))")

    page.get_by_label("Search", exact=True).fill("export invoice")
    page.keyboard.press("Enter")
    expect(page.locator(".result")).to_have_count(10)
    page.locator(".result").nth(5).click()
    expect(page.locator(".points .against", has_text="Its file has better hits")).to_be_visible()
    press(page, "Draw its neighbours")
    expect(page.locator(".points")).to_have_count(0)
