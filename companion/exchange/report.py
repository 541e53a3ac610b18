"""The report of an import: a short summary, and a separate list of details."""

from dataclasses import dataclass, field

from companion.words import counted


@dataclass
class Report:
    """What an import did.

    ``news`` goes in the summary, ``skipped`` and ``remarks`` go in the details, and ``broken`` are errors.
    ``added`` includes the ``monsters``. ``legacy_files`` has the names of files that were not Unicode, by encoding.
    """

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    moves: int = 0
    monsters: int = 0
    news: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    legacy_files: dict[str, list[str]] = field(default_factory=dict)

    @property
    def details(self) -> list[str]:
        """The remarks and what was skipped. Each is told once, though a monster may be in several files."""
        lines = self.remarks + [f"Skipped {line}" for line in self.skipped]
        return list(dict.fromkeys(lines))

    @property
    def summary(self) -> str:
        """A few sentences on what the import did, and on any file that was not in UTF-8."""
        sentences = [self._counts()]
        if self.skipped:
            distinct_skipped = set(self.skipped)
            sentences.append(f"{counted(len(distinct_skipped), 'thing')} skipped.")
        sentences += self.news
        for encoding, names in self.legacy_files.items():
            files = counted(len(names), "file")
            if len(names) == 1:
                files = names[0]
            sentences.append(f"Read as {encoding}: {files}.")
        if self.legacy_files:
            sentences.append("If a name looks wrong, undo the import, and save the file as UTF-8.")
        return " ".join(sentences)

    def _counts(self) -> str:
        """Return the sentence that counts what was added and updated."""
        characters = self.added - self.monsters
        added = []
        nothing_was_added = not self.added  # The sentence then starts "0 characters added".
        if characters or nothing_was_added:
            added.append(counted(characters, "character"))
        if self.monsters:
            added.append(counted(self.monsters, "monster"))
        words = f"{' and '.join(added)} added"
        if self.updated:
            words += f", {self.updated:,} updated"
        if self.unchanged:
            words += f", {self.unchanged:,} already here"
        if self.moves:
            words += f"; {counted(self.moves, 'new move')}"
        return f"{words}."
