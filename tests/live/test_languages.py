"""Each language gives its symbols, their calls across files, and hashes that only a real edit changes."""

import pytest

from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.languages import LANGUAGES

TYPESCRIPT = {
    "till.ts": """export const LIMIT = 30;
export class Base {}
export class Till extends Base {
  /** Takes the money. */
  charge(amount: number): number { return amount * 2; }
}
""",
    "cart.ts": """import { Till } from "./till";
export function pay(till: Till) { return till.charge(1); }
""",
}
PROGRAMS = {
    "python": {
        "till.py": '''LIMIT = 30
class Base: ...
class Till(Base):
    def charge(self, amount):
        """Takes the money."""
        return amount * 2
''',
        "cart.py": "from till import Till\ndef pay(till: Till):\n    return till.charge(1)\n",
    },
    "javascript": {
        "till.js": TYPESCRIPT["till.ts"].replace(": number", ""),
        "cart.js": """const { Till } = require("./till");
const pay = () => { const till = new Till(); return till.charge(1); };
""",
    },
    "typescript": TYPESCRIPT,
    "tsx": {
        "till.tsx": TYPESCRIPT["till.ts"],
        "cart.tsx": TYPESCRIPT["cart.ts"].replace("till.charge(1)", "<b>{till.charge(1)}</b>"),
    },
    "go": {
        "till.go": """package shop
const LIMIT = 30
type Base struct{}
type Till struct{ Base }
// Takes the money.
func (t *Till) charge(amount int) int { return amount * 2 }
""",
        "cart.go": "package shop\nfunc pay(till *Till) int { return till.charge(1) }\n",
    },
    "rust": {
        "till.rs": """pub const LIMIT: u32 = 30;
pub trait Base {}
pub struct Till;
impl Base for Till {}
impl Till {
    /// Takes the money.
    pub fn charge(&self, amount: u32) -> u32 { amount * 2 }
}
""",
        "cart.rs": "use crate::till::Till;\npub fn pay(till: &Till) -> u32 { till.charge(1) }\n",
    },
    "java": {
        "Till.java": """class Base {}
public class Till extends Base {
    static final int LIMIT = 30;
    /** Takes the money. */
    int charge(int amount) { return amount * 2; }
}
""",
        "Cart.java": "class Cart {\n    int pay(Till till) { return till.charge(1); }\n}\n",
    },
    "kotlin": {
        "Till.kt": """const val LIMIT = 30
open class Base
class Till : Base() {
    /** Takes the money. */
    fun charge(amount: Int): Int { return amount * 2 }
}
""",
        "Cart.kt": "fun pay(till: Till): Int { return till.charge(1) }\n",
    },
    "c": {
        "till.c": "#define LIMIT 30\n/* Takes the money. */\nint charge(int amount) { return amount * 2; }\n",
        "cart.c": "int charge(int amount);\nint pay(void) { return charge(1); }\n",
    },
    "cpp": {
        "till.cc": """const int LIMIT = 30;
class Base {};
class Till : public Base { public: int charge(int amount); };
// Takes the money.
int Till::charge(int amount) { return amount * 2; }
""",
        "cart.cc": "int pay(Till* till) { return till->charge(1); }\n",
    },
    "c_sharp": {
        "Till.cs": """class Base {}
class Till : Base {
    const int LIMIT = 30;
    /// Takes the money.
    public int charge(int amount) { return amount * 2; }
}
""",
        "Cart.cs": "class Cart {\n    int pay(Till till) { return till.charge(1); }\n}\n",
    },
    "ruby": {
        "till.rb": """LIMIT = 30
class Base; end
class Till < Base
  # Takes the money.
  def charge(amount)
    amount * 2
  end
end
""",
        "cart.rb": "def pay\n  till = Till.new\n  till.charge(1)\nend\n",
    },
    "php": {
        "Till.php": """<?php
const LIMIT = 30;
class Base {}
class Till extends Base {
    /** Takes the money. */
    function charge($amount) { return $amount * 2; }
}
""",
        "cart.php": "<?php\nfunction pay(Till $till) { return $till->charge(1); }\n",
    },
    "swift": {
        "Till.swift": """let LIMIT = 30
class Base {}
class Till: Base {
    /// Takes the money.
    func charge(_ amount: Int) -> Int { return amount * 2 }
}
""",
        "Cart.swift": "func pay(till: Till) -> Int { return till.charge(1) }\n",
    },
    "bash": {
        "till.sh": "LIMIT=30\n# Takes the money.\ncharge() {\n  echo $(($1 * 2))\n}\n",
        "cart.sh": ". ./till.sh\npay() {\n  charge 1\n}\n",
    },
    "scala": {
        "Till.scala": """package shop.till
trait Base
class Till extends Base {
  val LIMIT = 30
  /** Takes the money. */
  def charge(amount: Int): Int = amount * 2
}
""",
        "Cart.scala": "package cart\nimport shop.till.{Till => T}\nobject Cart { def pay(till: T) = till.charge(1) }\n",
    },
    "elixir": {
        "till.ex": """defmodule Base do
end
defmodule Till do
  @behaviour Base
  @limit 30
  # Takes the money.
  def charge(amount) do
    amount * 2
  end
end
""",
        "cart.ex": "defmodule Shop.Cart do\n  alias Till, as: T\n  def pay, do: 1 |> T.charge()\nend\n",
    },
    "lua": {
        "till.lua": """local LIMIT = 30
local Till = {}
-- Takes the money.
function Till:charge(amount)
  return amount * 2
end
return Till
""",
        "cart.lua": 'local till = require("till")\nlocal function pay()\n  return till:charge(1)\nend\n',
    },
    "zig": {
        "till.zig": """pub const LIMIT = 30;
pub const Till = struct {
    rate: u8,
    /// Takes the money.
    pub fn charge(self: Till, amount: u32) u32 { return amount * 2; }
};
""",
        "cart.zig": 'const shop = @import("till.zig");\nfn pay(till: *shop.Till) u32 { return till.charge(1); }\n',
    },
    "powershell": {
        "till.ps1": """class Base {}
class Till : Base {
    # Takes the money.
    [int] charge([int]$amount) { return $amount * 2 }
}
""",
        "cart.ps1": "function pay([Till]$till) { $till.charge(1) }\n",
    },
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_symbols_and_the_calls_between_files(make_repo, language):
    repo = make_repo(PROGRAMS[language])
    charge = repo.symbol("charge")
    assert "Takes the money" in charge["text"] and "* 2" in charge["text"]
    assert [(each["name"].rpartition(".")[2], each["resolved"]) for each in charge["callers"]] == [("pay", True)]
    if language != "powershell":
        assert repo.symbol("limit" if language == "elixir" else "LIMIT")["type"] == "constant"
    if language not in ("c", "bash"):
        assert (charge["name"], charge["type"]) == ("Till.charge", "method")
    if language not in ("c", "bash", "lua", "zig"):
        base = repo.symbol("Base")
        assert [each["name"] for each in base["users"]] == [each["name"] for each in base["implementers"]] == ["Till"]


@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ('import "example.com/shop/till"', "till.Charge"),
        ('import (\n\t"fmt"\n\tmoney "example.com/shop/till"\n)', "money.Charge"),
        ('import . "example.com/shop/till"', "Charge"),
    ],
)
def test_a_go_import_decides_which_package_a_call_means(make_repo, imports, call):
    charge = "package till\nfunc Charge(amount int) int { return amount }\n"
    cart = f"package cart\n{imports}\nfunc Pay() int {{ return {call}(1) }}\n"
    module = "module example.com/shop\n"
    repo = make_repo({"go.mod": module, "till/a.go": charge, "old/till/a.go": charge, "cart/cart.go": cart})
    callers = repo.symbol("till/a.go::Charge")["callers"]
    assert [(each["name"], each["resolved"]) for each in callers] == [("Pay", True)]
    assert not repo.symbol("old/till/a.go::Charge")["callers"]


