"""Splits SQL text into statements, with Spark's own lexer, which knows every kind of quote."""

from collections.abc import Iterator
from typing import Any

from pyspark.errors import ParseException
from pyspark.sql import SparkSession


def split_statements(spark: SparkSession, text: str) -> list[str]:
    """A script, from BEGIN to its END, is one statement, whatever semicolons it holds."""
    statements: list[str] = []
    script_start = None
    for start, end, begins_a_script in _pieces(spark, text):
        if script_start is None and not begins_a_script:
            statements.append(text[start:end].strip())
            continue
        script_start = start if script_start is None else script_start
        if _is_complete(spark, script := text[script_start:end].strip()):
            statements.append(script)
            script_start = None
    return statements if script_start is None else [*statements, text[script_start:].strip()]


def _pieces(spark: SparkSession, text: str) -> Iterator[tuple[int, int, bool]]:
    """Each stretch between semicolons that holds more than comments, and if BEGIN opens it."""
    jvm: Any = spark._jvm
    antlr, parser = jvm.org.antlr.v4.runtime, jvm.org.apache.spark.sql.catalyst.parser
    lexer = parser.SqlBaseLexer(parser.UpperCaseCharStream(antlr.CharStreams.fromString(text)))
    tokens = antlr.CommonTokenStream(lexer)
    tokens.fill()
    last = tokens.size() - 1
    semicolons = tokens.getTokens(0, last, parser.SqlBaseLexer.SEMICOLON) or []
    start = 0
    tokens.seek(0)
    for ending in (*semicolons, tokens.get(last)):
        first, end = tokens.LT(1), ending.getStartIndex()  # LT passes over comments and spaces
        # The lexer takes a comment that is never closed for a whole one, and the parser objects.
        if first.getStartIndex() < end or (end == len(text) and _ends_in_open_comment(lexer)):
            yield start, end, first.getText().upper() == "BEGIN"
        start = end + 1
        tokens.seek(min(ending.getTokenIndex() + 1, last))


def _ends_in_open_comment(lexer: Any) -> bool:
    return bool(lexer.getClass().getField("has_unclosed_bracketed_comment").get(lexer))


def _is_complete(spark: SparkSession, script: str) -> bool:
    try:
        spark._jsparkSession.sessionState().sqlParser().parsePlan(script)
    except ParseException:
        return False
    return True
