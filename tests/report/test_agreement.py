"""Statements that nothing checks are compared between the databases."""

import pytest

NOON_US = 1_641_038_400_000_000


def answered(run, db, *answers, **columns):
    lines = [
        {"index": index}
        | ({"row_count": a} if isinstance(a, int) else {"row_count": len(a), "rows": a})
        for index, a in enumerate(answers)
    ]
    order = lines if db == "clickhouse" else lines[::-1]
    return run.query(db, [1], operation="custom", status="unchecked", answers=order, **columns)


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ([[1, "a"], [2, "b"]], [["2", "b"], [1.0, "a"]], "agreed"),
        ([[0.1 + 0.2, 2], [0.3, 1]], [[0.3, 2], [0.1 + 0.2, 1]], "agreed"),
        ([[NOON_US, None]], [["2022-01-01 13:00:00+01", "NaN"]], "agreed"),
        (5000, 5000, "agreed"),
        ([[NOON_US]], [[NOON_US + 1]], "disagreed"),
        ([[1.5]], [[1.5001]], "disagreed"),
        ([[1], [1], [2]], [[1], [2], [2]], "disagreed"),
        ([[1]], [[1, 2]], "disagreed"),
        ([[None]], [[0]], "disagreed"),
        (5000, 5001, "disagreed"),
    ],
)
def test_what_counts_as_the_same_answer(shown, run, first, second, outcome):
    answered(run, "clickhouse", [[7]], first)
    got = shown(answered(run, "postgresql", [[7]], second))
    assert [each["outcome"] for each in got.agreements] == [outcome]
    assert got.caveats[0]["serious"] == (outcome == "disagreed")


def test_the_first_disagreement_is_named(shown, run):
    for db, last in (("clickhouse", 3), ("postgresql", 3), ("mariadb", 4)):
        answered(run, db, [[1]], [[2], [last]])
    got = shown(run)
    said = "In repeat 1, at index 1 of answers.jsonl, clickhouse gave [3] and mariadb gave [4]."
    assert said in got.text
    assert said in got.md.replace("\\", "")


def test_a_weak_agreement_says_so(shown, run):
    for db in ("clickhouse", "postgresql"):
        answered(run, db, [], 2000, [[1]])
    assert "3 pairs of answers, 1 of them empty, 1 of them by their row count" in shown(run).text


@pytest.mark.parametrize("lines", [[], [{"index": 0}], [{"index": 0, "row_count": 1, "rows": 7}]])
def test_missing_answers_are_no_agreement(shown, run, lines):
    answered(run, "clickhouse", [[1]])
    answered(run, "postgresql", [[1]]).rows[-1]["answers"] = lines
    assert shown(run).agreements[0]["outcome"] == "not compared"


def test_answers_beside_writers_are_not_compared(shown, run):
    for db, count in (("clickhouse", 1), ("postgresql", 2)):
        answered(run, db, [[count]]).ingest(db, [9], "q1", point="clients=1,cache=warm")
    assert shown(run).agreements[0]["outcome"] == "not compared"
