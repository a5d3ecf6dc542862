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


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails if a script fails, the policy is broken, or another host is asked."""
    faults, contexts = [], []

    def open_page(service, place="", **options):
        contexts.append(context := browser.new_context(**{"viewport": {"width": 1400, "height": 900}} | options))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on(
            "request", lambda request: service.url.removeprefix("http://") in request.url or faults.append(request.url)
        )
        page.goto(f"{service.url}/{place}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
