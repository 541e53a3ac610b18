"""The roster: heroes and foes. A click on a name chooses who rolls, and the ring beside it makes them a target."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from companion.gameplay.audience import Audience
from companion.gameplay.choosing import sides
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.fight.creature_view import CreatureView, creatures_in_view
from companion.gui.commands.characters import CharacterCommands
from companion.gui.context import Context
from companion.gui.keys import key_for
from companion.gui.views.roster_row import RosterRow, TargetRing
from companion.gui.widgets.basic import button, label, named
from companion.gui.widgets.layouts import STRETCH, Card, CardBacking, clear, column, row, scroll_area_for
from companion.storage.characters import GM, GM_ID
from companion.words import listed

_GM_PLACE = 0  # The GM's row is the first in the roster.


class _Side(QWidget):
    """The heroes or the foes: a heading with its buttons, and a row for each character."""

    def __init__(self, context: Context, commands: CharacterCommands, foes: bool) -> None:
        super().__init__()
        self._context = context
        self._commands = commands
        self._is_foes = foes
        self.rows: dict[int, RosterRow] = {}
        self._column = column(gap=0)
        if foes:
            title = "Foes"
            noun = "foe"
        else:
            title = "Heroes"
            noun = "hero"
        self._all_button = named(
            button("All", self._toggle_whole_side, "quiet"),
            f"Target all {title.lower()}",
            "Make them all targets, or none.",
        )
        self._all_button.setCheckable(True)
        self._monsters = button(  # ``show_choices`` hides it on the heroes' side.
            "Monsters…",
            commands.fight.find_monsters,
            "quiet",
            f"Bring monsters to the table ({key_for('monsters')}).",
        )
        add = named(button("+", partial(commands.add, foes), "quiet"), f"Add a {noun}", f"Add a {noun}.")
        header = row(label(title, "heading"), STRETCH, self._monsters, self._all_button, add, gap=0)
        header.setContentsMargins(8, 0, 0, 0)  # Left, top, right and bottom.
        self.setLayout(column(header, self._column, gap=2))

    @property
    def rings(self) -> list[TargetRing]:
        """The target rings that are shown: one for each creature on this side who can be targeted."""
        return [roster_row.target_ring for roster_row in self.rows.values() if not roster_row.target_ring.isHidden()]

    def show_creatures(self, creatures: Sequence[CreatureView], health_label: str) -> None:
        """Show the creatures who are on this side. The rows are rebuilt only if their ids or their order change."""
        own = [creature for creature in creatures if creature.foe == self._is_foes]
        ids_shown = list(self.rows)
        if [creature.id for creature in own] != ids_shown:
            clear(self._column)
            self.rows = {creature.id: self._add_row(creature) for creature in own}
        for creature in own:
            self.rows[creature.id].show_creature(creature, health_label)

    def show_choices(self, selection: Selection) -> None:
        """Mark who rolls and who is a target, and show the buttons that apply."""
        roll = selection.resolved
        targets = set(roll.target_ids_by_name.values())
        targetable = {character_id for character_id in self.rows if selection.can_target(character_id)}
        for character_id, roster_row in self.rows.items():
            _mark_as_roller(roster_row, chosen=character_id == selection.character.id)
            roster_row.target_ring.setVisible(character_id in targetable)
            roster_row.target_ring.setChecked(character_id in targets)
        takes_several_targets = bool(roll.targeting and roll.targeting.most_targets > 1)
        self._all_button.setVisible(len(targetable) > 1 and takes_several_targets)
        self._all_button.setChecked(sides.whole_side_is_targeted(selection, self._is_foes))
        self._monsters.setVisible(self._is_foes and bool(selection.table.bestiary))

    def _add_row(self, creature: CreatureView) -> RosterRow:
        """Add and return a character's row, with its name, wounds, ring and menu connected to their commands."""
        character_id = creature.id
        roster_row = RosterRow(self._context.theme, creature)
        selection = self._context.selection
        roster_row.clicked.connect(lambda: selection.choose(lambda now: now.with_character(character_id)))
        roster_row.menu_wanted.connect(partial(self._commands.offer_menu, character_id))
        roster_row.wounds_button.clicked.connect(lambda: self._commands.fight.edit_wounds(character_id))
        roster_row.target_ring.menu_wanted.connect(roster_row.menu_wanted)
        # A click leaves a ring's tick alone, so Qt passes the state that it had before.
        roster_row.target_ring.clicked.connect(lambda was_targeted: self._toggle_target(character_id, was_targeted))
        self._column.addWidget(roster_row)
        return roster_row

    def _toggle_target(self, character_id: int, was_targeted: bool) -> None:
        """Make a character a target, or stop targeting them, after a click on their ring."""
        self._context.selection.change_roll(lambda now: now.with_characters_targeted([character_id], not was_targeted))

    def _toggle_whole_side(self) -> None:
        """Target everyone on this side if the All button is ticked, or else none of them.

        The GM is told who is left out if the roll cannot take that many targets.
        """
        wants_all = self._all_button.isChecked()
        selection = self._context.selection
        selection.change_roll(lambda now: sides.with_side_targeted(now, self._is_foes, wants_all))
        target_ids = selection.roll.target_ids_by_name.values()
        whole_side = sides.targetable_on_side(selection.now, self._is_foes)
        left_out = [character.name for character in whole_side if character.id not in target_ids]
        if wants_all and left_out:
            self._context.notice.tell(f"A roll takes at most {len(target_ids)} targets. Left out: {listed(left_out)}.")


