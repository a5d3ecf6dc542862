import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synaptide.index.dates import periods
from synaptide.index.pieces import pieces
from synaptide.index.terms import terms
from synaptide.search.excerpts import best_lines, best_passage
from synaptide_schema.times import iso, parse_time

WEDNESDAY = parse_time("2026-03-11T15:00")


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("header links", "parseHeaderLinks()"),
        ("parse_header_links", "parseHeaderLinks"),
        ("PARSEHEADERLINKS", "parse_header_links"),
        ("server error", "HTTPServerError"),
        ("url", "listURLs"),
        ("sha 256", "sha256sum"),
        ("views/table.py", "src\\views\\table.py"),
        ("bar", "foo::bar()"),
        ("CAFE", "Café"),
        ("café", unicodedata.normalize("NFD", "Café")),
        ("strasse lodz", "Straße Łódź"),
        ("api", "ＡＰＩ"),
        ("retries", "retrying"),
        ("连接池", "我们使用数据库连接池来提高性能"),
        ("redis", "我们使用Redis缓存"),
        ("データベース", "このデータベースは速い"),
        ("데이터", "데이터베이스를 사용한다"),
        ("हिन्दी", "यह हिन्दी है"),
        ("count", "count++"),
    ],
)
def test_a_word_is_found_however_it_is_written(asked, written):
    assert terms(asked) and set(terms(asked)) <= set(terms(written))


def test_c_and_its_successors_are_different_words():
    assert len({tuple(terms(name)) for name in ("C", "C++", "C#")}) == 3


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("yesterday", "2026-03-10", "2026-03-11"),
        ("Last Week", "2026-03-02", "2026-03-09"),
        ("this month", "2026-03-01", "2026-04-01"),
        ("three months ago", "2025-12-01", "2026-01-01"),
        ("the past 2 days", "2026-03-09", "2026-03-12"),
        ("last Wednesday", "2026-03-04", "2026-03-05"),
        ("in May 2023", "2023-05-01", "2023-06-01"),
        ("in May", "2025-05-01", "2025-06-01"),
        ("on 3rd June, 2023", "2023-06-03", "2023-06-04"),
        ("on Dec. 31, 2023", "2023-12-31", "2024-01-01"),
        ("on 2024-02-29", "2024-02-29", "2024-03-01"),
        ("in 2024", "2024-01-01", "2025-01-01"),
        ("since January", "2026-01-01", "2026-03-11"),
    ],
)
def test_a_period_is_read_from_the_query(phrase, start, end):
    [period] = periods(f"what broke {phrase}?", WEDNESDAY)
    assert (iso(period.start)[:10], iso(period.end)[:10]) == (start, end)


@pytest.mark.parametrize("query", ["it may fail", "port 2024 is closed", "on 30 February 2024", "march the decoder"])
def test_what_only_looks_like_a_date_is_none(query):
    assert periods(query, WEDNESDAY) == []


def test_pieces_overlap_so_that_no_sentence_is_lost_at_a_cut():
    sentences = [f"Sentence number {number} says something." for number in range(300)]
    cut = pieces(" ".join(sentences), 256)
    assert len(cut) > 10 and all(any(sentence in piece for piece in cut) for sentence in sentences)


def test_pieces_of_chinese_fit_the_window():
    assert max(map(len, pieces("连接池" * 500, 256))) == 256


@given(st.text(max_size=300), st.integers(1, 100))
def test_an_excerpt_keeps_to_its_length(text, chars):
    assert len(best_passage(text + " needle", chars, {"needl": 1.0})) <= chars


@pytest.mark.parametrize(
    ("asked", "line"),
    [
        ("copies", "copy(x)"),
        ("dying", "if dying:"),
        ("header", "parseHTTPHeaders()"),
        ("uber", "# Über"),
        ("東京", "東京都"),
    ],
)
def test_a_snippet_finds_the_line_however_it_spells_the_word(asked, line):
    skipped, text = best_lines("\n".join(["pass"] * 30 + [line] + ["pass"] * 30), dict.fromkeys(terms(asked), 1.0))
    assert text.split("\n")[30 - skipped] == line
