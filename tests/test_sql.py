import json
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapreduce_fp import MapReduceError, read_csv, trace

pytest.importorskip("sqlglot")
from mapreduce_fp.sql import query

BLOGS = [{"id": 1, "text": "to be or not to be"}, {"id": 2, "text": "to do"}]
TIMES = {1: ["10:00:00", "10:00:24", "10:01:23", "10:02:40"], 2: ["00:58:24", "02:30:33"]}
CLICKS = [{"ts": ts, "userid": user} for user, times in TIMES.items() for ts in reversed(times)]
TABLES = {"blogs": BLOGS, "clicks": CLICKS}
SESSIONIZE = "Sessionize(ON clicks PARTITION BY userid ORDER BY ts TIMEOUT 60)"
CREATE = f"CREATE TABLE sessionized AS SELECT ts, userid, sessionid FROM {SESSIONIZE};"


def tuples(text, tables=TABLES, **options):
    return [tuple(row.values()) for row in query(text, tables, **options)]


def echo(row, **arguments):
    yield {**row, **arguments}


def test_the_two_word_counts_agree(backend):
    for text in [
        """SELECT word, count(*) AS wordcount FROM Tokenize(ON blogs)
           GROUP BY word ORDER BY wordcount DESC LIMIT 20;""",
        """SELECT key AS word, value AS wordcount
           FROM WordCountReduce(ON Tokenize(ON blogs) PARTITION BY word)
           ORDER BY wordcount DESC LIMIT 20;""",
    ]:
        rows = query(text, TABLES, backend=backend)
        assert rows[:2] == [{"word": "to", "wordcount": 3}, {"word": "be", "wordcount": 2}]
        assert sorted(tuple(row.values()) for row in rows[2:]) == [("do", 1), ("not", 1), ("or", 1)]


def test_sessionized_lasts_and_can_be_a_source(backend, tmp_path):
    database = tmp_path / "clicks.db"
    assert query(CREATE, TABLES, database=database, backend=backend) == []
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("SELECT name FROM sqlite_master").fetchall() == [("sessionized",)]
        stored = connection.execute("SELECT ts, sessionid FROM sessionized").fetchall()
    assert stored == list(zip(TIMES[1] + TIMES[2], [0, 0, 0, 1, 0, 1]))
    again = "SELECT count(*) FROM Echo(ON main.sessionized)"
    assert tuples(again, {}, database=database, functions={"echo": echo}) == [(6,)]


def test_tables_in_a_database_are_never_lost_by_accident(tmp_path):
    database = tmp_path / "clicks.db"
    query(CREATE, TABLES, database=database)
    for text, tables, message in [
        (CREATE, TABLES, "sessionized already exists"),
        ("SELECT 1", {"Sessionized": BLOGS}, "'Sessionized' cannot name"),
        ("DROP TABLE sessionized; SELECT * FROM Nope(ON blogs)", TABLES, "Nope"),
    ]:
        with pytest.raises(MapReduceError, match=message):
            query(text, tables, database=database)
    assert tuples("SELECT count(*) FROM sessionized", {}, database=database) == [(6,)]


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "notes.txt").write_bytes(b"my notes\n")
    with pytest.raises(MapReduceError, match=r"notes\.txt.*not a database"):
        query("CREATE TABLE t (a)", {}, database=path)
    assert path.read_bytes() == b"my notes\n"


@given(st.lists(st.text("ab \n", max_size=8), max_size=4))
def test_word_count_agrees_with_counter(texts):
    text = "SELECT key, value FROM WordCountReduce(ON Tokenize(ON t) PARTITION BY word)"
    counts = tuples(text, {"t": [{"text": each} for each in texts]})
    assert dict(counts) == Counter(" ".join(texts).split())


cells = st.sampled_from([None, -1, 2, 2.5, 10, "10", "9", "a", b"a"])


@given(st.lists(st.fixed_dictionaries({"p": cells, "a": cells, "b": cells}), max_size=10))
def test_partitions_and_their_order_agree_with_a_window(rows):
    def number(rows):
        for n, row in enumerate(rows, start=1):
            yield {"id": row["ID"], "n": n}

    tables = {"t": [{**row, "id": n} for n, row in enumerate(rows)]}
    clauses = "PARTITION BY p ORDER BY A DESC, b ASC, id"
    ours = f"SELECT id, n FROM number(ON t {clauses}) ORDER BY id"
    window = f"SELECT id, row_number() OVER ({clauses}) FROM t ORDER BY id"
    assert tuples(ours, tables, functions={"NUMBER": number}) == tuples(window, tables)


