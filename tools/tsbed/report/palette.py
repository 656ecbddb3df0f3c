"""One colour for each database, by its place in the catalogue."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.colors import to_hex, to_rgb

from tsbed import catalogue
from tsbed.analysis.runs import Target

# Okabe and Ito's colours, which colour-blind readers can tell apart; their yellow is too pale.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#555555", "#999933")
# Shapes and dashes carry the same distinction into a black-and-white print.
MARKERS = "os^DvPX*<>h"
DASHES = ("-", "--", ":", "-.")
SHADES = (0, -0.45, 0.45, -0.7, 0.65, -0.22, 0.22)  # towards black, or white


@dataclass(frozen=True)
class Style:
    """How a target is drawn."""

    colour: str
    marker: str
    dashes: str


def _shade(colour: str, amount: float) -> str:
    if max(to_rgb(colour)) < 0.5:
        amount = -amount  # a dark colour has its clearest shades towards white
    red, green, blue = (part + abs(amount) * ((amount > 0) - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def styles(targets: Sequence[Target]) -> dict[Target, Style]:
    """Give a database its own colour, and its variants and other runs shades of it."""
    order = list(dict.fromkeys([*catalogue.databases(), *(each.database for each in targets)]))
    seen: Counter[str] = Counter()
    found = {}
    for target in sorted(targets, key=lambda target: target.db != target.database):
        index, nth = order.index(target.database), seen[target.database]
        seen[target.database] += 1
        found[target] = Style(
            _shade(COLOURS[index % len(COLOURS)], SHADES[nth % len(SHADES)]),
            MARKERS[(index + nth * len(DASHES)) % len(MARKERS)],
            DASHES[nth % len(DASHES)],
        )
    return {target: found[target] for target in targets}
