"""The commands of every game, as types for a program to send."""

from estoc_rules.table.asides import Note, Roll
from estoc_rules.table.conditions import AddEffect, EndEffect, PassTime
from estoc_rules.table.entries import Add, AddStock, Entry
from estoc_rules.table.fights import Delay, EndFight, NextRound, PauseFight, StartFight
from estoc_rules.table.intents import Confirm, StopRepeating, Wait
from estoc_rules.table.lifecycle import Close, Disclose, SetOptions
from estoc_rules.table.overrides import EditSheet, GiveTurn, ModifyRoll, Redeclare, SetGauge, SetOut, SetStat
from estoc_rules.table.prompts import Answer, GiveOrder
from estoc_rules.table.roster import ChangeSide, HandOver, Place, Position, Remove, Rename, SetVisibility
from estoc_rules.table.seats import AllowDice, RemoveSeat
from estoc_rules.table.undo import Redo, Undo

__all__ = [
    "Add",
    "AddEffect",
    "AddStock",
    "AllowDice",
    "Answer",
    "ChangeSide",
    "Close",
    "Confirm",
    "Delay",
    "Disclose",
    "EditSheet",
    "EndEffect",
    "EndFight",
    "Entry",
    "GiveOrder",
    "GiveTurn",
    "HandOver",
    "ModifyRoll",
    "NextRound",
    "Note",
    "PassTime",
    "PauseFight",
    "Place",
    "Position",
    "Redeclare",
    "Redo",
    "Remove",
    "RemoveSeat",
    "Rename",
    "Roll",
    "SetGauge",
    "SetOptions",
    "SetOut",
    "SetStat",
    "SetVisibility",
    "StartFight",
    "StopRepeating",
    "Undo",
    "Wait",
]
