"""The two sides of each reading of the rulebook, in words."""

from typing import NamedTuple

from nwsim.language import msg, tr


class Reading(NamedTuple):
    question: str
    if_yes: str
    if_no: str


# Those that move the win rate most come first.
READINGS = {
    "die_clears_all": Reading(
        msg("A monster has two tokens of one power, and one die shows it. Do both tokens go?"),
        msg("a die removes all tokens of its power"),
        msg("a die removes one token"),
    ),
    "rescue_self": Reading(
        msg("You have missed. May you save yourself with a card of your own?"),
        msg("your own cards count after a miss"),
        msg(
            "after a miss only the others' cards count, but you may play your own before you throw"
        ),
    ),
    "monsters_block": Reading(
        msg("Your walk comes to a monster that is already face up. Must you stop there?"),
        msg("you must stop at every monster"),
        msg("you may walk past a face-up monster"),
    ),
    "win_after_last_card": Reading(
        msg("The last card has been drawn. Do you play on until someone must draw again?"),
        msg("you play on after the last card, and lose only when someone must draw again"),
        msg("you lose as soon as the last card is drawn"),
    ),
    "cards_outside_fights": Reading(
        msg("May you play a power card on a monster that nobody is fighting?"),
        msg("power and nightwatch cards also work on a face-up monster that nobody is fighting"),
        msg("power and nightwatch cards work only in a fight"),
    ),
    "dead_must_roll": Reading(
        msg("Must a dead hero roll the step die, even if that may use up the cards?"),
        msg("a dead hero must roll"),
        msg("a dead hero may skip a turn"),
    ),
    "turn_back": Reading(
        msg("May you turn round in the middle of a walk?"),
        msg("you may turn back during a walk"),
        msg("never turn back during a walk"),
    ),
    "may_wait": Reading(
        msg("May a living hero skip a turn?"),
        msg("a living hero may skip a turn, but not on a monster card"),
        msg("a living hero may not skip a turn"),
    ),
    "jump_after_roll": Reading(
        msg("You have rolled the step die. May you still play a Vega card in place of walking?"),
        msg("after any roll you may play a Vega card in place of walking"),
        msg("once you have rolled you may only jump with Vega if that roll drew a card"),
    ),
}


def reading_in_words(key: str, holds: bool) -> str:
    reading = READINGS[key.removeprefix("readings.")]
    return tr(reading.if_yes if holds else reading.if_no)
