"""`estoc roll`: rolls an expression and shows every die."""

import re
import secrets

import click
import msgspec

from estoc_protocol.errors import Refusal
from estoc_rules.dice import RolledDie, Script, roll


class ExpressionCommand(click.Command):
    """Takes a word such as `-1d4` for part of the expression, where click would see an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {arg}" if re.match(r"-[0-9dD( ]", arg) else arg for arg in args])


def expression_of(words: tuple[str, ...]) -> str:
    return " ".join(word.strip() for word in words)


@click.command(cls=ExpressionCommand)
@click.argument("words", metavar="EXPR", nargs=-1, required=True)
@click.option("--faces", metavar="3,5", help="Faces that you rolled yourself, in order.")
@click.option("--json", "as_json", is_flag=True, help="Print the total and the dice as JSON.")
def command(words: tuple[str, ...], faces: str | None, as_json: bool) -> None:
    """Roll dice.

    EXPR is made of NdM, d%, whole numbers, + - * / and brackets. After a die, khN keeps the N highest,
    klN the N lowest, and ! rolls the highest face again and adds it. Dropped dice are shown in brackets.

    Example: estoc roll "4d6kh3 + 2"
    """
    expression = expression_of(words)
    if faces is None:
        rolled = roll(expression, _random_faces)
    else:
        script = Script(_read_faces(faces))
        rolled = roll(expression, script)
        script.finish()
    if as_json:
        click.echo(msgspec.json.encode({"expression": expression, **msgspec.structs.asdict(rolled)}).decode())
        return
    for pool in rolled.pools:
        click.echo(f"{pool.notation}: {' '.join(map(_shown, pool.dice))}")
    click.echo(f"{' '.join(expression.split())} = {click.style(rolled.total, bold=True)}")


def _random_faces(sides: int, count: int) -> list[int]:
    return [secrets.randbelow(sides) + 1 for _ in range(count)]


def _read_faces(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    for word in words:
        if not re.fullmatch(r"[0-9]{1,9}", word):
            raise Refusal("bad_dice", f"{word[:20]!r} is not a face: --faces takes numbers such as 3,5")
    return [int(word) for word in words]


def _shown(die: RolledDie) -> str:
    faces = "+".join(map(str, die.faces))
    return faces if die.kept else click.style(f"({faces})", dim=True)
