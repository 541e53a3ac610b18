"""The “Are my dice cursed?” dialog, which compares what was rolled with what was expected."""

from PySide6.QtWidgets import QWidget

from companion.dice.die import Die
from companion.gameplay.campaign_jobs import count_luck
from companion.gameplay.history.luck import Luck, TableLuck
from companion.gui.charts.counts import Count, CountChart
from companion.gui.context import Context
from companion.gui.dialogs.progress import ProgressDialog
from companion.gui.widgets.basic import ComboBox, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, Card, column, row
from companion.words import counted


def show_luck(parent: QWidget, context: Context) -> None:
    """Count the campaign's rolls in a worker process, and then open the dialog on the counts."""
    job = context.campaign.make_worker_job(count_luck)
    ProgressDialog(parent, "Counting the rolls", job, lambda counts: LuckDialog(parent, context, counts).open()).start()


class LuckDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, table_luck: TableLuck) -> None:
        super().__init__(parent, "Are my dice cursed?")
        self._table_luck = table_luck
        self._make_whose_rolls_dropdowns(context)
        self.verdict = label(role="title", wrap=True)
        self.game_dropdown = named(ComboBox(), "Game")
        self.die_dropdown = named(ComboBox(), "Die")
        self.outcomes_chart = CountChart(context.theme, "Outcomes seen")
        self.faces_chart = CountChart(context.theme, "Faces seen")
        cards = column(
            self._chart_card("Outcomes", self.game_dropdown, self.outcomes_chart),
            self._chart_card("Faces", self.die_dropdown, self.faces_chart),
            gap=10,
        )
        self._footnote = label(role="muted")  # Says which rolls are not counted.
        self.fill(row(self.who, self.dice, STRETCH), self.verdict, cards, extra=(self._footnote,), grow=cards)
        self.who.activated.connect(self._refresh)
        self.dice.activated.connect(self._refresh)
        self.resize(context.theme.px(820), context.theme.px(660))
        self._refresh()

    def _make_whose_rolls_dropdowns(self, context: Context) -> None:
        """Make the dropdowns that pick the rolls to judge: whose they are, and whether the dice were real."""
        luck = self._table_luck
        self.who = named(ComboBox(), "Whose rolls")
        self.dice = named(ComboBox(), "Which dice")
        rollers = [
            character for character in context.campaign.stored.roster.everyone() if luck.has_rolls_by(character.id)
        ]
        # Each option's key is passed to ``luck_of``: a character's id or None for all, and whether the dice were real.
        self.who.set_options({None: "The whole table"} | {roller.id: roller.name for roller in rollers})
        self.dice.set_options({False: "The app’s dice", True: "Real dice"})
        only_real_dice = luck.luck_of(None, real=True).faces and not luck.luck_of(None, real=False).faces
        if only_real_dice:
            self.dice.setCurrentText("Real dice")

    def _chart_card(self, title: str, chooser: ComboBox, chart: CountChart) -> Card:
        """Return a card with a chart, under its title and the dropdown that chooses what it shows."""
        card = Card("counts")
        legend = label("bars: seen · dashed: expected", "muted")
        header = row(label(title, "heading"), chooser, STRETCH, legend, gap=12)
        card.fill(column(header, chart, grow=chart))
        chooser.activated.connect(self._draw)
        return card

    @property
    def _luck(self) -> Luck:
        """The counts for the roller and the kind of dice that are chosen in the dropdowns."""
        return self._table_luck.luck_of(self.who.currentData(), self.dice.currentData())

    def _refresh(self) -> None:
        """Show the verdict on the chosen rolls, and offer their games and dice, the most thrown die first."""
        luck = self._luck
        self.verdict.setText(luck.verdict)
        footnote = "Secret and voided rolls are not counted."
        if luck.without_odds:
            footnote += f" For {counted(luck.without_odds, 'roll')} with unknown odds, only the faces count."
        self._footnote.setText(footnote)
        self.game_dropdown.set_options({game: game for game in luck.outcomes})
        throws_by_die = {die: face_counts.total() for die, face_counts in luck.faces.items()}
        most_thrown_first = sorted(throws_by_die, key=lambda die: -throws_by_die[die])
        self.die_dropdown.set_options({die: die for die in most_thrown_first})
        for chooser in (self.game_dropdown, self.die_dropdown):
            chooser.setVisible(chooser.count() > 0)
        self._draw()

    def _draw(self) -> None:
        """Chart what was seen beside what was expected, for the chosen game's outcomes and the chosen die's faces."""
        outcomes = self._luck.outcomes.get(self.game_dropdown.currentData(), {})
        self.outcomes_chart.show_counts(
            [Count(name, count.seen, count.expected, count.tone) for name, count in outcomes.items()]
        )
        faces = []
        if name := self.die_dropdown.currentData():
            seen = self._luck.faces[name]
            die = Die.named(name)
            expected_of_each = seen.total() / die.sides
            faces = [
                Count(name=str(face), seen=seen[face], expected=expected_of_each, tone="mixed") for face in die.faces
            ]
        self.faces_chart.show_counts(faces)
