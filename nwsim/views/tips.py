"""The tips of `ai/tips.py`, in words for a child of eight."""

from typing import NamedTuple

from nwsim.language import msg


class TipWords(NamedTuple):
    title: str
    text: str  # all that the table does differently
    pictures: tuple[str, str]


TIP_WORDS = {
    "wait_for_a_card": TipWords(
        msg("Wait for a card"),
        msg(
            "Only fight a monster if one of you has a power card that matches it. Walk to such a "
            "monster or to a face-down card, or as near as you can. Keep off other monsters if you "
            "can. Stop doing this when the pile is down to 5 cards."
        ),
        ("monster", "hand"),
    ),
    "mind_the_last_life": TipWords(
        msg("Mind your last life"),
        msg(
            "Do you have just one life? Then only fight a monster if one of you has a power card "
            "that matches it. Walk to such a monster or to a face-down card, or as near as you "
            "can. Keep off other monsters if you can. Stop doing this when the pile is down to 5 "
            "cards."
        ),
        ("life", "hand"),
    ),
    "hurry_at_the_end": TipWords(
        msg("Hurry at the end"),
        msg(
            "Is the pile down to 5 cards? Then fight every monster that your dice or anyone's "
            "power card can hit. Walk to such a monster or to a face-down card, or as near as you "
            "can. Keep off other monsters if you can."
        ),
        ("clock", "sword"),
    ),
    "jump_at_the_end": TipWords(
        msg("Keep Vega for the end"),
        msg(
            "Do not jump in your turn until the pile is down to 5 cards. After that, if you are "
            "not on a monster, use anyone's Vega to jump to a monster that one of you has a power "
            "card for."
        ),
        ("clock", "vega"),
    ),
    "help_after_a_miss": TipWords(
        msg("Missed? Help each other"),
        msg(
            "Did you throw and take no token? Look in every hand. If someone may play a power "
            "card that matches the monster, play it."
        ),
        ("die", "hand"),
    ),
    "keep_cards_after_a_hit": TipWords(
        msg("Hit? Keep your cards"),
        msg(
            "Did the dice or a card just take a token from the monster? Then play no more cards "
            "in this fight, even if they could finish it off."
        ),
        ("token", "hand"),
    ),
    "heal_in_time": TipWords(
        msg("Heal in time"),
        msg(
            "At the start of each turn, look who has the fewest lives. Is that one life or none? "
            "Then use anyone's bandage on that hero."
        ),
        ("life", "bandage"),
    ),
    "discard_tiles_first": TipWords(
        msg("Keep the good cards"),
        msg(
            "Do you have to throw a card away? Then pick a crossroad card. If you have none, pick "
            "Vega if you have that."
        ),
        ("crossroad", "vega"),
    ),
}
