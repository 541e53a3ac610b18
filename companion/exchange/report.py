"""The report of an import: a short summary, and a separate list of details."""

from dataclasses import dataclass, field

from companion.words import counted


@dataclass
class Report:
    """What an import did.

    ``skipped`` and ``remarks`` go in the details. ``added`` counts monsters too. ``non_unicode_files_by_encoding`` has
    the names of files that were not Unicode, by encoding.
    """

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    new_move_count: int = 0
    added_monster_count: int = 0
    summary_notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    error_messages: list[str] = field(default_factory=list)
    non_unicode_files_by_encoding: dict[str, list[str]] = field(default_factory=dict)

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
        sentences += self.summary_notes
        for encoding, names in self.non_unicode_files_by_encoding.items():
            files = counted(len(names), "file")
            if len(names) == 1:
                files = names[0]
            sentences.append(f"Read as {encoding}: {files}.")
        if self.non_unicode_files_by_encoding:
            sentences.append("If a name looks wrong, undo the import, and save the file as UTF-8.")
        return " ".join(sentences)

    def _counts(self) -> str:
        """Return the sentence that counts what was added and updated."""
        characters = self.added - self.added_monster_count
        added = []
        nothing_was_added = not self.added  # The sentence then starts "0 characters added".
        if characters or nothing_was_added:
            added.append(counted(characters, "character"))
        if self.added_monster_count:
            added.append(counted(self.added_monster_count, "monster"))
        words = f"{' and '.join(added)} added"
        if self.updated:
            words += f", {self.updated:,} updated"
        if self.unchanged:
            words += f", {self.unchanged:,} already here"
        if self.new_move_count:
            words += f"; {counted(self.new_move_count, 'new move')}"
        return f"{words}."
