"""Earning experience, and spending it on advances, skills and careers."""

from typing import Annotated, Literal

from msgspec import Meta, to_builtins
from msgspec.structs import replace

from estoc_rules.table import (
    Command,
    Glossary,
    Happened,
    Id,
    Members,
    Name,
    Play,
    Refusal,
    folded,
    item_named,
    read_sheet,
    refusal_for,
    set_sheet,
    sheet_audience,
)
from estoc_rules.warhammer.library import SKILL_SHELF
from estoc_rules.warhammer.names import PACKAGE
from estoc_rules.warhammer.phrases import phrase
from estoc_rules.warhammer.sheet import SKILLS, XP_MAX, Advances, Sheet, xp_left

AWARD_MAX = 10_000
PRICE_XP = 100
"""What an advance, a skill or a new career costs."""
_RISE_BY_ONE = ("M", "F", "E", "B", "A")

Characteristic = Literal["M", "CC", "CT", "F", "E", "B", "I", "A", "Dex", "Cd", "Int", "Cl", "FM", "Soc"]


class AwardXp(Command, frozen=True, tag="award_xp"):
    """Give each member that many experience points."""

    members: Members
    amount: Annotated[int, Meta(ge=1, le=AWARD_MAX)]

    def decide(self, play: Play) -> None:
        for who in dict.fromkeys(self.members):
            sheet: Sheet = play.find(who, "members").sheet
            play.emit(Happened("earns_xp", who, values={"amount": self.amount}))
            set_sheet(play, who, replace(sheet, xp_earned=min(XP_MAX, (sheet.xp_earned or 0) + self.amount)))


class SpendXp(Command, frozen=True, tag="spend_xp"):
    """Between fights, buy one thing: an advance in a `stat`, a `skill`, or a `new_career`."""

    sender = "seat"
    needs_approval = True

    who: Id
    stat: Characteristic | None = None
    skill: Name | None = None
    new_career: Name | None = None

    def decide(self, play: Play) -> None:
        character = play.commanded(self.who)
        sheet: Sheet = character.sheet
        if play.game.fight is not None:
            raise Refusal("illegal", phrase("xp_between_fights"))
        if character.out in play.rules.deaths:
            raise Refusal("illegal", phrase("the_dead_learn_nothing", name=character.name), "who")
        bought, story, values = self._bought(sheet)
        if (left := xp_left(sheet)) < PRICE_XP:
            raise Refusal(
                "illegal", phrase("xp_short", name=character.name, left=left, price=PRICE_XP), "who"
            )
        bought = replace(bought, xp_spent=(sheet.xp_spent or 0) + PRICE_XP)
        plain = to_builtins(bought)
        # The library is secret, so only the GM gives out its skills.
        if self.skill and play.sender.role == "gm":
            plain = dict(SKILL_SHELF.equipped(plain, play.campaign, refresh=False))
        readable, faults = read_sheet(play.rules, play.game, plain)
        if readable is None:
            raise refusal_for("illegal", faults, "stat" if self.stat else "skill")
        play.emit(Happened(story, self.who, values=values, audience=sheet_audience(character)))
        set_sheet(play, self.who, readable)

    def _bought(self, sheet: Sheet) -> tuple[Sheet, str, dict[str, int | str]]:
        """The new sheet, with the key and the values of the line that tells it."""
        match self.stat, self.skill, self.new_career:
            case str(stat), None, None:
                raised = _advanced(sheet, stat)
                return raised, "takes_advance", {"stat": stat, "score": getattr(raised, stat)}
            case None, str(skill), None:
                return _with_skill(sheet, skill), "learns_skill", {"skill": skill}
            case None, None, str(career):
                return replace(sheet, present_career=career), "changes_career", {"career": career}
        raise Refusal("invalid", phrase("buy_one_thing"), "stat")


def _advanced(sheet: Sheet, stat: str) -> Sheet:
    """Advances of earlier careers count toward the present one's scheme. With no scheme, the GM judges."""
    rise = 1 if stat in _RISE_BY_ONE else 10
    earlier = sheet.advances_bought or Advances()
    taken = getattr(earlier, stat) + rise
    scheme = sheet.advances_allowed or Advances()
    if scheme != Advances() and taken > (most := getattr(scheme, stat)):
        raise Refusal("illegal", phrase("past_the_scheme", stat=stat, most=most), "stat")
    advances = replace(earlier, **{stat: taken})
    return replace(sheet, advances_bought=advances, **{stat: getattr(sheet, stat) + rise})


def _with_skill(sheet: Sheet, name: str) -> Sheet:
    """A skill that no rule plays goes among the other skills."""
    own = item_named(sheet.own_skills or (), name)
    played = own.name if own else Glossary(PACKAGE, SKILLS).key(name)
    others = sheet.other_skills or ()
    if played in sheet.skills or folded(name) in map(folded, others):
        raise Refusal("illegal", phrase("skill_is_known", skill=name), "skill")
    if played:
        return replace(sheet, skills=(*sheet.skills, played))
    return replace(sheet, other_skills=(*others, name))
