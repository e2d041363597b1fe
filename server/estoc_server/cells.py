"""Users' text in a CSV cell, which a spreadsheet must not take for a formula."""

import re

# Text that already begins with apostrophes gets one more, so that `unguarded` is exact.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
