"""A roster as a spreadsheet holds it: perhaps a title, a row of headers, then one row a combatant."""

import csv
from collections.abc import Iterable
from io import StringIO
from itertools import islice
from typing import NamedTuple

from estoc_protocol.errors import Refusal
from estoc_protocol.text import slug
from estoc_server.cells import unguarded
from estoc_server.rosters.columns import Column, Columns
from estoc_server.rosters.draft import Draft
from estoc_server.rosters.roster import shown

TITLE_ROWS_MAX = 30
ROWS_MAX = 2000
COLUMNS_MAX = 256
TOTALS = ("total", "totaux", "totalgeneral", "grandtotal")
"""The first cell of a last row of sums, which is no combatant."""


class Broken(str):
    """Stands for a cell that has no value to give, and says why."""


class Row(NamedTuple):
    number: int
    cells: dict[int, str]
    """Those that are not empty, by column from 0."""


class Grid(NamedTuple):
    title: str
    rows: list[Row]


def filled(rows: Iterable[Row]) -> list[Row]:
    kept = list(islice((row for row in rows if row.cells), ROWS_MAX + 1))
    if len(kept) > ROWS_MAX or any(max(row.cells) >= COLUMNS_MAX for row in kept):
        raise Refusal("limit", f"a table has at most {ROWS_MAX} rows and {COLUMNS_MAX} columns")
    return kept


def csv_grid(text: str, columns: Columns) -> Grid:
    """Its separator is the one that makes the most known headers."""

    def known(separator: str) -> int:
        lines = islice(filter(str.strip, StringIO(text, newline=None)), TITLE_ROWS_MAX * 10)
        rows = (line.split(separator, COLUMNS_MAX) for line in lines)
        return max((len(_known(row, columns)) for row in rows), default=0)

    separator = max(",;\t|", key=known)
    # Not strict, which would refuse a space after a closing quote. The mark shows a quote left open.
    reader = csv.reader(StringIO(f"{text}\n\0", newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = filled(Row(number, _cells(cells)) for number, cells in enumerate(reader, 1))
    except csv.Error as error:
        raise Refusal("unreadable", f"line {reader.line_num} cannot be read as CSV: {error}") from None
    if (last := rows.pop()).cells != {0: "\0"}:
        raise Refusal("unreadable", f"row {last.number} opens a quote that is never closed")
    return Grid("", rows)


def _cells(texts: list[str]) -> dict[int, str]:
    return {index: unguarded(text.strip()) for index, text in enumerate(texts) if text.strip()}


def _known(headers: Iterable[str], columns: Columns) -> set[str]:
    return {column.path for header in headers if len(header) < 200 and (column := columns.find(header))}


def read_grids(draft: Draft, grids: list[Grid]) -> None:
    """Every worksheet that has headers. Others are taken for notes."""
    tables = []
    for grid in grids:
        known = [_known(row.cells.values(), draft.columns) for row in grid.rows[:TITLE_ROWS_MAX]]
        best = max(known, key=len, default=set())
        if len(best) > 1 or (best and len(grids) == 1):
            tables.append(Grid(grid.title, grid.rows[known.index(best) :]))
    if not tables:
        raise Refusal("unreadable", "no row of headers is found, such as: Name, Profile, Number, Side")
    for title, (head, *rows) in tables:
        prefix = f"{title}, " if len(grids) > 1 else ""
        headers = _headers(draft, f"{prefix}row {head.number}", head)
        if rows and is_total(rows[-1].cells.get(min(head.cells), "")):
            rows.pop()
        for row in rows:
            if row.cells != head.cells:
                _combatant(draft, f"{prefix}row {row.number}", row, head, headers)


def _headers(draft: Draft, where: str, head: Row) -> dict[int, Column]:
    headers: dict[int, Column] = {}
    for index, header in head.cells.items():
        if header.startswith("#"):
            continue
        column = draft.columns.find(header)
        if column is None:
            draft.unknown(where, f"the column {shown(header)} is unknown (a # before it skips it)", header)
        elif column in headers.values():
            draft.fault(where, f"the column {shown(header)} is given twice")
        else:
            headers[index] = column
    return headers


def _combatant(draft: Draft, where: str, row: Row, head: Row, headers: dict[int, Column]) -> None:
    if row.cells.get(0, "").startswith("#") and not isinstance(row.cells[0], Broken) and 0 in headers:
        return
    given = []
    for index, cell in row.cells.items():
        if index not in head.cells:
            draft.fault(f"{where}, column {index + 1}", f"{shown(cell)} stands under no header")
        elif index in headers and isinstance(cell, Broken):
            draft.fault(f"{where}, {head.cells[index]}", str(cell))
        elif index in headers:
            given.append((" ".join(head.cells[index].split()), headers[index], cell))
    name = next((cell for _, column, cell in given if column.path == "name"), "")
    if name and len(row.cells) == 1 < len(headers):
        advice = "give it a profile or a figure, remove the row, or begin it with #"
        draft.fault(where, f"{shown(name)} does not look like a combatant: {advice}")
    elif given:
        draft.add(where, given, cells=True)


def is_total(cell: str) -> bool:
    return slug(cell) in TOTALS and not cell.startswith('"')
