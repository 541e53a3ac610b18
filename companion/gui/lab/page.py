"""The Lab: setups, what to vary and what to measure, and the study that answers them."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QStackedWidget, QWidget

from companion.gui.context import Context
from companion.gui.lab.keeping import QuestionKeeper
from companion.gui.lab.question_card import QuestionCard
from companion.gui.lab.questions_card import QuestionsCard
from companion.gui.lab.results_card import ResultsCard
from companion.gui.lab.setup_card import LabSetupCard
from companion.gui.models.background import JobRunner
from companion.gui.widgets.layouts import column, row
from companion.lab.answering import answer_with_throttled_updates
from companion.lab.examples import example_for
from companion.lab.further_measures import DAMAGE
from companion.lab.question import Question, Varied
from companion.lab.variables import EXTRA_MODIFIER

_BETWEEN_CARDS = 10


class LabPage(QWidget):
    """The Lab tab: the setups on the left, and on the right the question, above its answer or the questions to open."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._background = JobRunner(self)
        self._keeper = QuestionKeeper(self, context)
        # Whether to save the open question when another replaces it. The Lab's first setup is not worth saving.
        self._set_aside_when_replaced = False
        self.setup_card = LabSetupCard(context)
        self.question_card = QuestionCard()  # What the open question varies and measures.
        self.questions_card = QuestionsCard()  # The examples and kept questions that can be opened.
        self.results_card = ResultsCard(context)
        self._questions_or_results = QStackedWidget()
        self._questions_or_results.addWidget(self.questions_card)
        self._questions_or_results.addWidget(self.results_card)
        right = column(
            self.question_card, self._questions_or_results, gap=_BETWEEN_CARDS, grow=self._questions_or_results
        )
        self.setLayout(row(self.setup_card, right, gap=_BETWEEN_CARDS, grow=right))
        self.question = Question(tuple(self.setup_card.setups))
        self.question_card.show_question(self.question)
        self._connect_cards()
        self._list_questions()
        if last := self._keeper.last_open():
            self._open(last)

    def open_file(self, path: Path, is_users_own: bool = False) -> None:
        """Open a question's file.

        The user's own question uses its homebrews as they are installed now. A friend's question uses the copies
        that are in its file.
        """
        if question := self._keeper.read(path, is_users_own):
            self._open(question)

    def _connect_cards(self) -> None:
        """Connect the cards' signals to what they ask for, and send the worker's answers to the results card."""
        # Editing the question.
        self.setup_card.changed.connect(self._follow_setups)
        self.question_card.edited.connect(self._make_current)

        # The list of kept questions and examples.
        self.questions_card.example_chosen.connect(lambda example: self._open(example.question))
        self.questions_card.kept_chosen.connect(lambda path: self.open_file(path, is_users_own=True))
        self.questions_card.delete_wanted.connect(self._delete)
        self.questions_card.file_wanted.connect(self._choose_file)
        self.questions_card.closed.connect(lambda: self._ask(self.question))

        # The results.
        self.results_card.questions_wanted.connect(self._list_questions)
        self.results_card.keep_wanted.connect(lambda: self._keeper.ask_name(self.question, self._make_current))
        self.results_card.file_wanted.connect(lambda: self._keeper.save_for_friend(self.question))
        self.results_card.renamed.connect(self._rename)
        # Each study is a fuller version of the one before, so only the newest is shown.
        self._background.yielded.connect(lambda studies: self.results_card.show_answer(studies[-1]))
        self._background.failed.connect(self.results_card.show_answer)

    def _list_questions(self) -> None:
        """Show the kept questions and the worked examples in place of the answer."""
        self.questions_card.show_kept(self._keeper.folder.names_by_path())
        self._questions_or_results.setCurrentWidget(self.questions_card)

    def _delete(self, path: Path) -> None:
        """Delete a kept question's file, and list the questions that are left."""
        if self._keeper.folder.has_copy_of(self.question):
            # ``path`` may be that copy. ``_open`` keeps the question that it replaces, which would undo the deletion.
            self._set_aside_when_replaced = False
        self._keeper.delete(path, after_undo=self._list_questions)
        self._list_questions()

    def _rename(self, custom_name_by_usual: dict[str, str]) -> None:
        """Give the open question the user's own names for its title, columns and setups."""
        question = self.question.with_custom_names(custom_name_by_usual)
        # Each setup holds its own name, so the card needs the renamed ones.
        self.setup_card.show_setups(question.setups)
        self._make_current(question)

    def _choose_file(self) -> None:
        """Ask for a question's file, such as one from a friend, and open it."""
        if path := self._keeper.choose_file():
            self.open_file(path)

    def _follow_setups(self) -> None:
        """Ask the question again with the changed setups."""
        previous = self.question
        setups = tuple(self.setup_card.setups)
        varied = list(previous.varied)
        if setups[0].game is not previous.setups[0].game:
            # In another game a control with the same key has other values, so the range over which it was varied is
            # forgotten. Only the extra modifier is the same in every game.
            for place, requested in enumerate(varied):
                if requested.key != EXTRA_MODIFIER:
                    varied[place] = Varied(requested.key)
        self._make_current(replace(previous, setups=setups, varied=tuple(varied)))

    def _open(self, question: Question) -> None:
        """Open another question, with its setups, unless the present one needs keeping and cannot be kept."""
        if self._set_aside_when_replaced:
            is_safe_to_replace = self._keeper.set_aside(self.question)
            if not is_safe_to_replace:
                return
        self.setup_card.show_setups(question.setups)
        self._make_current(question)

    def _make_current(self, question: Question) -> None:
        """Make this the open question, save it for the next start, and start working out its study."""
        self._set_aside_when_replaced = True
        self._keeper.remember_open(question)
        self._ask(question)

    def _ask(self, question: Question) -> None:
        """Show a question, and start working out its answer in the background."""
        self.question = question
        self.question_card.show_question(question)
        self.setup_card.mark_varied(question.varied_keys)
        self.setup_card.set_damage_field_visible(question.measure_key == DAMAGE.key)
        self.results_card.await_study(question, example_for(question))
        self._questions_or_results.setCurrentWidget(self.results_card)
        # The job yields the study several times, as it fills in. Caches cannot be pickled for the worker.
        self._background.start(partial(answer_with_throttled_updates, question.without_caches()))
