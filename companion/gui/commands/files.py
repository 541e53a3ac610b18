"""Commands on campaigns and files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from companion.gui.commands.homebrew import new_homebrew, open_homebrew_folder
from companion.gui.commands.keys import add_command
from companion.gui.context import Context
from companion.gui.dialogs.frame import Dialog, ask_text, show_message
from companion.gui.dialogs.progress import Progress
from companion.gui.panel.fields import Switch
from companion.gui.widgets.basic import ComboBox, literal, named
from companion.storage.campaign import SUFFIX, campaigns_folder
from companion.storage.files import write_file

_HISTORY_FORMS = {"csv": ("CSV, for a spreadsheet", "csv"), "markdown": ("Markdown", "md"), "json": ("JSON", "json")}


class FileCommands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window, self._context = window, context
        self._live, self._notice = context.live, context.notice
        live = context.live
        self.menu = menu = QMenu("&File", window)
        add_command(menu, "&New campaign…", lambda: ask_text(window, "New campaign", "Name", "", live.create))
        add_command(menu, "&Open campaign…", self._choose_campaign, "open")
        self._recent = menu.addMenu("Re&cent campaigns")
        add_command(
            menu, "&Rename campaign…", lambda: ask_text(window, "Rename campaign", "Name", live.name, live.rename)
        )
        menu.addSeparator()
        add_command(menu, "&Import files…", self._choose_imports)
        add_command(menu, "Import a &folder…", self._choose_import_folder)
        add_command(menu, "&Export characters…", self._export_characters)
        add_command(menu, "Export &history…", self._ask_export)
        menu.addSeparator()
        add_command(menu, "New home&brew…", lambda: new_homebrew(window, context))
        add_command(menu, "Open the homebrew fol&der", lambda: open_homebrew_folder(context))
        menu.aboutToShow.connect(self._list_recent)

    def open(self, path: Path) -> None:
        with self._notice.explaining():
            self._live.open(path)

    def import_paths(self, paths: Sequence[Path]) -> None:
        from companion.exchange.importing import Report, import_paths

        report = Report()

        def finished() -> None:
            self._live.refresh()
            lines = [f"Not read: {line}" for line in report.broken] + [f"Skipped: {line}" for line in report.skipped]
            hint = " Monsters wait under Monsters… until you bring them to the table." * bool(report.monsters)
            show_message(self._window, "Import", report.summary + hint, "\n".join(lines))

        Progress(self._window, "Importing", import_paths(self._live.campaign, paths, report), finished)

    def _list_recent(self) -> None:
        self._recent.clear()
        settings = self._context.settings
        for key, name in settings.now.recent.items():
            add_command(self._recent, literal(name), partial(self.open, settings.folder / key))
        self._recent.setEnabled(bool(settings.now.recent))

    def _choose_campaign(self) -> None:
        folder = str(campaigns_folder(self._context.settings.folder))
        if name := QFileDialog.getOpenFileName(
            self._window, "Open campaign", folder, f"Campaigns (*{SUFFIX});;All (*)"
        )[0]:
            self.open(Path(name))

    def _choose_imports(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._window, "Import", str(Path.home()), "JSON (*.json);;All (*)")[0]:
            self.import_paths([Path(name) for name in names])

    def _choose_import_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Import a folder", str(Path.home())):
            self.import_paths([Path(name)])

    def _export_characters(self) -> None:
        from companion.exchange.character_file import character_file_text

        if path := choose_destination(self._window, "characters", "json"):
            with self._notice.explaining():
                write_file(path, character_file_text(self._live.characters).encode())
                self._notice.tell(f"Saved {path}.")

    def _ask_export(self) -> None:
        from companion.exchange.exports import export_to

        forms = named(ComboBox(), "Format")
        forms.offer({form: words for form, (words, _) in _HISTORY_FORMS.items()})
        secrets = Switch("Include secret rolls", self._context.theme)

        def export() -> None:
            if path := choose_destination(self._window, "history", _HISTORY_FORMS[forms.currentData()][1]):
                steps = export_to(path, self._live.campaign.history, forms.currentData(), secrets.isChecked())
                Progress(self._window, "Exporting", steps, lambda: self._notice.tell(f"Saved {path}."))

        dialog = Dialog(self._window, "Export history")
        dialog.fill(forms, secrets, accept="Export", submit=export)
        dialog.open()


def choose_destination(parent: QWidget, stem: str, suffix: str) -> Path | None:
    suggested = str(Path.home() / f"{stem}.{suffix}")
    name = QFileDialog.getSaveFileName(parent, "Export", suggested, f"{suffix.upper()} (*.{suffix})")[0]
    return Path(name) if name else None