def charge_in(path, text):
    outline = read_file(path, text.encode())
    assert not outline.has_errors
    return next(symbol for symbol in outline.symbols if symbol.name == "charge")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_hash_changes_with_the_code_alone(language):
    path, text = next(iter(PROGRAMS[language].items()))
    charge = charge_in(path, text)
    assert charge.doc == "Takes the money." and "charge" in charge.signature
    for old, new in [("Takes the", "Gets our"), (" * 2", "  *  2"), ("\n", "\r\n")]:
        assert charge_in(path, text.replace(old, new)).hash == charge.hash, new
    assert charge_in(path, text.replace("* 2", "* 3")).hash != charge.hash


def python_hash(body):
    return charge_in("a.py", f"def charge(a, b):\n    {body}\n").hash


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return 'it'", 'return "it"'),
        ("return 'it\\'s'", 'return "it\'s"'),
        ("return u'it'", "return 'it'"),
        ("return f(a, b)", "return f(\n        a,\n        b,\n    )"),
        ("return a + b", "return (a + b)"),
        ("return a, b", "return (a, b)"),
        ("return 'one two'", "return ('one '\n        'two')"),
        ("return a and b", "return a and \\\n        b  # Both."),
        ("return 1.", "return 1.0"),
    ],
)
def test_what_a_formatter_changes_keeps_the_hash(before, after):
    assert python_hash(before) == python_hash(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return (a + b) * 2", "return a + b * 2"),
        ("return (a,)", "return (a)"),
        ("return 'one two'", "return 'one  two'"),
        ("return b'it'", "return 'it'"),
        ("return f'{a}'", "return '{a}'"),
        ("if a:\n        f()\n        g()", "if a:\n        f()\n    g()"),
    ],
)
def test_a_small_change_of_meaning_changes_the_hash(before, after):
    assert python_hash(before) != python_hash(after)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("guide.md", "---\ntitle: x\n---\n# Paying\n```\n# no heading\n```\nRefunds\n-------\nSoon.\n"),
        ("guide.rst", "======\nPaying\n======\n\nText.\n\nRefunds\n-------\nSoon.\n"),
        ("guide.adoc", "= Paying\n\n----\n== no heading\n----\n\n== Refunds\nSoon.\n"),
    ],
)
def test_a_document_is_cut_at_its_headings(path, text):
    assert [symbol.name for symbol in read_file(path, text.encode()).symbols[1:]] == ["Paying", "Refunds"]
