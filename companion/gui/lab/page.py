"""The Lab: setups, what to vary and what to measure, and the study that answers them."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QStackedWidget, QWidget

from companion.gui.context import Context
from companion.gui.lab.examples_card import ExamplesCard
from companion.gui.lab.question_card import QuestionCard
from companion.gui.lab.results_card import ResultsCard
from companion.gui.lab.setup_card import LabSetupCard
from companion.gui.models.background import Background
from companion.gui.widgets.layouts import column, row
from companion.lab.answering import answer_now_and_then
from companion.lab.examples import Example
from companion.lab.question import Question, Varied
from companion.lab.variables import EXTRA_MODIFIER

_BETWEEN_CARDS = 10


class LabPage(QWidget):
    """The Lab tab: the setups on the left, and on the right the question, above its answer or the worked examples."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._background = Background(self)
        self.setups = LabSetupCard(context)
        self.asking = QuestionCard()
        self.examples = ExamplesCard()
        self.results = ResultsCard(context)
        self._answers = QStackedWidget()
        self._answers.addWidget(self.examples)
        self._answers.addWidget(self.results)
        right = column(self.asking, self._answers, gap=_BETWEEN_CARDS, grow=self._answers)
        self.setLayout(row(self.setups, right, gap=_BETWEEN_CARDS, grow=right))

        self.question = Question(tuple(self.setups.setups))
        self.asking.show_question(self.question)
        self._connect_cards()

    def _connect_cards(self) -> None:
        """Make each edit ask the question again, and send the answers to the results card."""
        self.setups.changed.connect(self._follow_setups)
        self.asking.edited.connect(self._ask)
        self.examples.chosen.connect(self._start_from)
        self.examples.closed.connect(lambda: self._ask(self.question))
        self.results.examples_wanted.connect(lambda: self._answers.setCurrentWidget(self.examples))
        # Each study is a fuller version of the one before, so only the newest is shown.
        self._background.yielded.connect(lambda studies: self.results.show_answer(studies[-1]))
        self._background.failed.connect(self.results.show_answer)

    def _follow_setups(self) -> None:
        """Ask the question again with the changed setups."""
        previous = self.question
        setups = tuple(self.setups.setups)
        varied = list(previous.varied)
        if setups[0].game is not previous.setups[0].game:
            # In another game a control with the same key has other values, so the range over which it was varied is
            # forgotten. Only the extra modifier is the same in every game.
            for place, requested in enumerate(varied):
                if requested.key != EXTRA_MODIFIER:
                    varied[place] = Varied(requested.key)
        self._ask(replace(previous, setups=setups, varied=tuple(varied)))

    def _start_from(self, example: Example) -> None:
        """Replace the setups and the question with a worked example's, and start answering it."""
        self.setups.show_setups(example.question.setups)
        self._ask(example.question, example.title)

    def _ask(self, question: Question, title: str = "") -> None:
        """Show a question, and start working out its answer in the background. Only an example has a ``title``."""
        self.question = question
        self.asking.show_question(question)
        self.setups.mark_varied(question.varied_keys)
        self.results.await_study(title)
        self._answers.setCurrentWidget(self.results)
        # The job yields the study several times, as it fills in. Caches cannot be pickled for the worker.
        self._background.start(partial(answer_now_and_then, question.without_caches()))
