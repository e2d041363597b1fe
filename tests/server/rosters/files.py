"""Roster files to read, and what reading them gives."""

from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import Workbook

from estoc_protocol.errors import Refusal
from estoc_server.rosters.reading import read_roster

EXAMPLES = Path(__file__).parents[3] / "examples" / "rosters"


def entries(content, name="party.csv", ruleset="warhammer"):
    content = content.encode() if isinstance(content, str) else content
    return list(read_roster(name, content, ruleset).entries)


def refusal(*arguments, **options):
    with pytest.raises(Refusal) as raised:
        entries(*arguments, **options)
    return raised.value


def faults(*arguments, **options):
    return {fault.path: fault.message for fault in refusal(*arguments, **options).faults}


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    book.save(file := BytesIO())
    return file.getvalue()