def test_a_users_function_gets_arguments_and_may_reuse_its_dict(backend):
    def grams(row, size, joiner=" "):
        words, result = row["text"].split(), {}
        for start in range(len(words) - size + 1):
            result["gram"] = joiner.join(words[start : start + size])
            yield result

    text = "SELECT * FROM GRAMS(ON (SELECT * FROM blogs WHERE id = 1) Size 5 JOINER '''')"
    found = tuples(text, functions={"Grams": grams}, backend=backend)
    assert found == [("to'be'or'not'to",), ("be'or'not'to'be",)]


def test_argument_values():
    text = "SELECT * FROM f(ON (SELECT 0 AS z) A -1.5 B .5 C 1e3 D NULL E('(ON x)') F (2 * 30))"
    assert tuples(text, functions={"f": echo}) == [(0, -1.5, 0.5, 1000.0, None, "(ON x)", 60)]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("SELECT 'Tokenize(ON blogs); é''s'", [("Tokenize(ON blogs); é's",)]),
        ("SELECT 1 -- Nope(ON x); it's\r\n/* Nope(ON x) */ + 1", [(2,)]),
        ('SELECT 1 AS "f(ON x)", 2 AS [g(ON y)], x\'41\', 0x10', [(1, 2, b"A", 16)]),
        ("SELECT count(*) FROM blogs JOIN clicks ON (id = userid)", [(6,)]),
        ("select count(*) from tokenize /* ) */ ( on [blogs] )t where t.word = 'to'", [(3,)]),
        ("SELECT count(*) FROM Tokenize(ON blogs) a JOIN Tokenize(ON blogs) b ON a.word = b.word",
         [(16,)]),
        ("SELECT * FROM Tokenize(ON (SELECT text FROM blogs WHERE id = 2))", [("to",), ("do",)]),
        ("SELECT 'do' IN (SELECT word FROM Tokenize(ON blogs))", [(1,)]),
        ("WITH blogs(text) AS (SELECT 'x'), w AS (SELECT * FROM Tokenize(ON blogs)) "
         "SELECT * FROM Tokenize(ON (SELECT word || ' y' AS text FROM w))", [("x",), ("y",)]),
        ("CREATE TABLE t AS SELECT 'a' AS text; SELECT * FROM Tokenize(ON t);; -- end", [("a",)]),
        ("CREATE TABLE t (a); CREATE TRIGGER g AFTER INSERT ON t BEGIN UPDATE t SET a = 2; END;"
         "REPLACE INTO t SELECT word FROM Tokenize(ON blogs) LIMIT 1; SELECT a FROM t", [(2,)]),
        ("SELECT a.id, b.id FROM blogs a, blogs b WHERE a.id < b.id", [(1, 2)]),
        ("SELECT t.word FROM Tokenize(ON (SELECT * FROM blogs WHERE 0)) t", []),
        ("SELECT count(word) FROM Tokenize(ON (SELECT NULL AS text))", [(0,)]),
    ],
)  # fmt: skip
def test_the_rest_is_sqlites(text, expected):
    assert tuples(text) == expected


def test_values_and_names_never_become_sql():
    names = ['a"); DROP TABLE t; --', "b`'?", "", "select", "f(ON t)"]
    rows = [dict.fromkeys(names, "'); DROP TABLE t; --")]
    assert query('SELECT * FROM f(ON "t`""x")', {'t`"x': rows}, functions={"f": echo}) == rows


def test_python_values_and_uneven_rows():
    first = {"a": True, "b": Decimal("1.5"), "c": datetime(2024, 1, 2), "d": [1], "e": "12"}
    assert tuples("SELECT * FROM t", {"t": [first, {"A": 2}]}) == [
        (1, 1.5, "2024-01-02 00:00:00", "[1]", "12"),
        (2, None, None, None, None),
    ]


