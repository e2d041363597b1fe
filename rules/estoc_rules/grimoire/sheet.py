"""What users write: sheets, spells and special attacks, and the table's options."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from estoc_protocol.wire import Name
from estoc_rules.table.records import Count, Record
from estoc_rules.table.state import Modifier, Options

LEVEL_MAX = 40
HP_MAX = 1_000_000
XP_MAX = 1_000_000_000
TARGETS_MAX = 50

ClassName = Literal[
    "guerrier", "paladin", "rodeur", "clerc", "moine", "druide", "chaman",
    "mage", "illusionniste", "voleur", "barde",
]  # fmt: skip
Ability = Literal["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
Save = Literal["paralysis", "wands", "petrification", "breath", "spells"]
Talent = Literal[
    "pick_pockets", "open_locks", "find_traps", "move_silently", "hide",
    "hear_noise", "climb", "read_languages",
]  # fmt: skip
Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
WeaponKind = Literal["edged", "piercing", "blunt"]
Nature = Literal[
    "fire", "cold", "lightning", "sleep", "charm", "hold", "fear", "poison", "disease", "death", "drain"
]
State = Literal[
    "paralysed", "asleep", "stunned", "prone", "off_balance", "surprised", "invisible", "hasted", "slowed",
    "higher_ground", "set_against_charge", "slippery", "deep_water", "waiting",
    "encumbered", "hands_full", "diseased",
]  # fmt: skip

CLASSES: tuple[ClassName, ...] = get_args(ClassName)
ABILITIES: tuple[Ability, ...] = get_args(Ability)
SAVES: tuple[Save, ...] = get_args(Save)
TALENTS: tuple[Talent, ...] = get_args(Talent)
STATES: tuple[State, ...] = get_args(State)
STATS = ("to_hit", "damage", "armour_class", "saves", "initiative", "movement", "level", "youth", *ABILITIES)

Level = Annotated[int, Meta(ge=0, le=LEVEL_MAX)]
Score = Annotated[int, Meta(ge=1, le=25)]
Shift = Annotated[int, Meta(ge=-100, le=100)]
Small = Annotated[int, Meta(ge=0, le=1000)]
Names = Annotated[tuple[Name, ...], Meta(max_length=64)]
Slots = Annotated[tuple[Annotated[int, Meta(ge=0, le=20)], ...], Meta(max_length=9)]


class Power(Record, frozen=True, kw_only=True):
    """A spell or a special attack."""

    name: Name
    wizard_level: Annotated[int, Meta(ge=0, le=9)] = 0
    priest_level: Annotated[int, Meta(ge=0, le=9)] = 0
    casting_time: Small = 0
    range: Small = 20
    """In metres. At 0, only its user."""
    targets: Annotated[int, Meta(ge=1, le=TARGETS_MAX)] = 1
    uses: Small = 0
    """How often a fight, when it costs no slot. 0 is without limit."""
    helps: bool = False
    nature: Nature | None = None
    spares: Name | None = None
    """A race, with its sub-races."""
    hit_dice_max: Level | None = None
    save: Save | None = None
    easier_by: Shift = 0
    """Lowers the number to reach: the source's save "at -2" is 2 here."""
    on_save: Literal["negate", "half"] = "negate"
    damage: Name | None = None
    heals: Name | None = None
    per_levels: Level = 0
    """The dice are rolled once for each so many levels begun, `times_max` times at most."""
    times_max: Annotated[int, Meta(ge=1, le=20)] = 10
    states: Annotated[tuple[State, ...], Meta(max_length=8)] = ()
    modifiers: Annotated[tuple[Modifier, ...], Meta(max_length=8)] = ()
    rounds: Name | None = None
    rounds_per_level: Small = 0
    lasting: bool = False
    """The condition outlives the fight."""
    drains: Literal["level", "strength", "youth"] | None = None
    drain: Name = "1"
    takes_out: Literal["dead", "petrified", "routed"] | None = None


class NaturalAttack(Record, frozen=True):
    name: Name
    damage: Name | None = None
    kind: WeaponKind = "edged"
    power: Name | None = None
    """A special attack that comes with each hit."""


class SaveBonuses(Record, frozen=True):
    """A race's resistances, which lower the number to reach, or its weaknesses if negative."""

    paralysis: Shift = 0
    wands: Shift = 0
    petrification: Shift = 0
    breath: Shift = 0
    spells: Shift = 0


class Talents(Record, frozen=True):
    pick_pockets: Shift = 0
    open_locks: Shift = 0
    find_traps: Shift = 0
    move_silently: Shift = 0
    hide: Shift = 0
    hear_noise: Shift = 0
    climb: Shift = 0
    read_languages: Shift = 0


class Sheet(Record, frozen=True, kw_only=True, cache_hash=True):
    """A character has a level in one to three classes. A monster has hit dice."""

    race: Name | None = None
    alignment: Literal["good", "neutral", "evil"] = "neutral"
    size: Size = "medium"

    guerrier: Level = 0
    paladin: Level = 0
    rodeur: Level = 0
    clerc: Level = 0
    moine: Level = 0
    druide: Level = 0
    chaman: Level = 0
    mage: Level = 0
    illusionniste: Level = 0
    voleur: Level = 0
    barde: Level = 0
    xp: Annotated[int, Meta(ge=0, le=XP_MAX)] = 0
    """Over all classes. 0 stands for just enough for its levels."""
    hp: Annotated[int, Meta(ge=0, le=HP_MAX)] = 0
    """0 stands for the average of its dice."""
    gold: Count = 0

    strength: Score = 10
    exceptional_strength: Annotated[int, Meta(ge=0, le=100)] = 0
    dexterity: Score = 10
    constitution: Score = 10
    intelligence: Score = 10
    wisdom: Score = 10
    charisma: Score = 10

    weapons: Annotated[tuple[Name, ...], Meta(max_length=12)] = ()
    specialisation: Name | None = None
    armour: Name | None = None
    shield: bool = False
    encumbered: bool = False
    spells: Names = ()
    wizard_slots: Slots = ()
    priest_slots: Slots = ()
    talents: Talents = Talents()
    """The points spent on each."""
    race_talents: Talents = Talents()
    save_bonuses: SaveBonuses = SaveBonuses()

    hit_dice: Level = 0
    hit_dice_bonus: Shift = 0
    armour_class: Annotated[int, Meta(ge=-20, le=10)] = 10
    """With no armour on."""
    thac0: Shift | None = None
    movement: Small | None = None
    attacks: Annotated[tuple[NaturalAttack, ...], Meta(max_length=12)] = ()
    powers: Names = ()
    auras: Annotated[tuple[Name, ...], Meta(max_length=4)] = ()
    own_powers: Annotated[tuple[Power, ...], Meta(max_length=32)] = ()
    undead: Name | None = None
    """The row of the turning table that it is read on."""
    mindless: bool = False
    strikes_last: bool = False
    regeneration: Small = 0
    immunities: Annotated[tuple[Nature, ...], Meta(max_length=16)] = ()
    halves: Annotated[tuple[WeaponKind, ...], Meta(max_length=3)] = ()
    needs_magic: bool = False
    silver: Literal["nothing", "half", "full"] = "nothing"
    """What silver does to one that otherwise needs a magic weapon."""


class TableOptions(Options, frozen=True, kw_only=True):
    weapon_speed: bool = False
    """Weapon speeds and casting times add to initiative."""
    deaths_door: bool = False
    """A character falls unconscious at 0 hit points, and dies at -10."""
    outdoors: bool = False
    """There is room to run."""
