"""Commands on campaigns and files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from companion.gui.commands.homebrew import new_homebrew, open_homebrew_folder
from companion.gui.context import Context
from companion.gui.dialogs.progress import ProgressDialog
from companion.gui.keys import add_command
from companion.gui.widgets.basic import ComboBox, escape_ampersands, named
from companion.gui.widgets.dialog import Dialog, ask_text, show_message
from companion.gui.widgets.switch import Switch
from companion.storage.campaign import SUFFIX, campaigns_folder
from companion.words import counted

_IMPORTS = "Characters, heroes and monsters (*.json *.ds-hero *.drawsteel-hero);;All (*)"
# Each form's name in the dialog, and its file's suffix.
_HISTORY_FORMS = {"csv": ("CSV, for a spreadsheet", "csv"), "markdown": ("Markdown", "md"), "json": ("JSON", "json")}


class FileCommands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window = window
        self._context = context
        self._campaign = context.campaign
        self._notice = context.notice

    def fill_menu(self, menu: QMenu) -> None:
        """Add the commands for campaigns, then for importing and exporting, and then for homebrews."""
        window = self._window
        context = self._context
        campaign = self._campaign
        create = partial(ask_text, window, "New campaign", "Name", text="", submit=campaign.create)
        add_command(menu, "&New campaign…", create)
        add_command(menu, "&Open campaign…", self.choose_campaign, "open")
        self._list_recent(menu.addMenu("Re&cent campaigns"))
        rename = partial(ask_text, window, "Rename campaign", "Name", campaign.name, campaign.rename)
        add_command(menu, "&Rename campaign…", rename)
        add_command(menu, "Save &a copy…", self._save_copy)
        add_command(menu, "Campaign &settings…", self._show_settings)
        menu.addSeparator()
        add_command(menu, "&Import files…", self.choose_imports)
        add_command(menu, "Import a &folder…", self._choose_import_folder)
        add_command(menu, "&Export characters…", self._export_characters)
        add_command(menu, "Export &history…", self._export_history)
        menu.addSeparator()
        add_command(menu, "New home&brew…", lambda: new_homebrew(window, context))
        add_command(menu, "Open the homebrew fol&der", lambda: open_homebrew_folder(context))

    def open(self, path: Path) -> None:
        """Switch to the campaign in a file, or tell the user why it cannot be opened."""
        with self._notice.showing_errors():
            self._campaign.open(path)

    def open_sample(self) -> None:
        """Open the sample table, which is a campaign of its own. It is made the first time, or if it has been lost."""
        from companion.gameplay import sample  # Imported late, for a quicker start.

        settings = self._context.settings
        campaign = self._campaign
        with self._notice.showing_errors():
            sample_file = settings.preferences.sample  # It is not set until the sample has been made.
            if sample_file and (settings.folder / sample_file).is_file():
                campaign.open(settings.folder / sample_file)
            else:
                campaign.create(sample.NAME)
                self._context.results.act(sample.fill)
                settings.update(sample=campaign.path_in_settings)
            self._context.selection.choose(sample.ready_to_roll)

    def import_paths(self, paths: Sequence[Path]) -> None:
        """Import files or folders in the background, and then show the report."""
        # Imported late, for a quicker start.
        from companion.exchange.report import Report
        from companion.gameplay.campaign_jobs import import_files

        def finished(report: Report) -> None:
            """Show what the import did, with the details unfolded if a file could not be read."""
            self._campaign.poll()  # The import ran in another process, so read what it has written.
            lines = [f"Not read: {line}" for line in report.error_messages] + report.details
            summary = report.summary
            if report.added_monster_count:
                summary += " To bring monsters to the table, choose Characters > Monsters."
            if report.error_messages:
                summary += f" {counted(len(report.error_messages), 'file')} could not be read."
            show_message(self._window, "Import", summary, "\n".join(lines), unfolded=bool(report.error_messages))

        ProgressDialog(
            self._window, "Importing", self._campaign.make_worker_job(partial(import_files, paths)), finished
        ).start()

    def _save_copy(self) -> None:
        """Ask where to save a copy of the campaign, and have a worker write it."""
        from companion.gameplay.campaign_jobs import save_copy  # Imported late, for a quicker start.

        stem = f"{self._campaign.stored.path.stem} copy"
        if path := choose_destination(self._window, stem, SUFFIX.removeprefix(".")):
            job = self._campaign.make_worker_job(partial(save_copy, path))
            ProgressDialog(self._window, "Copying", job, lambda _: self._notice.tell(f"Saved {path}.")).start()

    def _show_settings(self) -> None:
        from companion.gui.dialogs.campaign_settings import (
            CampaignSettingsDialog,  # Imported late, for a quicker start.
        )

        CampaignSettingsDialog(self._window, self._context).open()

    def _list_recent(self, menu: QMenu) -> None:
        """Fill a menu with the campaigns that were open recently. It is greyed if there are none."""
        settings = self._context.settings
        for path, name in settings.preferences.recent.items():
            # A path is either relative to the data folder, or absolute, in which case joining leaves it as it is.
            add_command(menu, escape_ampersands(name), partial(self.open, settings.folder / path))
        menu.setEnabled(bool(settings.preferences.recent))

    def choose_campaign(self) -> None:
        """Ask for a campaign's file, and open it."""
        folder = str(campaigns_folder(self._context.settings.folder))
        name, _ = QFileDialog.getOpenFileName(self._window, "Open campaign", folder, f"Campaigns (*{SUFFIX});;All (*)")
        if name:
            self.open(Path(name))

    def choose_imports(self) -> None:
        """Ask for files of characters or monsters, and import them."""
        names, _ = QFileDialog.getOpenFileNames(self._window, "Import", str(Path.home()), _IMPORTS)
        if names:
            self.import_paths([Path(name) for name in names])

    def _choose_import_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Import a folder", str(Path.home())):
            self.import_paths([Path(name)])

    def _export_characters(self) -> None:
        """Ask where to save the character file, and have a worker write it."""
        from companion.gameplay.campaign_jobs import export_characters  # Imported late, for a quicker start.

        if path := choose_destination(self._window, "characters", "json"):
            job = self._campaign.make_worker_job(partial(export_characters, path))
            ProgressDialog(self._window, "Exporting", job, lambda _: self._notice.tell(f"Saved {path}.")).start()

    def _export_history(self) -> None:
        """Ask for a file format and what to include, and export the history."""
        # Imported late, for a quicker start.
        from companion.exchange.exports import FORMS_WITH_EVENTS
        from companion.gameplay.campaign_jobs import export_history

        forms = named(ComboBox(), "Format")  # Its data are the keys of ``_HISTORY_FORMS``.
        forms.set_options({form: words for form, (words, _) in _HISTORY_FORMS.items()})
        secrets = Switch("Include secret rolls", self._context.theme)

        events = Switch("Include changes to health, conditions and counters", self._context.theme)
        # Choosing a format resets that switch to the format's default.
        forms.currentIndexChanged.connect(lambda: events.setChecked(forms.currentData() in FORMS_WITH_EVENTS))

        def export() -> None:
            form = forms.currentData()
            _, suffix = _HISTORY_FORMS[form]
            if path := choose_destination(self._window, "history", suffix):
                write_file = partial(export_history, path, form, secrets.isChecked(), events.isChecked())
                job = self._campaign.make_worker_job(write_file)
                ProgressDialog(self._window, "Exporting", job, lambda _: self._notice.tell(f"Saved {path}.")).start()

        dialog = Dialog(self._window, "Export history")
        dialog.fill(forms, secrets, events, accept="Export", submit=export)
        has_more_than_the_gm = len(self._campaign.table.characters) > 1
        events.setVisible(has_more_than_the_gm)  # The GM is always a character, and has no health.
        dialog.open()


def choose_destination(parent: QWidget, stem: str, suffix: str) -> Path | None:
    """Ask where to save a file, and return its path; or None if the user cancels."""
    suggested = str(Path.home() / f"{stem}.{suffix}")
    name, _ = QFileDialog.getSaveFileName(parent, "Save", suggested, f"{suffix.upper()} (*.{suffix})")
    if not name:
        return None
    # Not every system's dialog adds a missing suffix, so it is added here. But if a file already has the completed
    # name, the name stays as typed: the dialog has not asked whether to replace that file.
    completed = Path(f"{name}.{suffix}")
    if Path(name).suffix or completed.exists():
        return Path(name)
    return completed
