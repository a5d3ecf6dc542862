"""`make run`: builds a small shop in .demo, edits it carelessly, and prints what Synaptide says of the edit."""

import os
import shlex
import shutil
import stat
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from textwrap import indent

DATA = Path(__file__).resolve().parent.parent / ".demo"
SHOP = DATA / "shop"
PROGRAM = shutil.which("synaptide", path=Path(sys.executable).parent) or "synaptide"
OTHER_BRAINS = ("SYNAPTIDE_URL", "SYNAPTIDE_DATA", "SYNAPTIDE_STORE", "SYNAPTIDE_CONFIG")
"""These variables could lead a command to the user's own brain, which the demo must not touch."""

VAT = '''"""Value added tax."""

from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")
VAT_RATE = Decimal("0.20")


def round_to_cent(amount):
    """Round half a cent up, as the tax office does."""
    return amount.quantize(CENT, rounding=ROUND_HALF_UP)


def add_vat(net):
    """Return the price that the customer pays."""
    tax = round_to_cent(net * VAT_RATE)
    return net + tax
'''
CART = '''"""The shopping cart."""

from shop.vat import add_vat


def cart_total(prices):
    """Return what the customer pays for the whole cart."""
    lines = [add_vat(price) for price in prices]
    return sum(lines)
'''
INVOICE = '''"""Invoices and refunds."""

from shop.vat import add_vat


def invoice_line(name, net):
    """Return one line of an invoice."""
    return f"{name:<30}{add_vat(net):>10}"


def refund_amount(net, quantity):
    """Return what the customer gets back for returned goods."""
    return add_vat(net) * quantity
'''
CHECKOUT = '''"""Taking payment."""

from shop.cart import cart_total


def checkout(prices, card):
    """Charge the card for the cart."""
    return card.charge(cart_total(prices))
'''
TESTS = """from decimal import Decimal

from shop.vat import add_vat


def test_vat_is_added():
    assert add_vat(Decimal("10.00")) == Decimal("12.00")
"""

VAT_ON_EACH_LINE = "    lines = [add_vat(price) for price in prices]\n    return sum(lines)\n"
VAT_ON_THE_SUM = "    net_total = sum(prices)\n    return add_vat(net_total)\n"
TAX = "    tax = round_to_cent(net * VAT_RATE)\n"

FACTS = [
    ["The VAT rate is 20%, the standard rate in the UK.", "--key", "vat-rate", "--link", "add_vat"],
    ["Amounts are Decimals, because floats lose cents.", "--key", "decimals", "--link", "round_to_cent"],
    [
        "Log through the logger, or nothing reaches the audit trail.",
        *("--key", "no-print", "--in", "shop/**", "--never-write", r"\bprint\("),
    ],
]


def synaptide(*arguments: str) -> str:
    """Runs a command in the shop against the demo's brain, and returns what it printed."""
    environment = {name: value for name, value in os.environ.items() if name not in OTHER_BRAINS}
    environment |= {"SYNAPTIDE_DATA": str(DATA), "PYTHONUTF8": "1"}
    folder = SHOP if SHOP.exists() else DATA
    done = subprocess.run([PROGRAM, *arguments], cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"`synaptide {shlex.join(arguments)}` failed:\n{done.stderr}")
    return done.stdout


def git(*arguments: str) -> None:
    """Runs git in the shop without the user's settings, which might sign commits or run hooks."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *arguments], cwd=SHOP, env=environment, check=True)


def write(path: str, text: str) -> None:
    file = SHOP / path
    file.parent.mkdir(exist_ok=True)
    file.write_text(text, encoding="utf-8", newline="\n")


def edit(path: str, old: str, new: str) -> None:
    write(path, (SHOP / path).read_text(encoding="utf-8").replace(old, new))


def commit(days_ago: int, message: str) -> None:
    date = datetime.now(UTC) - timedelta(days=days_ago)
    identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"]
    git("add", ".")
    git(*identity, "commit", "--quiet", "--date", date.isoformat(timespec="seconds"), "--message", message)


def remove_the_last_demo() -> None:
    if not DATA.exists():
        return
    synaptide("stop")
    for file in SHOP.glob(".git/objects/*/*"):
        file.chmod(stat.S_IWRITE | stat.S_IREAD)  # Windows refuses to delete git's read-only files.
    shutil.rmtree(DATA)


def build_the_shop() -> None:
    SHOP.mkdir(parents=True)
    git("init", "--quiet", "--initial-branch", "main")
    write("shop/__init__.py", "")
    write("shop/vat.py", VAT)
    write("tests/test_vat.py", TESTS)
    commit(60, "Add VAT to net prices")

    write("shop/cart.py", CART)
    write("shop/checkout.py", CHECKOUT)
    write("shop/invoice.py", INVOICE)
    commit(45, "Add the cart, the checkout and invoices")

    edit("shop/vat.py", TAX, '    if net < 0:\n        raise ValueError("A price cannot be negative.")\n' + TAX)
    commit(30, "Fix negative prices paying out VAT\n\nA coupon that was worth more than the goods earned tax.")

    edit("shop/cart.py", VAT_ON_EACH_LINE, VAT_ON_THE_SUM)
    commit(21, "Add VAT once, to the cart's sum")

    edit("shop/cart.py", VAT_ON_THE_SUM, VAT_ON_EACH_LINE)
    commit(20, "Revert \"Add VAT once, to the cart's sum\"\n\nTotals were a cent off the invoice's lines.")


def teach_the_brain() -> None:
    synaptide("init", "--agent", "none", "--no-journal", "--no-instructions")
    for fact in FACTS:
        synaptide("remember", *fact, "--kind", "decision")


def edit_carelessly() -> None:
    edit("shop/vat.py", '"0.20"', '"0.21"')
    edit("shop/checkout.py", "    return card", '    print("Charging", card)\n    return card')
    edit("shop/cart.py", VAT_ON_EACH_LINE, VAT_ON_THE_SUM)


def show(*arguments: str) -> None:
    print(f"\n$ synaptide {shlex.join(arguments)}\n")
    print(indent(synaptide(*arguments).strip(), "  "))


def main() -> None:
    print("Building a small shop with five commits, two facts and a rule...", flush=True)
    remove_the_last_demo()
    build_the_shop()
    teach_the_brain()
    edit_carelessly()
    print("An uncommitted edit now raises the VAT rate, prints at the checkout, and adds VAT to the cart's sum.")
    show("check")
    show("difference", "vat-rate")

    command = shlex.quote(os.path.relpath(PROGRAM, SHOP))
    print(
        f"\nThe demo's brain is running, and `make stop` ends it. To see all this yourself:\n\n"
        f"  cd {shlex.quote(os.path.relpath(SHOP))}\n"
        f"  {command} facts --changed        # the marked fact\n"
        f"  {command} check                  # the broken rule and the undone commit\n"
        f"  {command} symbol add_vat         # a function with its callers, tests, facts and commits\n"
        f"  {command} open                   # the explorer, in a browser\n"
    )
    for name in OTHER_BRAINS:
        if name in os.environ:
            print(f"Unset {name} first, or these commands may ask another brain.")


if __name__ == "__main__":
    main()
