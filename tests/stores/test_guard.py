from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synaptide_adapters.stores import guard
from synaptide_adapters.stores.kuzu import dialect
from synaptide_schema.errors import Invalid, NotAllowed, SynaptideError


def check(query):
    return guard.check(query, {"SHOW_TABLES", "DB.LABELS"})


@pytest.mark.parametrize(
    "query",
    [
        "LOAD FROM 'x.csv' RETURN *",
        "MATCH (n) WITH n lOaD/* c */\nFROM 'x.csv' RETURN *",
        "MATCH (n) WITH n LOAD\u00a0WITH HEADERS (a STRING) FROM 'x.csv' RETURN *",
        "WITH 1 AS x LOAD CSV FROM 'file:///x' AS row RETURN row",
        "WITH 1 AS x LIMIT 1LOAD FROM 'x.csv' RETURN *",
        "UNWIND [1] AS x CALL read_csv_serial('x.csv') RETURN *",
        "UNWIND [1] AS x CALL `read_csv_serial`('x.csv') RETURN *",
        "WITH 1 AS x CALL db.idx.fulltext.drop('x') RETURN x",
        "CALL timeout=0",
        "COPY (RETURN 1) TO 'x.csv'",
        "EXPLAIN COPY Node FROM 'x.csv'",
        "CREATE NODE TABLE T(id STRING PRIMARY KEY)",
        "CREATE MACRO m(x) AS x",
        "CREATE INDEX FOR (n:Node) ON (n.label)",
        "INSTALL fts",
        "CHECKPOINT",
        "RETURN 1; RETURN 2",
        "RETURN 'open",
        "RETURN " + "(" * 100 + "1" + ")" * 100,
        "// nothing",
    ],
)
def test_what_reaches_past_the_graph_is_refused(query):
    with pytest.raises((NotAllowed, Invalid)):
        check(query)


@pytest.mark.parametrize(
    "query",
    [
        "RETURN 'LOAD FROM x; \\' CALL y()' AS `call`",
        "MATCH (load:Node)-[call:CALLS]->(b) WITH load, call WHERE call.weight > 1e-3 RETURN call AS c ORDER BY c.x",
        "CALL show_tables() RETURN *",
        "CALL db.labels()",
        "CREATE p = (:Node {id: 's:a'}) RETURN p",
        "MATCH (a)-[*1..2]->(b) RETURN 1.5",
    ],
)
def test_ordinary_queries_pass_as_they_are(query):
    assert check(query + " ;").text.strip() == query


def test_the_engine_never_sees_a_comment():
    assert check("RETURN /* a **/ '*/ LOAD FROM x' // b").text.split() == ["RETURN", "'*/", "LOAD", "FROM", "x'"]


def test_a_missing_parameter_is_named():
    with pytest.raises(Invalid, match=r"\$größe"):
        check("RETURN $a, $größe, '$quoted'").used({"a": 1})


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        (
            "MATCH ()-[e:CONTAINS]->() RETURN type(e), e.type, 1 + 2",
            "MATCH ()-[e:CONTAINS]->() RETURN label(e), e.type, 1 + 2",
        ),
        ("RETURN NOT a.end + lower(b) CONTAINS 'x' AS y", "RETURN NOT (a.end + lower(b)) CONTAINS 'x' AS y"),
        ("RETURN (a STARTS WITH $p + '/'), 1", "RETURN (a STARTS WITH ($p + '/') ), 1"),
    ],
)
def test_neo4j_habits_are_translated(query, wanted):
    assert dialect.translate(check(query)).split() == wanted.split()


PIECES = [
    "RETURN",
    "LOAD",
    "FROM",
    "CALL",
    "CONTAINS",
    "+",
    "f(",
    ")",
    "'",
    '"',
    "`",
    "\\",
    "/*",
    "*/",
    "//",
    "\n",
    " ",
    "1",
    ";",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join))
def test_any_text_is_refused_or_read_the_same_way_twice(text):
    try:
        statement = check("RETURN " + text)
    except SynaptideError:
        return
    assert check(statement.text) == statement
    words = [token.text for token in check(dialect.translate(statement)).tokens]
    assert ("LOAD", "FROM") not in pairwise(words)


@given(
    st.sampled_from(["'a\\''", '"\\\\"', "`a\\`", "1", "n /* ' */", "n // '\n"]),
    st.sampled_from([" ", "\t", "/**/", "\u2003", "\x1c"]),
)
def test_no_spelling_hides_a_file_read(before, gap):
    with pytest.raises(NotAllowed):
        check(f"WITH {before}{gap}load{gap}from 'x' RETURN *")
