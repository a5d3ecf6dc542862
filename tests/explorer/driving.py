"""What the browser tests do to a page."""

CY = "document.querySelector('.canvas')._cyreg.cy"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def drawn(page, selector="node"):
    return set(page.evaluate(f"selector => {CY}.$(selector).map(element => element.id())", selector))
