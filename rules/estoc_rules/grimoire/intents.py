"""What the game's declarations have in common, and what it notes about a combatant during a fight."""

from estoc_rules.grimoire.revisions import THE_HIDDEN_ARE_LOST
from estoc_rules.table import Combatant, Figure, Game, Intent, Play, Record, Voice, declaration_of, knows


class Stance(Record, frozen=True, tag="grimoire_stance"):
    has_turned: bool = False
    spell_lost_in: int = 0
    """The last round in which a wound cost it a spell."""
    powers_used: tuple[str, ...] = ()
    auras_faced: tuple[str, ...] = ()


_DEFAULT_STANCE = Stance()


def stance_of(combatant: Combatant) -> Stance:
    return combatant.stance or _DEFAULT_STANCE


class BaseIntent(Intent, frozen=True):
    def speed(self, actor: Combatant) -> int:
        """What this intent adds to the actor's initiative, at a table that counts weapon speeds."""
        return 0

    def preview_figures(
        self, game: Game, actor: Combatant, voice: Voice, costs: list[Figure]
    ) -> list[Figure]:
        if not game.options.weapon_speed or not (speed := self.speed(actor)):
            return costs
        text = voice.say("preview", "slows", {"speed": speed})
        return [*costs, Figure("speed", voice.label("speed").capitalize(), text, speed)]

    def takes_both_hands(self, actor: Combatant) -> bool:
        return False

    def interrupt(self, play: Play, actor: Combatant) -> None:
        """Called when the actor is wounded before carrying out this intent."""


def declared_intent(game: Game, who: str) -> BaseIntent | None:
    declared = declaration_of(game, who)
    return declared if isinstance(declared, BaseIntent) else None


def round_of(game: Game) -> int:
    assert game.fight is not None
    return game.fight.round


def remaining_target(game: Game, actor: Combatant, who: str | None) -> Combatant | None:
    """A declared target, unless it has been removed or hidden since: walking up to it would give it away."""
    target = game.combatants.get(who or "")
    return None if target and THE_HIDDEN_ARE_LOST.in_force and not knows(game, actor, target) else target
