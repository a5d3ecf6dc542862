"""The explorer in a real browser, against a real service."""

import re

import pytest
from playwright.sync_api import expect

from explorer.driving import CY, drawn, press, sign_in
from service import Service, chain, edge, node

MARKUP = '<img src="x" onerror="document.title=1"><b>bold</b>'


@pytest.fixture(scope="module")
def shop(shared_service):
    graph = chain("checkout", "add_vat", "round_price", "to_cents", "ledger", "archive")
    shared_service.client.sync("shop", graph)
    return shared_service


def click_node(page, id):
    page.locator(".canvas").click(position=page.evaluate(f"id => {CY}.getElementById(id).renderedPosition()", id))


def test_a_search_by_keyboard_shows_hits_their_reasons_and_the_spread(shop, visit):
    page = visit(shop, "?source=shop#sources")
    expect(page.get_by_role("heading", name="Sources")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("checkout\n")
    [best, *_] = shop.client.search("checkout")["hits"]
    expect(page.locator(".details")).to_contain_text(f"Why it scores {best['score']:.1f}")
    expect(page.locator(".points li")).to_have_count(len(best["why"]["points"]))
    assert "shop:checkout" in drawn(page, ".hit") and '["shop:checkout","shop:add_vat"]' in drawn(page, ".lit")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".result").first).to_be_focused()
    page.go_back()
    expect(page.get_by_role("heading", name="Outline")).to_be_visible()


def test_clicking_a_node_draws_its_neighbours(shop, visit):
    page = visit(shop, "#explore?node=shop:checkout")
    expect(page.locator(".details h2")).to_have_text("checkout()")
    assert drawn(page) == {"shop:checkout", "shop:add_vat"}
    click_node(page, "shop:add_vat")
    expect(page.locator(".details h2")).to_have_text("add_vat()")
    assert drawn(page) == {"shop:checkout", "shop:add_vat", "shop:round_price"}


def test_a_fact_is_added_superseded_forgotten_and_restored(shop, visit):
    shop.client.sync("life", chain("discount"))
    page = visit(shop, "?source=life#facts")
    press(page, "Add a fact")
    page.keyboard.type("Discounts never stack.")
    page.get_by_label("It is about").fill("discount")
    page.locator(".suggestions button").first.click()
    press(page, "Remember")
    expect(page.locator("article").get_by_role("link", name="discount()")).to_be_visible()
    press(page, "Supersede")
    page.get_by_label("What holds").fill("Two discounts may stack.")
    press(page, "Remember")
    press(page, "Timeline")
    expect(page.locator(".timeline .text")).to_have_text(["Discounts never stack.", "Two discounts may stack."])
    page.keyboard.press("Escape")
    [fact] = shop.get("facts", project="life")["facts"]
    assert (fact["text"], fact["links"]) == ("Two discounts may stack.", ["life:discount"])
    press(page, "Forget")
    expect(page.locator("main")).not_to_contain_text("Two discounts")
    press(page, "Forgotten")
    press(page.get_by_role("row").filter(has_text="Two discounts"), "Restore")
    expect(page.locator("#toasts")).to_have_text("Restored.")
    assert shop.get("facts", project="life")["facts"] == [fact]


def test_stale_facts_queue_up_to_be_relinked_or_retired(shop, visit):
    shop.client.sync("moved", {"nodes": [node("kept"), node("gone", file="old.py")], "links": []})
    for key in ("mend", "retire"):
        shop.client.remember(f"One to {key}.", key=key, project="moved", links=["moved:gone"])
    shop.client.sync("moved", chain("kept"))
    page = visit(shop, "?source=moved#review")
    press(page.locator("article", has_text="to retire"), "Retire")
    expect(page.locator("article")).to_have_count(1)
    press(page, "Re-link")
    page.get_by_label("It is about").fill("kept")
    page.locator(".suggestions button").first.click()
    press(page, "Save links")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    assert [fact["links"] for fact in shop.get("facts", project="moved")["facts"]] == [["moved:kept"]]


def test_a_fact_is_linked_to_a_file_outside_the_graph_by_its_path(shop, visit):
    shop.client.sync("paths", chain("kept"))
    shop.client.observe([{"refs": ["ci/tox.ini", "kept"]}], source="paths")
    page = visit(shop, "?source=paths#facts")
    press(page, "Add a fact")
    page.get_by_label("What holds").fill("It builds the docs.")
    page.get_by_label("It is about").fill("./ci/tox.ini")
    press(page, "Remember")
    expect(page.locator("article")).to_contain_text("tox.ini")
    assert shop.get("facts", project="paths")["facts"][0]["links"] == ["file:paths/ci/tox.ini"]


def test_cypher_answers_as_a_table_or_a_graph_and_never_writes(shop, visit):
    page = visit(shop, "#cypher")
    press(page, "The most called code")
    expect(page.get_by_role("cell", name="add_vat()")).to_be_visible()
    page.get_by_label("Query").fill("MATCH (a:Node {id: $id})-[e:CALLS]->(b) RETURN a, e, b")
    page.get_by_label("Parameters").fill('{"id": "shop:ledger"}')
    page.get_by_label("Query").press("Control+Enter")
    press(page, "Graph")
    assert drawn(page, "*") == {"shop:ledger", "shop:archive", '["shop:ledger","shop:archive"]'}
    page.get_by_label("Query").fill("MATCH (a:Node {id: $id}) SET a.label = 'other'")
    press(page, "Run")
    expect(page.get_by_role("alert")).to_contain_text("the console only reads")
    assert shop.node("shop:ledger")["label"] == "ledger()"


