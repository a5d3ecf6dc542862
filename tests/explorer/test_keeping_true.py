"""Reviewing facts, reading code and the journal, in a real browser on a real repository."""

import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from explorer.driving import press, sign_in
from service import Service
from synaptide import Client

CODE = """def retry_limit():
    return 3


def send_invoice(order):
    for _ in range(retry_limit()):
        send_invoice(order)


def old_export():
    return "csv"
"""


class Shop:
    """A repository that a service follows."""

    def __init__(self, service, name, token=None):
        self.service, self.name, self.top = service, name, service.root / name
        self.flags, self.client = ["--token", token] if token else [], Client(service.url, token=token)
        (self.top / "src").mkdir(parents=True)
        (self.top / "src/billing.py").write_text(CODE)
        (self.top / "test_billing.py").write_text(
            "from src.billing import *\n\ndef test_send():\n    send_invoice(1)\n"
        )
        self.git("init", "-qb", "main")
        self.commit("Send invoices")

    def git(self, *arguments):
        subprocess.run(
            ["git", "-c", "user.name=Ada", "-c", "user.email=a@example.com", *arguments], cwd=self.top, check=True
        )

    def edit(self, old, new):
        file = self.top / "src/billing.py"
        file.write_text(file.read_text().replace(old, new))

    def commit(self, message):
        self.git("add", "-A")
        self.git("commit", "-qm", message)
        done = self.service.run("refresh", *self.flags, cwd=self.top)
        assert done.returncode == 0, done.stderr

    def remember(self, text, *links, **more):
        return self.client.remember(text, project=self.name, links=list(links), **more)["id"]

    def texts(self):
        return sorted(fact["text"] for fact in self.client.facts(project=self.name)["facts"])

    def note_a_task(self, text, at):
        steps = [("prompt", text), ("edit", "src/billing.py"), ("reply", "It is done now.")]
        steps = [{"kind": kind, "text": said, "at": at} for kind, said in steps]
        self.client._connection.post("journal/import", source=self.name, session=text, steps=steps)


def review_by_keys(shop, page):
    cards = page.locator("article")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    shop.remember("Exports are CSV.", "old_export")
    shop.remember("We retry 3 times.", "retry_limit")
    shop.edit("return 3", "return 5")
    shop.edit('def old_export():\n    return "csv"\n', "")
    shop.commit("Retry more, since the gateway is flaky")
    expect(cards).to_have_count(2)  # Without a reload.
    expect(cards.first.locator("del")).to_contain_text("return 3")
    expect(cards.first.locator("ins")).to_contain_text("return 5")
    expect(cards.first.locator(".commit")).to_contain_text("the gateway is flaky")
    expect(cards.last).to_contain_text("old_export in src/billing.py has gone")
    expect(cards.last.locator("s")).to_have_text("old_export")
    page.keyboard.press("j")
    page.keyboard.press("s")
    page.get_by_label("What holds").fill("We retry 5 times.")
    page.keyboard.press("Control+Enter")
    expect(cards).to_have_count(1)
    expect(cards).to_be_focused()
    page.keyboard.press("r")
    expect(page.locator("#toasts")).to_contain_text("Retired “Exports are CSV”")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    assert shop.texts() == ["We retry 5 times."]


def test_changed_and_stale_facts_are_settled_by_keys(shared_service, visit):
    shop = Shop(shared_service, "keys")
    review_by_keys(shop, page := visit(shared_service, "?source=keys#review"))
    shop.edit("return 5", "return 2 + 3")
    expect(page.locator("article")).to_contain_text("It may not be committed yet")
    page.keyboard.press("j")
    page.keyboard.press("l")
    page.get_by_label("Unlink retry_limit()").click()
    page.keyboard.type("billing.py")
    press(page, "Save links")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    assert shop.client.facts(project="keys")["facts"][0]["links"] == ["keys:src_billing"]


def test_a_conflict_is_settled_either_way_and_agents_are_no_longer_warned(shared_service, visit):
    shop = Shop(shared_service, "rivals")
    for text in ("The cache timeout is 30 seconds.", "The cache timeout is 60 seconds."):
        shop.remember(text)
    for text in ("Deploys of the shop happen on Monday.", "Deploys of the shop happen on Friday."):
        shop.remember(text)
    page = visit(shared_service, "?source=rivals#review")
    expect(page.locator("article").first).to_be_focused()
    expect(page.locator(".rival").first).to_contain_text("Monday")
    page.keyboard.press("c")
    expect(page.locator("article")).to_have_count(1)
    expect(page.locator("article")).to_be_focused()
    page.keyboard.press("o")
    expect(page.get_by_text("Nothing needs review")).to_be_visible()
    assert [text[-8:] for text in shop.texts()] == [" Friday.", " Monday.", "seconds."] and "60" in shop.texts()[2]
    hits = shop.client.context("when do deploys of the shop happen?", sources=["rivals"])["hits"]
    assert len(hits) == 2 and not any("conflicts" in hit for hit in hits)


