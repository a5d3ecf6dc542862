import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright's event loop would be in the way of other modules' own."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not on the PATH: install it, as with `apt-get install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def dismiss_password_questions(browser):
    """As a user who presses Cancel when the browser itself asks."""

    def cancel(event):
        answer = {"requestId": event["requestId"], "authChallengeResponse": {"response": "CancelAuth"}}
        browser.send("Fetch.continueWithAuth", answer)

    browser.on("Fetch.authRequired", cancel)
    browser.on(
        "Fetch.requestPaused", lambda event: browser.send("Fetch.continueRequest", {"requestId": event["requestId"]})
    )
    browser.send("Fetch.enable", {"handleAuthRequests": True, "patterns": [{"urlPattern": "http://*/"}]})


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails if a script fails, the policy is broken, or another host is asked."""
    faults, contexts = [], []

    def open_page(service, place="", dismisses=False, **options):
        contexts.append(context := browser.new_context(**{"viewport": {"width": 1400, "height": 900}} | options))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on(
            "request", lambda request: service.url.removeprefix("http://") in request.url or faults.append(request.url)
        )
        if dismisses:
            dismiss_password_questions(context.new_cdp_session(page))
        page.goto(f"{service.url}/{place}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
