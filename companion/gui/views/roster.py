"""The roster: heroes and foes. A click on a name chooses who rolls, and the ring beside it makes them a target."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from companion.engine.counters import FOES_SIDE, HEROES_SIDE, CounterRule
from companion.gameplay.choosing import sides
from companion.gameplay.choosing.selection import Selection
from companion.gui.commands.characters import CharacterCommands
from companion.gui.context import Context
from companion.gui.keys import key_for
from companion.gui.views.roster_row import Ring, RosterRow
from companion.gui.widgets.basic import button, label, literal, named
from companion.gui.widgets.layouts import STRETCH, Card, as_widget, clear, column, row, scrolling
from companion.storage.characters import GM_ID, Character
from companion.words import listed


class _Side(QWidget):
    """The heroes or the foes: a heading with its buttons, and a row for each character."""

    def __init__(self, context: Context, commands: CharacterCommands, foes: bool) -> None:
        super().__init__()
        self._context = context
        self._commands = commands
        self._foes = foes
        self._rows: dict[int, RosterRow] = {}
        self._column = column(gap=0)
        if foes:
            title = "Foes"
            noun = "foe"
        else:
            title = "Heroes"
            noun = "hero"
        self._all = named(
            button("All", self._target_all, "quiet"), f"Target all {title.lower()}", "Make them all targets, or none."
        )
        self._all.setCheckable(True)
        self._monsters = button(
            "Monsters…",
            commands.fight.find_monsters,
            "quiet",
            f"Bring monsters to the table ({key_for('monsters')}).",
        )
        self._counters: dict[str, QPushButton] = {}
        self._counter_row = row(gap=0)
        add = named(button("+", partial(commands.add, foes), "quiet"), f"Add a {noun}", f"Add a {noun}.")
        header = row(label(title, "heading"), STRETCH, self._counter_row, self._monsters, self._all, add, gap=0)
        header.setContentsMargins(8, 0, 0, 0)
        self.setLayout(column(header, self._column, gap=2))

    @property
    def characters(self) -> list[Character]:
        at_table = self._context.selection.now.table.at_table.values()
        return [character for character in at_table if character.foe == self._foes]

    @property
    def rings(self) -> list[Ring]:
        return [roster_row.ring for roster_row in self._rows.values() if roster_row.ring.isVisible()]

    def refresh(self, selection: Selection) -> None:
        characters = self.characters
        if [character.id for character in characters] != list(self._rows):
            clear(self._column)
            self._rows = {character.id: self._add_row(character.id) for character in characters}
        roll = selection.resolved
        targets = set(roll.members.values())
        reachable = {character.id for character in characters if selection.can_target(character.id)}
        for character in characters:
            self._show_character(selection, character)
            ring = self._rows[character.id].ring
            ring.setVisible(character.id in reachable)
            ring.setChecked(character.id in targets)
        self._all.setVisible(len(reachable) > 1 and bool(roll.targeting and roll.targeting.most > 1))
        self._all.setChecked(sides.whole_side_is_targeted(selection, self._foes))
        self._monsters.setVisible(self._foes and bool(selection.table.bestiary))
        self._show_counters(selection)

    def _show_character(self, selection: Selection, character: Character) -> None:
        game = selection.game
        roster_row = self._rows[character.id]
        stats = character.stats_in(game.id)
        detail = health_label = ""
        if character.id != GM_ID:
            detail = game.state_line(stats, character.foe)
        if game.fight and detail:
            health_label = game.fight.health.label
        roster_row.show_lines(character.name, detail, game.is_down(stats, character.foe), health_label)
        chosen = character is selection.character
        if chosen and not roster_row.isChecked():
            roster_row.come_into_view()
        roster_row.setChecked(chosen)

    def _show_counters(self, selection: Selection) -> None:
        """Give a button to each counter that this side shares under the table's rules."""
        game = selection.game
        table = selection.table
        side = HEROES_SIDE
        if self._foes:
            side = FOES_SIDE
        counters = table.shared_counters(game, side)
        if [counter.name for counter in counters] != list(self._counters):
            clear(self._counter_row)
            self._counters = {counter.name: self._counter_button(counter) for counter in counters}
        for counter in counters:
            text = counter.short_name or counter.name
            if (count := table.count_of(side, game.id, counter.name)) is not None:
                text += f" {count}"
            self._counters[counter.name].setText(literal(text))

    def _counter_button(self, counter: CounterRule) -> QPushButton:
        counter_button = button("", partial(self._commands.fight.ask_count, counter), "quiet")
        self._counter_row.addWidget(named(counter_button, counter.name, f"Count the {counter.name.lower()}."))
        counter_button.show()
        return counter_button

    def _add_row(self, character_id: int) -> RosterRow:
        roster_row = RosterRow(self._context.theme)
        selection = self._context.selection
        roster_row.clicked.connect(lambda: selection.choose(lambda now: now.with_character(character_id)))
        roster_row.menu_wanted.connect(partial(self._commands.offer_menu, character_id))
        roster_row.wounds.clicked.connect(lambda: self._commands.fight.edit_wounds(character_id))
        roster_row.ring.menu_wanted.connect(roster_row.menu_wanted)
        roster_row.ring.clicked.connect(lambda was_targeted: self._toggle_target(character_id, was_targeted))
        self._column.addWidget(roster_row)
        return roster_row

    def _toggle_target(self, character_id: int, was_targeted: bool) -> None:
        self._context.selection.adjust(lambda now: now.with_targeted([character_id], not was_targeted))

    def _target_all(self) -> None:
        on = self._all.isChecked()
        selection = self._context.selection
        selection.adjust(lambda now: sides.with_side(now, self._foes, on))
        targeted = selection.roll.members.values()
        whole_side = sides.in_the_fight(selection.now, self._foes)
        left_out = [character.name for character in whole_side if character.id not in targeted]
        if on and left_out:
            self._context.notice.tell(f"A roll takes at most {len(targeted)} targets. Left out: {listed(left_out)}.")


class RosterCard(Card):
    """The list of heroes and foes. It is hidden until there is a character."""

    def __init__(self, context: Context, commands: CharacterCommands) -> None:
        super().__init__("roster")
        self._context = context
        self._sides = [_Side(context, commands, foes) for foes in (False, True)]
        layout = column(scrolling(as_widget(column(*self._sides, STRETCH, gap=10))))
        self.fill(layout)
        layout.setContentsMargins(4, 10, 4, 6)
        context.selection.changed.connect(self.refresh)

    def choose(self, index: int) -> None:
        """Choose who rolls by their place in the roster."""
        ids = [character.id for side in self._sides for character in side.characters]
        if index < len(ids):
            self._context.selection.choose(lambda now: now.with_character(ids[index]))

    def focus_targets(self) -> None:
        """Give the keyboard to the first ring that is on, or else to the first on the other side."""
        heroes, foes = self._sides
        rings = foes.rings + heroes.rings
        if self._context.selection.now.character.foe:
            rings = heroes.rings + foes.rings
        checked = [ring for ring in rings if ring.isChecked()]
        if rings:
            (checked or rings)[0].setFocus()

    def refresh(self) -> None:
        selection = self._context.selection.now
        self.setVisible(selection.table.has_characters)
        if not self.isHidden():
            for side in self._sides:
                side.refresh(selection)
