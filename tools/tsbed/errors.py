"""The one error that reaches users as a sentence, not as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class TsbedError(Exception):
    """A refusal or failure. The message says what, where, and what to do next."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Return the remedy for an unknown word: the nearest known one, or else all of them."""
    choices = list(known)
    if close := get_close_matches(word, choices, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(choices)}."