class RosterCard(Card):
    """The list of heroes and foes. It is hidden until there is a character."""

    def __init__(self, context: Context, commands: CharacterCommands) -> None:
        super().__init__("roster")
        self._context = context
        self._sides = [_Side(context, commands, foes=False), _Side(context, commands, foes=True)]
        self._drawn_from: object = None  # What the roster last showed, so that it is redrawn only after a change.
        # The GM's row is marked as down only so that it is dimmed.
        self._gm_row = RosterRow(context.theme, CreatureView(id=GM_ID, name="The GM rolls", foe=False, down=True))
        self._gm_row.target_ring.hide()
        named(self._gm_row, GM.name, "Roll as the GM, with no sheet.")
        self._gm_row.clicked.connect(lambda: self.choose(_GM_PLACE))
        self._gm_row.menu_wanted.connect(partial(commands.offer_menu, GM_ID))
        layout = column(scroll_area_for(CardBacking(column(self._gm_row, *self._sides, STRETCH, gap=2))))
        self.fill(layout)
        layout.setContentsMargins(4, 4, 4, 4)
        context.selection.changed.connect(self.refresh)
        context.odds.changed.connect(self._show_expected_losses)

    def choose(self, index: int) -> None:
        """Choose who rolls by their place in the roster, where 0 is the GM."""
        ids = [GM_ID]
        for side in self._sides:
            ids += side.rows.keys()
        if index < len(ids):
            self._context.selection.choose(lambda now: now.with_character(ids[index]))

    def focus_targets(self) -> None:
        """Move the keyboard's focus to the ring of the likeliest target."""
        if rings := self._rings_likeliest_first():
            rings[0].setFocus()

    def refresh(self) -> None:
        """Show who is at the table, if that has changed, and mark who rolls and who is a target."""
        selection = self._context.selection.now
        game = selection.game
        if not selection.table.has_characters:
            return
        if (selection.table, game) != self._drawn_from:
            self._drawn_from = (selection.table, game)
            creatures = creatures_in_view(game, Audience(selection.table, is_gm=True))
            health_label = ""
            if game.fight:
                health_label = game.fight.health_control.label
            for side in self._sides:
                side.show_creatures(creatures, health_label)
            self._show_expected_losses()
        _mark_as_roller(self._gm_row, chosen=selection.character.id == GM_ID)
        for side in self._sides:
            side.show_choices(selection)
        # Tab stops at only one target ring: the one that the user is likeliest to want.
        for place, ring in enumerate(self._rings_likeliest_first()):
            ring.set_tab_stop(place == 0)

    def _rings_likeliest_first(self) -> list[TargetRing]:
        """Return the visible rings: first the current targets', and then the rest, with enemies before allies."""
        heroes, foes = self._sides
        rings = foes.rings + heroes.rings
        if self._context.selection.now.character.foe:
            rings = heroes.rings + foes.rings
        rings_on = [ring for ring in rings if ring.isChecked()]
        rings_off = [ring for ring in rings if not ring.isChecked()]
        return rings_on + rings_off

    def _show_expected_losses(self) -> None:
        """Hatch on each target's bar the damage that the selected roll is expected to deal them."""
        prospects = self._context.odds.forecast.by_target
        losses = {}
        for name, character_id in self._context.selection.roll.target_ids_by_name.items():
            if name in prospects:
                losses[character_id] = prospects[name].expected_damage
        for side in self._sides:
            for character_id, roster_row in side.rows.items():
                roster_row.show_expected_loss(losses.get(character_id))


def _mark_as_roller(roster_row: RosterRow, chosen: bool) -> None:
    """Show whether a row is the roller's, and scroll to it if it has only now become that."""
    if chosen and not roster_row.isChecked():
        roster_row.come_into_view()
    roster_row.setChecked(chosen)
    roster_row.set_tab_stop(chosen)
    roster_row.wounds_button.set_tab_stop(chosen)
