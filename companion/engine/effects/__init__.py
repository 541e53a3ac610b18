"""What each outcome of a move does: the table's own words, read as clauses."""

MOST_EFFECT = 1000
