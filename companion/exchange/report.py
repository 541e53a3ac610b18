"""What an import did, in a few words, with the details apart."""

from dataclasses import dataclass, field

from companion.words import counted


@dataclass
class Report:
    """``news`` is always told. ``skipped`` and ``remarks`` are details, and ``broken`` files are errors."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    moves: int = 0
    monsters: int = 0
    news: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    legacy_files: dict[str, list[str]] = field(default_factory=dict)  # Their names, by an encoding that is not Unicode.

    @property
    def details(self) -> list[str]:
        """Each once, though a monster may be in several files."""
        return list(dict.fromkeys([*self.remarks, *(f"Skipped {line}" for line in self.skipped)]))

    @property
    def summary(self) -> str:
        noun = "character"
        if self.added and self.added == self.monsters:
            noun = "monster"
        counts = [f"{counted(self.added, noun)} added"]
        counts += [f"{n:,} {what}" for n, what in ((self.updated, "updated"), (self.unchanged, "already here")) if n]
        moves = ""
        if self.moves:
            moves = f"; {counted(self.moves, 'new move')}"
        skipped = [f"{counted(len(set(self.skipped)), 'thing')} skipped."] * bool(self.skipped)
        guesses = [
            f"Read as {encoding}: {names[0] if len(names) == 1 else counted(len(names), 'file')}."
            for encoding, names in self.legacy_files.items()
        ]
        if guesses:
            guesses.append("If a name looks wrong, undo the import, and save the file as UTF-8.")
        return " ".join([f"{', '.join(counts)}{moves}.", *skipped, *self.news, *guesses])
