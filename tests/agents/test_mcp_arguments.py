import pytest

from synaptide import Invalid
from synaptide.mcp.tools import TOOLS, Place


def read(tool, **arguments):
    fields = TOOLS[tool].request(arguments, Place("shop"))
    return {name: fields.get(name, "left out") for name in arguments}


@pytest.mark.parametrize(
    ("sent", "meant"), [("false", False), ("False", False), ("no", False), ("true", True), (1, True)]
)
def test_a_flag_sent_as_text_means_what_it_says(sent, meant):
    assert read("learn_from", force=sent)["force"] is meant


@pytest.mark.parametrize("sent", ['["a.py", "b.py"]', "['a.py', 'b.py']", "a.py, b.py", ["a.py", "", "b.py", "null"]])
def test_a_list_is_read_however_it_is_sent(sent):
    assert read("remember", text="x", links=sent)["links"] == ["a.py", "b.py"]


def test_other_values_sent_as_text_are_read_too():
    assert read("working_memory", subtasks="First this, then that") == {"subtasks": ["First this, then that"]}
    assert read("working_memory", findings="[WARN] it leaks") == {"findings": ["[WARN] it leaks"]}
    assert read("recall", query="RETURN $a", parameters='{"a": 1}', limit="5") == {
        "query": "RETURN $a",
        "parameters": {"a": 1},
        "limit": 5,
    }
    assert read("remember", text="x", kind="Decision")["kind"] == "decision"


@pytest.mark.parametrize("nothing", [None, "", " ", "null", "None", "undefined", "N/A"])
def test_a_placeholder_is_an_argument_left_out(nothing):
    given = read("remember", text="x", topic=nothing, kind=nothing, links=nothing, supersedes=[nothing])
    assert list(given.values()) == ["x", *["left out"] * 4]
    assert TOOLS["remember"].request({"text": "x", "source": nothing}, Place("shop"))["project"] == "shop"
    assert read("search", query="None", as_of=nothing, limit=0) == {
        "query": "None",
        "as_of": "left out",
        "limit": "left out",
    }


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("learn_from", {"force": "maybe"}, "`force`"),
        ("remember", {}, "`text`"),
        ("recall", {"query": "CREATE (n)", "write": True}, "`write` is no argument"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(tool, arguments, cause):
    with pytest.raises(Invalid, match=cause):
        read(tool, **arguments)


def test_a_schema_comes_from_the_model():
    schema = TOOLS["search"].schema()
    assert schema["required"] == ["query"] and schema["properties"]["group_by"]["enum"] == ["file"]
    assert schema["properties"]["kinds"]["items"] == {"type": "string"}
    assert "required" not in TOOLS["working_memory"].schema()
