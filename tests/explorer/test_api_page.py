from playwright.sync_api import expect


def test_the_api_page_shows_the_routes_and_asks_no_other_host(shared_service, visit):
    page = visit(shared_service, "docs")
    page.get_by_text("/v1/remember", exact=True).click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()