def read_the_code(shop, page):
    shop.remember("An invoice is sent at least once.", "send_invoice")
    page.get_by_role("navigation").get_by_role("link", name="Explore").click()
    page.locator(".result.symbol", has_text="send_invoice").press("Enter")
    details = page.locator(".details")
    expect(details.locator(".line").first).to_have_attribute("data-number", "5")
    for heading, text in {
        "What is known": "at least once",
        "Calls": "src/billing.py:1",
        "Tests that reach it": "test_billing.py",
        "Why it is so": "Send invoices",
    }.items():
        expect(details.locator("section", has=page.get_by_role("heading", name=heading, exact=True))).to_contain_text(
            text
        )
    details.get_by_role("button", name="retry_limit").press("Enter")
    expect(details.locator("section", has_text="Called by")).to_contain_text("send_invoice")
    shop.edit("def retry_limit():\n", "def retry_limit():\n    # As the gateway asks.\n")
    expect(details.locator(".source")).to_contain_text("As the gateway asks")
    page.locator(".result.path", has_text="test_billing.py").click()
    expect(details.locator(".source")).to_contain_text("def test_send")


def test_a_node_shows_its_code_as_it_is_now_with_all_that_is_known(shared_service, visit):
    read_the_code(Shop(shared_service, "reading"), visit(shared_service, "?source=reading#sources"))


def erase_a_task(shop, page):
    now = datetime.now(UTC)
    shop.note_a_task("Mend the rounding of invoices", (now - timedelta(days=3)).isoformat())
    shop.note_a_task("Speed up the export of ledgers", now.isoformat())
    page.get_by_role("link", name="Journal").click()
    expect(page.locator("main h2")).to_have_count(2)
    expect(page.locator("article h3")).to_have_text(["Speed up the export of ledgers", "Mend the rounding of invoices"])
    page.locator("article").last.get_by_role("button", name="Erase").press("Enter")
    page.get_by_role("button", name="Erase for good").press("Enter")
    expect(page.locator("article h3")).to_have_text(["Speed up the export of ledgers"])
    assert shop.client._connection.get("journal", source=shop.name)["total"] == 1


def test_the_journal_is_shown_by_day_and_erased(shared_service, visit):
    erase_a_task(Shop(shared_service, "diary"), visit(shared_service, "?source=diary#sources"))


@pytest.mark.parametrize("store", ["embedded", "falkordb"])
def test_behind_tokens(tmp_path, visit, request, store):
    flags = ["--store", request.getfixturevalue("falkor").fresh_url()] if store == "falkordb" else []
    service = Service(tmp_path, *flags, require_tokens="true")
    rights = {"admin": ["--role", "admin"], "ada": ["--role", "write", "--source", "shop"], "guest": ["--role", "read"]}
    tokens = {name: service.run("token", "create", name, *own).stdout.strip() for name, own in rights.items()}
    service.start()
    try:
        shop = Shop(service, "shop", tokens["admin"])
        shop.client.remember("Salaries are secret.", project="payroll")
        shop.client = Client(service.url, token=tokens["ada"])
        page = visit(service, "#review")
        sign_in(page, "syn_wrong")
        expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
        page.get_by_label("Your token").fill(tokens["ada"])
        page.keyboard.press("Enter")
        expect(page.locator("#who")).to_have_text("ada may change the memory, in shop")
        for job in (review_by_keys, read_the_code, erase_a_task):
            job(shop, page)
        expect(page.locator("#project option")).to_have_text(["All projects", "shop"])
        page.get_by_role("link", name="Cypher").click()
        expect(page.get_by_text("Your token cannot use Cypher")).to_be_visible()

        shop.edit("return 5", "return 7")
        page = sign_in(visit(service, "?source=shop#review"), tokens["guest"])
        expect(page.locator("#who")).to_have_text("guest may only read")
        expect(page.locator("article ins").last).to_contain_text("return 7")
        expect(page.locator("article button:enabled")).to_have_count(0)
        page.get_by_role("link", name="Journal").click()
        expect(page.get_by_text("No tasks here yet")).to_be_visible()
        page.get_by_role("link", name="Learning").click()
        expect(page.get_by_role("slider").first).to_be_disabled()
        page.get_by_role("link", name="Cypher").click()
        page.get_by_label("Query").fill("MATCH (n:Function) RETURN n.name")
        press(page, "Run")
        expect(page.get_by_role("alert")).to_contain_text("There is no label")
        page.close()
    finally:
        service.kill()
