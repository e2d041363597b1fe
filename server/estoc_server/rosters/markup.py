"""Text copied from a wiki or a chat, without its markup. Tables get tabs."""

import html
import re

_FENCE = re.compile(r"\s*(?:```|~~~)\w*\s*")
_RULE = re.compile(r"(?=.*(?:--|==|:-|[─━═]))[\s|+:=\-\u2500-\u257f]+")
_SHORT_RULE = re.compile(r"(?=.*\|)[\s|:-]+")
_BARS = re.compile(r"(?<!\\)[|│┃║^]")
_QUOTED_CELL = re.compile(r"""(?<![^,;\t\r\n])"(?:[^"]|"")*+"(?![^,;\t\r\n])""")
_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]|\[([^\[\]]*)\]\((?:https?:|[/#.])[^()]*\)")
_EMPHASIS = re.compile(r"(\*\*|__|'''|`)(?=[^\s*])(.{1,200}?)\1")
_TAG = re.compile(r"</?(?:b|i|strong|em|br|small|span|center)\b[^<>]{0,200}>|\[/?[biu]\]", re.IGNORECASE)
_ATTRIBUTES = re.compile(r"""^\s*(?:\w+=(?:"[^"]*"|'[^']*'|\w+)\s*)+\|""")
_ROW_TAG = re.compile(r"[<\[]/?(?:tr|table)\b[^<>\[\]]{0,200}[>\]]", re.IGNORECASE)
_CELL_TAG = re.compile(r"[<\[]t[dh]\b[^<>\[\]]{0,200}[>\]]", re.IGNORECASE)
_ANY_TAG = re.compile(r"</?[a-z][^<>]{0,500}>|\[/t[dh]\]", re.IGNORECASE)
_ROWS_MAX = 10_000


def unfenced(text: str) -> str:
    """The text without the Markdown fence that comes around a copy from a chat."""
    fence = re.match(r"\s*(```\w*)", text)
    if fence is None or not text.rstrip().endswith("\n```"):
        return text
    return text[: fence.start(1)] + text.rstrip()[fence.end() : -3]


def plain_text(text: str) -> str:
    """The text without emphasis, tags and the targets of links."""
    text = _LINK.sub(lambda link: link[1] or link[2] or "", text)
    return _TAG.sub(" ", _EMPHASIS.sub(r"\2", text)).replace("&nbsp;", " ").strip(" ")


def tabbed(text: str) -> str:
    """The text with each table of a wiki, a forum, a web page or box drawing as lines of tabs."""
    bare = _QUOTED_CELL.sub('""', text)  # Markup within a spreadsheet's cell is that cell's own text.
    if re.search(r"^[ \t]*[<\[]table\b", bare, re.IGNORECASE | re.MULTILINE) and _CELL_TAG.search(bare):
        return "".join(map(_tagged_row, _ROW_TAG.split(text)))
    lines, bare_lines = (re.split(r"\r\n?|\n", each, maxsplit=_ROWS_MAX) for each in (text, bare))
    if any(line.lstrip().startswith("{|") for line in bare_lines):
        return "\n".join(_mediawiki(lines))
    lines, bare_lines = _with_long_rules(lines), _with_long_rules(bare_lines)
    head = next((line for line in bare_lines if _BARS.search(line) and re.search(r"\w", line)), "")
    if _has_frame(bare_lines, head) or any("|" in line and _RULE.fullmatch(line) for line in bare_lines):
        # Some wikis double the bars of their headers. Anywhere else, two bars are an empty cell.
        head = next((line for line in bare_lines if _is_framed(line) and re.search(r"\w", line)), head)
        is_doubled = "||" in head and "|" not in plain_text(head).replace("||", "")
        return "\n".join(_barred(line, is_doubled) for line in lines)
    if any(map(_FENCE.fullmatch, bare_lines)):
        return "\n".join("" if _FENCE.fullmatch(line) else line for line in lines)
    return text


def _with_long_rules(lines: list[str]) -> list[str]:
    """Markdown's rule may have one dash a column. Anywhere but under the headers, those are cells."""
    return [
        line.replace("-", "--")
        if "|" in above and "|" not in before and _SHORT_RULE.fullmatch(line)
        else line
        for before, above, line in zip(["", "", *lines], ["", *lines], lines, strict=False)
    ]


def _tagged_row(text: str) -> str:
    """A row of HTML or BBCode as one line. The text around a table keeps its lines."""
    _, *cells = _CELL_TAG.split(text)
    if not cells:
        return f"{around}\n" if (around := _ANY_TAG.sub("", text).strip()) else ""
    texts = (html.unescape(_ANY_TAG.sub("", plain_text(cell))) for cell in cells)
    return "\t".join(" ".join(cell.split()) for cell in texts) + "\n"


def _has_frame(lines: list[str], head: str) -> bool:
    """In CSV with bars, a row whose outer cells are empty looks framed, but has as many bars as the head."""
    bars = len(_BARS.findall(head))
    return _is_framed(head) or any(_is_framed(line) and len(_BARS.findall(line)) != bars for line in lines)


def _is_framed(line: str) -> bool:
    line = line.strip()
    return len(line) > 2 and bool(_BARS.match(line) and _BARS.match(line[-1]))


def _barred(line: str, is_doubled: bool) -> str:
    if _RULE.fullmatch(line) or _FENCE.fullmatch(line):
        return ""
    text = plain_text(line).strip()
    cells = _BARS.split(re.sub(r"(?<!\\)\|\|", "|", text) if is_doubled else text)
    if len(cells) == 1:
        return line
    start, end = int(not cells[0]), len(cells) - (not cells[-1])
    return "\t".join(cell.strip().replace("\\|", "|") for cell in cells[start:end])


def _mediawiki(lines: list[str]) -> list[str]:
    """A row's cells may each have a line: they are gathered on that of the first."""
    rows: list[list[str]] = []
    row: list[str] | None = None
    for line in map(str.strip, lines):
        rows.append([])
        if line.startswith(("{|", "|-", "|}")):
            row = None
        elif line.startswith(("|", "!")) and not line.startswith("|+"):
            row = rows[-1] if row is None else row
            row += [plain_text(_ATTRIBUTES.sub("", cell)) for cell in re.split(r"\|\||!!", line[1:])]
        else:
            rows[-1].append(plain_text(line.removeprefix("|+").strip("= ")))
    return ["\t".join(cells) for cells in rows]
