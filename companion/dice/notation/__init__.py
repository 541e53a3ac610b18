"""Dice notation: `text` sets the words aside, `grammar` builds the term, `words` says what it means."""
