"""Talents and lore: a d100 at or under the score."""

from estoc_rules.grimoire.checks import roll_under
from estoc_rules.grimoire.phrases import phrase
from estoc_rules.grimoire.stats import lore_terms, reaction, talent_terms
from estoc_rules.grimoire.vocabulary import Shift, Talent
from estoc_rules.table import Call, Combatant, Happened, Id, Play, Refusal, Step, nonzero, total

_PER_REACTION_POINT = 5


class _OwnTest(Call, frozen=True, kw_only=True):
    """A test that players may roll by themselves."""

    sender = "seat"
    gm_fields = ()


class UseTalent(Step, frozen=True, tag="use_talent"):
    who: str
    talent: Talent
    target: str | None = None
    add: int = 0

    def run(self, play: Play) -> None:
        terms = talent_terms(play[self.who].sheet, self.talent)
        if not terms:
            play.emit(Happened("lacks_talent", self.who, values={"talent": self.talent}))
            return
        wariness = reaction(play[self.target]) if self.target and self.talent == "pick_pockets" else 0
        terms += nonzero(("victims_reaction", -_PER_REACTION_POINT * wariness), ("gm_modifier", self.add))
        roll_under(play, self.who, self.talent, terms, least=1, target=self.target)


class CallTalent(_OwnTest, frozen=True, kw_only=True, tag="call_talent"):
    """A test of a talent. For picking pockets, `target` is the victim."""

    talent: Talent
    target: Id | None = None
    add: Shift = 0

    def step(self, play: Play, combatant: Combatant) -> Step:
        if self.add and play.sender.role != "gm":
            raise Refusal("forbidden", phrase("only_gm_modifies"), "add")
        if self.target:
            play.find(self.target, "target")
        if len(self.members) == 1 and not talent_terms(combatant.sheet, self.talent):
            raise Refusal(
                "illegal", phrase("lacks_talent", name=combatant.name, talent=self.talent), "talent"
            )
        return UseTalent(combatant.id, self.talent, self.target, self.add)


class Identify(Step, frozen=True, tag="identify"):
    who: str
    relic: bool = False

    def run(self, play: Play) -> None:
        terms = lore_terms(play[self.who])
        if self.relic:
            terms += nonzero(("relic", total(terms) // 2 - total(terms)))
        roll_under(play, self.who, "lore", terms)


class CallLore(_OwnTest, frozen=True, kw_only=True, tag="call_lore"):
    """Identify an object. A relic halves the score."""

    relic: bool = False

    def step(self, play: Play, combatant: Combatant) -> Step:
        return Identify(combatant.id, self.relic)
