"""A board as one reader has set it: in which order, and against which model."""

from collections.abc import Callable
from dataclasses import dataclass

from gaia_core.embeddings.boards.catalog import OVERALL, Board
from gaia_core.embeddings.boards.ranking import BoardRow, RankedRow, Standings
from gaia_core.embeddings.fit.intervals import Estimate
from gaia_core.embeddings.submissions.names import GENES, RANDOM
from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.text import phrases


@dataclass(frozen=True)
class Order:
    """`key` is least for the best row."""

    name: str
    key: Callable[[RankedRow], float]


ORDERS = {
    "rank": Order("Score", lambda entry: entry.rank),
    "elo": Order("Elo", lambda entry: -entry.elo),
    "mean_rank": Order("Mean rank", lambda entry: entry.mean_rank),
}


@dataclass(frozen=True)
class BoardView:
    """Every difference is a row less the `reference`, which only a board of fewer than two rows lacks."""

    board: Board
    standings: Standings
    reference: RankedRow | None
    order: str

    @property
    def entries(self) -> list[RankedRow]:
        return sorted(self.standings.ranked, key=ORDERS[self.order].key)

    @property
    def rows(self) -> list[BoardRow]:
        """`entries`, and then the rows that are not ranked."""
        return [*self.entries, *self.standings.unranked]

    def difference(self, entry: RankedRow, column: str = OVERALL) -> Estimate | None:
        """A row less the reference in one column, paired by patient. The reference itself has none."""
        return difference(entry, self.reference, column)


def difference(entry: RankedRow, other: RankedRow | None, column: str = OVERALL) -> Estimate | None:
    """One row less another in a column, or None if there is no other."""
    return None if other is None or other is entry else entry.columns[column] - other.columns[column]


def view_board(board: Board, standings: Standings, against: str | None = None, order: str = "rank") -> BoardView:
    """The reference is the model named by `against`, or else the gene baseline, the random vectors or the leader."""
    reference = _named(standings, against) if against else _usual_reference(standings)
    return BoardView(board, standings, reference, find_order(order))


def find_order(name: str) -> str:
    """The id of an order, from that or from its name."""
    for id, order in ORDERS.items():
        if fold(name) in (id, fold(order.name)):
            return id
    raise InputError(f"There is no order {name}. Choose {phrases.listing(ORDERS, joiner='or')}.")


def _usual_reference(standings: Standings) -> RankedRow | None:
    if len(standings.ranked) < 2:
        return None
    return standings.entry(GENES) or standings.entry(RANDOM) or standings.ranked[0]


def _named(standings: Standings, name: str) -> RankedRow:
    if entry := standings.entry(name):
        return entry
    matches = [
        entry for entry in standings.ranked if name.casefold() in (entry.model.casefold(), entry.label.casefold())
    ]
    if len(matches) == 1:
        return matches[0]
    ranked = phrases.listing((f"“{entry.model}”" for entry in standings.ranked), 20) or "none"
    raise InputError(f"This board ranks no model called “{name}”. It ranks {ranked}.")