@pytest.mark.parametrize(
    "times",
    [
        [9, 69, 129.5],
        ["9", "69", "130"],
        [4.4, 64.4, 124.5],
        ["9:59:30", "10:00:30", "10:02"],
        ["11:59:30 AM", "12:00:30 PM", "1:00 pm"],
        ["2024-01-31T23:59:30", "2024/02/01 00:00:30", "2024-02-01 00:01:30.5"],
        ["2024-01-01T12:00:00+02:00", "2024-01-01T10:01:00Z", "2024-01-01T05:03:00-05:00"],
    ],
)
def test_sessionize_orders_times_as_times(times):
    clicks = [{"userid": 1, "ts": ts} for ts in reversed(times)]
    found = tuples(f"SELECT ts, sessionid FROM {SESSIONIZE}", {"clicks": clicks})
    assert found == list(zip(times, [0, 0, 1]))


@pytest.fixture
def column(tmp_path):
    """Save cells as the first column of a CSV, and give what SQL makes of them."""

    def read(cells, separator=",", beside="x"):
        lines = [f"n{separator}other", *(f'"{cell}"{separator}"{beside}"' for cell in cells)]
        (path := tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
        return [n for (n,) in tuples("SELECT n FROM t", {"t": read_csv(path)})]

    return read


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["10", "-9", "", "N/A", "+1"], [10, -9, None, None, 1]),
        (["1.5", "2", "1E+03", ".5"], [1.5, 2.0, 1000.0, 0.5]),
        (["1,5", "1.234,5", "1\xa0000", "1.000"], [1.5, 1234.5, 1000.0, 1000.0]),
        (["1,234,567", "1,000", "12,34,567", "1'000"], [1234567, 1000, 1234567, 1000]),
        (["$1,200.50", "($3.00)", "-$1", "\u22122 $", "\uff17"], [1200.5, -3.0, -1.0, -2.0, 7.0]),
        (["12.5%", "100 %"], [0.125, 1.0]),
        (["$1", "€1"], None),
        (["1.125", "2"], [1.125, 2.0]),
        (["10", "9", "unknown"], [10, 9, "unknown"]),
        (["007", "12", "13"], None),
        (["+4712345678", "+4787654321"], None),
        (["9223372036854775808", "1", "2"], None),
        (["NA", "", "US", "1"], None),
        (["1.2.3", "2024-01-02", "10.0.0.1"], None),
        (["10 kg", "9 g"], None),
    ],
)
def test_numeric_columns_of_a_csv_are_numbers(column, cells, expected):
    assert repr(column(cells)) == repr(expected or cells)


def test_text_among_numbers_is_never_summed_as_zero(tmp_path):
    (path := tmp_path / "t.csv").write_bytes(b"id,price\n1,5\n2,7\n3,#DIV/0!\n")
    tables = {"t": read_csv(path)}
    for total in ("sum(price)", 'AVG(id * t."Price")', "max(price)"):
        with pytest.raises(MapReduceError, match="'price' has '#DIV/0!'"):
            query(f"SELECT {total} FROM t", tables)
    assert tuples("SELECT sum(id), avg(nullif(price, '#DIV/0!')) FROM t", tables) == [(6, 6)]


def test_a_doubtful_mark_is_settled_by_other_columns_or_refused(column):
    assert column(["1,234", "5"], beside="0.5") == [1234, 5]
    assert column(["1,234", "5"], beside="0,5") == [1.234, 5]
    assert column(["1.234", "5"], ";", beside="0,5") == [1234, 5]
    assert column(["1,234", "5"], ";") == [1.234, 5]
    with pytest.raises(MapReduceError, match=r"may be 1\.125 or 1125"):
        column(["1.125"], beside="3,4")
    for cells, separator in [(["1,234"], ","), (["1.234"], ";"), (["1.5", "1,5"], ",")]:
        with pytest.raises(MapReduceError, match="the column 'n' of t"):
            column(cells, separator)