def test_learning_is_shown_and_can_be_steered(shop, visit):
    shop.client.sync("habit", chain("invoice", "refund"))
    shop.client.observe([{"refs": ["habit:invoice", "habit:refund"]}], user="ada")
    brief = shop.client.context("invoice", user="ada")
    shop.client.feedback(brief["id"], "habit:invoice", useful=True)
    page = visit(shop, "?source=habit&user=ada#learning")
    expect(page.get_by_role("row").filter(has_text="refund()")).to_contain_text("invoice()")
    expect(page.get_by_role("img", name="67% useful (α 2, β 1)")).to_be_visible()
    page.get_by_label("Goal").fill("Ship refunds")
    press(page, "Pin")
    expect(page.locator(".beacon")).to_contain_text("Ship refunds")
    with page.expect_response("**/v1/preferences"):
        page.get_by_role("slider", name="Concise").press("End")
    assert shop.get("preferences", user="ada")["beliefs"]["tone"][0]["mean"] == pytest.approx(0.99)
    press(page, "Draw a prefix")
    expect(page.locator(".prefix")).to_have_text(re.compile(r"\[\w+\] \[\w+\] \[\w+\]"))
    for name, words in (("money", "tax invoice"), ("bills", "invoice payment")):
        page.get_by_label("Region's name").fill(name)
        page.get_by_label("Region's words").fill(words)
        press(page, "Add region")
        expect(page.get_by_label(f"Remove {name}")).to_be_visible()
    expect(page.locator(".square")).to_have_text(["1.00", "0.50", "0.50", "1.00"])


def test_sources_show_their_changes_and_freshness(shop, visit):
    card = visit(shop, "#sources").locator("article", has_text="shop")
    [study] = shop.get("study_status", source="shop")["sources"]
    expect(card).to_contain_text("Nodes: 6 created. Edges: 5 created.")
    expect(card).to_contain_text(f"{study['state']} {study['reason']}")


def test_stored_markup_stays_text_on_every_page(shop, visit):
    gid = f"odd/#?&%{MARKUP}"
    nodes = [node(gid, MARKUP, MARKUP), node("plain")]
    shop.client.sync("markup", {"nodes": nodes, "links": [edge(gid, "plain", MARKUP)]})
    shop.client.remember(MARKUP, title=MARKUP, author=MARKUP, project="markup", links=[f"markup:{gid}"])
    shop.client.observe([{"refs": [f"markup:{gid}", "markup:plain"]}])
    page = visit(shop, "?source=markup#facts")

    def shows_it_as_text(selector):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("main img, main b").count() == 0

    shows_it_as_text("article")
    page.locator("article a").click()
    shows_it_as_text(".details h2")
    page.get_by_role("searchbox").fill("onerror bold")
    page.keyboard.press("Enter")
    shows_it_as_text(".results:has-text('hits') .result")
    page.get_by_role("link", name="Learning").click()
    shows_it_as_text("td")
    page.get_by_role("link", name="Cypher").click()
    page.get_by_label("Query").fill("MATCH (f:Fact {project: 'markup'}) RETURN f.text, f")
    press(page, "Run")
    shows_it_as_text("td")


def test_the_theme_follows_the_system_until_one_is_chosen(shop, visit):
    page = visit(shop, "#explore?node=shop:checkout", color_scheme="dark")
    expect(page.locator(".details h2")).to_be_visible()

    def is_dark():
        colour = page.evaluate(f"{CY}.nodes()[0].style('text-background-color')")
        expect(page.locator("body")).to_have_css("background-color", colour.replace(",", ", "))
        return int(re.findall(r"\d+", colour)[0]) < 128

    assert is_dark()
    page.get_by_label("Theme").select_option("light")
    assert not is_dark()
    page.reload()
    expect(page.locator(".details h2")).to_be_visible()
    assert not is_dark()


def test_a_reader_signs_in_and_is_told_what_is_missing_refused_or_down(tmp_path, visit):
    service = Service(tmp_path, require_tokens="true")
    token = service.run("token", "create", "guest", "--role", "read").stdout.strip()
    service.start()
    try:
        page = sign_in(visit(service), token)
        expect(page.locator(".results")).to_contain_text("synaptide init")
        page.get_by_role("link", name="Facts").click()
        expect(page.get_by_role("button", name="Add a fact")).to_be_disabled()
    finally:
        service.kill()
    page.get_by_role("link", name="Sources").click()
    expect(page.get_by_role("alert")).to_contain_text("synaptide open")


def test_superseding_keeps_the_expiry_and_says_what_is_left_behind(shop, visit):
    shop.client.sync("frozen", chain("kept", "gone"))
    shop.client.remember("The freeze is on.", project="frozen", links=["kept", "gone"], expires_at="2200-01-01")
    shop.client.sync("frozen", chain("kept"))
    page = visit(shop, "?source=frozen#facts")
    press(page, "Supersede")
    page.get_by_label("What holds, and why").fill("The freeze is partly on.")
    press(page, "Remember")
    expect(page.get_by_text("now gone or forgotten")).to_be_visible()
    [fact] = shop.client.facts(project="frozen")["facts"]
    assert (fact["expires_at"], fact["links"]) == ("2200-01-01T00:00:00Z", ["frozen:kept"])
    expect(page.locator("article")).to_contain_text("partly")
    press(page, "Forget")
    expect(page.get_by_text("This holds again: The freeze is on.")).to_be_visible()
