"""The stock sheets and the sample encounters, read from `data/`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import convert

from estoc_rules.d10.sheet import Sheet
from estoc_rules.table.entries import Entry
from estoc_rules.table.ruleset import Sample


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("estoc_rules.d10").joinpath("data", name).read_text(encoding="utf-8"))


@cache
def stock() -> dict[str, dict[str, Any]]:
    sheets = _read("stock.toml")
    convert(sheets, dict[str, Sheet])
    return sheets


@cache
def samples() -> dict[str, Sample]:
    encounters = _read("samples.toml")
    convert([encounter["entries"] for encounter in encounters.values()], list[list[Entry]])
    return {key: Sample(tuple(e["entries"]), tuple(e.get("commands", ()))) for key, e in encounters.items()}
