"""The Learning page, in a real browser."""

from playwright.sync_api import expect

from explorer.driving import PHONE, press, scrolls_sideways
from service import chain


def test_strength_is_the_figure_of_the_command_line_and_is_explained(shared_service, visit):
    shared_service.client.sync("habit", chain("invoice", "refund"))
    shared_service.client.observe([{"refs": ["habit:invoice", "habit:refund"]}] * 4)
    [synapse] = shared_service.client.synapses(source="habit")["synapses"]
    assert synapse["strength"] > synapse["weight"]
    figure = f"{synapse['strength']:.2f}"
    printed = shared_service.run("synapses", "--source", "habit").stdout
    assert "strength" in printed.lower() and figure in printed
    page = visit(shared_service, "?source=habit#learning")
    expect(page.locator(".strength")).to_have_text(figure)
    expect(page.get_by_text("Strength grows each time")).to_be_visible()


def test_a_prefix_is_called_rated_only_once_the_rating_is_saved(shared_service, visit):
    page = visit(shared_service, "?user=ada#learning")
    before = shared_service.get("preferences", user="ada")
    press(page, "Draw a prefix")
    page.route("**/v1/preferences/feedback", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Suits me").press("Enter")
    expect(page.locator("#toasts")).to_contain_text("does not answer")
    expect(page.get_by_text("Rated. Draw another")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Rated. Draw another")).to_be_visible()
    assert shared_service.get("preferences", user="ada") != before


def test_a_long_goal_is_shown_whole_on_a_phone_and_no_drift_is_promised_without_a_model(shared_service, visit):
    goal = "Ship offline mode by March, " * 5 + "and tell everyone"
    page = visit(shared_service, "?user=bob#learning", viewport=PHONE)
    lighthouse = page.get_by_role("region", name="Lighthouse")
    page.get_by_label("Goal").fill(goal)
    page.keyboard.press("Enter")
    expect(page.locator(".beacon .text")).to_have_text(goal)
    expect(lighthouse).to_contain_text("That needs a model. The model is switched off.")
    expect(lighthouse).not_to_contain_text("Briefs say")
    assert not scrolls_sideways(page)
    assert goal in " ".join(shared_service.run("lighthouse", "--user", "bob").stdout.split())


def test_failed_loads_and_toasts_name_no_raw_fields(shared_service, visit):
    page = visit(shared_service, "?user=cat#learning")
    page.get_by_label("Goal").fill("x" * 10_001)
    press(page, "Pin")
    expect(page.locator("#toasts")).to_have_text("The goal should have at most 10000 characters.")
    page.get_by_label("App", exact=True).fill("x" * 10_001)
    press(page, "Draw a prefix")
    expect(page.get_by_role("alert")).to_contain_text("The app should have at most")
    page.get_by_label("App", exact=True).fill("editor")
    press(page, "Try again")
    expect(page.locator(".prefix")).to_be_visible()


def test_adding_each_project_says_when_there_is_none_to_add(shared_service, visit):
    shared_service.client.sync("region", chain("one"))
    page = visit(shared_service, "?user=dan#learning")
    press(page, "Add each project")
    expect(page.get_by_label("Remove region")).to_be_visible()
    press(page, "Add each project")
    expect(page.locator("#toasts")).to_contain_text("Nothing was added")


def test_no_drift_is_promised_when_the_referee_is_off(make_service, visit):
    page = visit(make_service(learning__referee="off"), "#learning")
    expect(page.get_by_role("region", name="Lighthouse")).to_contain_text("The referee, which makes that remark")