@pytest.mark.parametrize(
    "text, message",
    [
        ("SELECT * FROM Tokenise(ON blogs)", "no such function: Tokenise.*Tokenize"),
        ("SELECT * FROM Tokenize(ON blog)", "no such table: blog.*blogs, clicks"),
        ('SELECT "wrod" FROM Tokenize(ON blogs)', "no such column: wrod.*word"),
        ("SELECT * FROM Tokenize(ON clicks)", "needs a column 'text'"),
        ("SELECT * FROM Tokenize(ON blogs PARTITION BY id)", "Leave out PARTITION BY"),
        ("SELECT * FROM WordCountReduce(ON Tokenize(ON blogs))", "needs PARTITION BY"),
        ("SELECT * FROM WordCountReduce(ON blogs PARTITION BY key)", "no column 'key'"),
        ("SELECT * FROM Tokenize(ON blogs ORDER BY id + 1)", "sub-select"),
        ("SELECT * FROM Tokenize(ON blogs ORDER BY id PARTITION BY id)", "out of place"),
        ("SELECT * FROM Tokenize(ON)", "ends too soon"),
        ("SELECT * FROM Tokenize(ON blogs", "parenthesis is not closed"),
        ("SELECT * FROM Tokenize(blogs)", "Tokenize"),
        ("SELECT 'oops", "quote or comment is not closed"),
        ("-- nothing", "is not a query"),
        ("CREATE VIEW v AS SELECT * FROM Tokenize(ON blogs)", "view cannot hold a call"),
        (CREATE.replace("TIMEOUT", "TIMOUT"), "'timout'"),
        (CREATE.replace("TIMEOUT 60", ""), "'timeout'"),
        (CREATE.replace("60", "'soon'"), "TIMEOUT is 'soon'"),
        (CREATE.replace("ORDER BY ts", ""), "ORDER BY with one column"),
    ],
)
def test_a_mistake_in_a_query_is_named(text, message):
    with pytest.raises(MapReduceError, match=message):
        query(text, TABLES)


@pytest.mark.parametrize(
    "clicks, message",
    [
        ([{"userid": 1, "ts": "01/02/2024 10:00"}], "cannot read '01/02/2024 10:00'"),
        ([{"userid": 1, "ts": None}], "cannot read None"),
        ([{"userid": 1, "ts": 5}, {"userid": 1, "ts": "10:00"}], "cannot compare a number"),
        ([{"ts": 1, "TS": 2}], "'ts' and 'TS'"),
        ([{"ts": {1}}], "the column 'ts' of clicks"),
        ([{"ts": 2**70}], "rows of clicks cannot be stored"),
        ("clicks.csv", "read_csv"),
        ([[1, 2]], "series of dicts"),
    ],
)
def test_a_mistake_in_a_table_is_named(clicks, message):
    with pytest.raises(MapReduceError, match=message):
        query(CREATE, {"clicks": clicks})


def test_a_mistake_in_a_function_is_named():
    text = "SELECT * FROM Mine(ON blogs)"
    for function in (lambda row: row, lambda row: None, lambda row: [("a", 1)]):
        with pytest.raises(MapReduceError, match=r"sql: Mine (returned|gave)"):
            query(text, TABLES, functions={"mine": function})
    with pytest.raises(ZeroDivisionError) as caught:
        query(text, TABLES, functions={"mine": lambda row: 1 / 0})
    assert "Mine worked on the record {'id': 1" in caught.value.__notes__[0]


def test_calls_show_in_a_trace():
    assert "Sessionize" in str(trace(query, f"SELECT * FROM {SESSIONIZE}", TABLES))


def test_the_command(command, tmp_path):
    (tmp_path / "c.csv").write_bytes(b"UserID;TS;Note\r\n007;10:00;\x1b[2J[red]\r\n007;9:00;a\r\n")
    (tmp_path / "b.txt").write_bytes(b"to be\nto")
    command("sql", CREATE, "--table", "clicks=c.csv", "--database", "my.db")
    shown = command("sql", "SELECT * FROM sessionized", "--database", "my.db").stdout
    assert shown.splitlines() == [
        "TS     UserID  sessionid",
        "-----  ------  ---------",
        "9:00   007             0",
        "10:00  007             1",
        "(2 rows)",
    ]
    assert r"\x1b[2J[red]" in command("sql", "SELECT * FROM c", "--table", "c=c.csv").stdout
    words = command("sql", "SELECT * FROM Tokenize(ON b)", "--table", "b=b.txt", "--json").stdout
    assert json.loads(words) == [{"word": "to"}, {"word": "be"}, {"word": "to"}]


def test_the_commands_exit_status(command):
    assert "NAME=FILE" in command("sql", "SELECT 1", "--table", "x.csv", status=2).stderr
    assert "x.csv" in command("sql", "SELECT 1", "--table", "x=x.csv", status=2).stderr
    assert "no such table: x" in command("sql", "SELECT * FROM x", status=1).stderr


def test_a_missing_extra_gets_the_install_command(python):
    script = """
        import sys
        sys.modules["sqlglot"] = None
        from mapreduce_fp.cli import main
        main()
    """
    assert "pip install sqlglot" in python(script, "sql", "SELECT 1", status=2).stderr
