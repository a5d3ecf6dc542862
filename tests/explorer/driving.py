"""What the browser tests do to a page."""

from playwright.sync_api import expect

CY = "document.querySelector('.canvas')._cyreg.cy"
PHONE = {"width": 390, "height": 700}


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def drawn(page, selector="node"):
    return set(page.evaluate(f"selector => {CY}.$(selector).map(element => element.id())", selector))


def sign_in(page, token):
    expect(page.get_by_role("button", name="Sign in")).to_be_enabled()
    page.get_by_label("Your token").fill(token)
    page.keyboard.press("Enter")
    return page


def scrolls_sideways(page):
    return page.evaluate("[...document.querySelectorAll('html, main')].some(box => box.scrollWidth > box.clientWidth)")
