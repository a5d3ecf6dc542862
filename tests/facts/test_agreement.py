import pytest

from synaptide.facts.agreement import agreement


@pytest.mark.parametrize(
    ("verdict", "first", "second"),
    [
        ("same", "Passwords are hashed with argon2.", "passwords must always be hashed with Argon2"),
        ("conflict", "The upload timeout is 30 seconds.", "The upload timeout is 60 seconds."),
        ("conflict", "Retry a failed charge.", "Never retry a failed charge."),
        ("conflict", "Sessions are stored in Redis.", "Sessions are stored in Postgres."),
        ("conflict", "Install with uv, not pip.", "Install with pip, not uv."),
        ("conflict", "The cart calls billing.", "Billing calls the cart."),
        (None, "Sessions are stored in Redis.", "Sessions are stored in Redis for 30 days."),
        (None, "The upload timeout is 30 seconds.", "Invoices are kept for 10 years."),
    ],
)
def test_two_statements_are_judged_alike_in_either_order(verdict, first, second):
    assert agreement(first, second) == agreement(second, first) == verdict
