"""Dice notation: `text` sets the words aside, `grammar` builds the term, and `words` says what it means.

`advice` refuses words and other rollers' spellings that would otherwise be ignored, and `comparison` explains a bare
comparison. Both offer our spelling, which `offers` puts together. `unsupported` names the rules that we lack.
"""
