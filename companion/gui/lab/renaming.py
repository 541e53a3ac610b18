"""The dialog in which a chart's title and the names of its series are edited."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QLineEdit, QWidget

from companion.gui.widgets.basic import label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import as_widget, column, scroll_area_for
from companion.words import tidy

_MOST_LETTERS = 120


def ask_names(
    parent: QWidget, texts: list[str], renamed: Mapping[str, str], submit: Callable[[dict[str, str]], object]
) -> None:
    """Ask what to show in place of each of a study's ``texts``, of which the title is the first.

    ``renamed`` has the present choices, and ``submit`` is given the new ones. An empty field keeps the usual text.
    """
    fields = {}
    for text in texts:
        line = QLineEdit(renamed.get(text, ""), placeholderText=text, maxLength=_MOST_LETTERS)
        fields[text] = named(line, text)
    title_field, *series_fields = fields.values()
    items: list[QWidget] = [label("Title", "heading"), title_field]
    if series_fields:
        items += [label("Series", "heading"), *series_fields]

    def save() -> None:
        typed = {text: tidy(field.text(), "A name", _MOST_LETTERS) for text, field in fields.items()}
        submit({text: name for text, name in typed.items() if name})

    dialog = Dialog(parent, "Rename the chart")
    area = scroll_area_for(as_widget(column(*items)))
    dialog.fill(area, accept="Save", submit=save, grow=area)
    dialog.open()
