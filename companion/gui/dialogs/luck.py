"""“Are my dice cursed?”"""

from PySide6.QtWidgets import QWidget

from companion.dice.die import Die
from companion.gui.charts.tally import Count, TallyChart
from companion.gui.context import Context
from companion.gui.dialogs.frame import Dialog
from companion.gui.dialogs.progress import Progress
from companion.gui.widgets.basic import ComboBox, label, named
from companion.gui.widgets.layouts import STRETCH, Card, column, row
from companion.storage.luck import Luck, Tally


def show_luck(parent: QWidget, context: Context) -> None:
    tally = Tally()
    with context.notice.explaining():
        steps = tally.read(context.campaign.campaign.history)
        Progress(parent, "Counting the rolls", steps, lambda: LuckDialog(parent, context, tally).open())


class LuckDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, tally: Tally) -> None:
        super().__init__(parent, "Are my dice cursed?")
        self._tally = tally
        self.who, self.dice = named(ComboBox(), "Whose rolls"), named(ComboBox(), "Which dice")
        self.game, self.die = named(ComboBox(), "Game"), named(ComboBox(), "Die")
        rollers = [each for each in context.campaign.campaign.roster.everyone() if tally.knows(each.id)]
        self.who.offer({None: "The whole table"} | {each.id: each.name for each in rollers})
        self.dice.offer({False: "The app’s dice", True: "Real dice"})
        self.dice.setCurrentIndex(not tally.of(None, real=False).faces and bool(tally.of(None, real=True).faces))
        self.verdict = label(role="title", wrap=True)
        self.outcomes, self.faces = TallyChart(context.theme, "Outcomes seen"), TallyChart(context.theme, "Faces seen")
        cards = column(gap=10)
        for title, chooser, chart in (("Outcomes", self.game, self.outcomes), ("Faces", self.die, self.faces)):
            card = Card("tally")
            header = row(
                label(title, "heading"), chooser, STRETCH, label("bars: seen · dashed: expected", "muted"), gap=12
            )
            card.fill(column(header, chart, grow=chart))
            cards.addWidget(card)
            chooser.activated.connect(self._draw)
        scope = label("Secret and voided rolls are not counted.", "muted")
        self.fill(row(self.who, self.dice, STRETCH), self.verdict, cards, extra=(scope,), grow=cards)
        self.who.activated.connect(self._refresh)
        self.dice.activated.connect(self._refresh)
        self.resize(820, 660)
        self._refresh()

    @property
    def _luck(self) -> Luck:
        return self._tally.of(self.who.currentData(), self.dice.currentData())

    def _refresh(self) -> None:
        luck = self._luck
        self.verdict.setText(luck.verdict)
        self.game.offer({game: game for game in luck.outcomes})
        self.die.offer({die: die for die in sorted(luck.faces, key=lambda die: -luck.faces[die].total())})
        for chooser in (self.game, self.die):
            chooser.setVisible(chooser.count() > 0)
        self._draw()

    def _draw(self) -> None:
        outcomes = self._luck.outcomes.get(self.game.currentData(), {})
        self.outcomes.show_counts([Count(name, each.seen, each.expected, each.tone) for name, each in outcomes.items()])
        faces = []
        if name := self.die.currentData():
            seen, die = self._luck.faces[name], Die.named(name)
            faces = [Count(str(face), seen[face], seen.total() / die.sides, "mixed") for face in die.faces]
        self.faces.show_counts(faces)
