"""Lakelet gives Spark's recorded answers; `dialect_cases.py` describes the files."""

import re

import pytest

from drivers.lakelet import LakeletError
from sql.dialect_cases import ERROR, FILES, FOLDER, read_cases


def _answers(lakelet, cases):
    """Yields each case's answer and error message. A process lasts until a case fails."""
    pending = list(reversed(cases))
    settings = []
    while pending:
        with lakelet.session() as session:
            for setting in settings:
                session.sql(setting)
            while pending:
                case = pending.pop()
                try:
                    result = session.sql(case.statement)
                except LakeletError as error:
                    yield case, ERROR, error.stderr
                    break
                if case.is_setting:
                    settings.append(case.statement)
                    continue
                names = list(result.records[0]) if case.asks_names else None
                yield case, case.spell(names, result.rows), ""


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_answers_are_sparks(lakelet, path):
    wrong = [
        f"{case.text}\n    Spark:   {case.answer}\n    Lakelet: {answer} {message.strip()}"
        for case, answer, message in _answers(lakelet, read_cases(path))
        if answer != (ERROR if case.is_refused else case.answer) or "INTERNAL" in message
    ]
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


def test_every_function_of_both_engines_has_a_case(lakelet):
    sparks = set((FOLDER / "spark_functions.txt").read_text().split())
    query = (
        "SELECT function_name FROM duckdb_functions() WHERE function_type NOT RLIKE 'table|pragma'"
    )
    shared = {name for (name,) in lakelet.rows(query) if name in sparks and name[0].isalpha()}
    text = " ".join(case.text for path in FILES for case in read_cases(path))
    assert len(shared) > 150
    assert shared - set(re.findall(r"(\w+)\(", text.lower())) == set()
