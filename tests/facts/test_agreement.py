import pytest

from synaptide.facts.agreement import agreement, grouped
from synaptide.facts.remembering import remember
from synaptide.index.filters import EVERYTHING, allowed
from synaptide_schema.api.facts import Remember
from synaptide_schema.times import now


@pytest.mark.parametrize(
    ("verdict", "first", "second"),
    [
        ("same", "Passwords are hashed with argon2.", "passwords must always be hashed with Argon2"),
        ("conflict", "The upload timeout is 30 seconds.", "The upload timeout is 60 seconds."),
        ("conflict", "Retry a failed charge.", "Never retry a failed charge."),
        ("conflict", "Sessions are stored in Redis.", "Sessions are stored in Postgres."),
        ("conflict", "Install with uv, not pip.", "Install with pip, not uv."),
        ("conflict", "The cart calls billing.", "Billing calls the cart."),
        ("conflict", "The development server listens on port 5000.", "The development server listens on port 5050."),
        ("conflict", "Handler 7 retries 3 times.", "Handler 7 retries 5 times."),
        ("conflict", "Tokens expire after 15 minutes.", "Tokens expire after one hour."),
        ("conflict", "The linter runs before the tests.", "The linter runs after the tests."),
        ("conflict", "Prices include VAT.", "Prices exclude VAT."),
        ("conflict", "Upload limit: 10 MB", "Upload limit: 25 MB"),
        (None, "The development server listens on port 5000.", "The docs preview server listens on port 8000."),
        (None, "Handler 3 retries 2 times.", "Handler 4 retries 5 times."),
        (None, "`parse_date` returns None.", "`parse_time` returns 0."),
        (None, "The cache holds 900 entries in production.", "The cache holds 50 entries in tests."),
        (None, "Never commit secrets.", "Never commit build artifacts."),
        (None, "The API supports paging.", "The API supports filtering."),
        (None, "``", "..."),
        (None, "Sessions are stored in Redis.", "Sessions are stored in Redis for 30 days."),
        (None, "The upload timeout is 30 seconds.", "Invoices are kept for 10 years."),
    ],
)
def test_two_statements_are_judged_alike_in_either_order(verdict, first, second):
    assert agreement(first, second) == agreement(second, first) == verdict


@pytest.mark.parametrize(("topics", "sizes"), [(("queue", "job queue"), [2]), (("mail", "billing"), [1, 1])])
def test_facts_of_different_topics_do_not_conflict(brain, topics, sizes):
    for topic, name in zip(topics, ("Redis", "Postgres"), strict=True):
        remember(brain, Remember(text=f"The queue is {name}.", topic=topic))
    with brain.reading() as view:
        groups = grouped(view, view.record.facts.values(), allowed(view, EVERYTHING, now()))
    assert [len(group.facts) for group in groups] == sizes


def test_facts_of_one_pattern_about_many_things_make_no_conflict(brain):
    for number in range(30):
        remember(brain, Remember(text=f"Handler {number} retries {number % 7} times."))
    with brain.reading() as view:
        groups = grouped(view, view.record.facts.values(), allowed(view, EVERYTHING, now()))
    assert len(groups) == 30
