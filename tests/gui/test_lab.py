import csv
import xml.etree.ElementTree as ET
from itertools import combinations

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QToolTip

from companion.lab.examples import EXAMPLES
from tests.statblocks import write


@pytest.fixture
def designer(gm):
    gm.press("Ctrl+5")
    return gm


def results(user):
    """The card, once its study is complete."""
    card = user.window.tabs.lab.results_card
    user.wait(lambda: bool(card.study and card.study.complete))
    user.settle()
    return card


def figures(user):
    card = results(user)
    if not card.table.isVisible():
        user.click("Table")
    model = card.table.model()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]


def finding(user):
    return results(user).finding.text()


def options(user, name):
    box = user.find(name)
    return [box.itemText(at) for at in range(box.count())]


def test_is_boost_secretly_broken(designer):
    designer.choose("Game", "Kung Fu Demigods")
    designer.choose("Vary", "Trait die, both sides")
    designer.click("Compare with another setup", "Boosted")
    rows = figures(designer)
    assert (rows[0], rows[-1]) == (["d4", "41.41%", "78.32%"], ["d12", "47.21%", "77.59%"])
    assert not designer.find("Trait die: d8").isEnabled()


def test_how_many_bonus_dice_equal_a_boost(designer):
    designer.choose("Game", "Kung Fu Demigods")
    designer.choose("Vary", "Bonus dice")
    designer.choose("Also vary", "Boosted")
    plain, boosted = figures(designer)
    assert (plain[2:5], boosted[1]) == (["63.37%", "73.8%", "80.35%"], "77.7%")
    designer.click("Chart")
    assert {"63.37%", "73.8%", "80.35%", "77.7%"} < {each.words for each in designer.find("Lab chart").drawing.texts}


def test_does_a_champion_challenge_a_whole_team(gm, cli, tmp_path):
    def fighter(name, die, **more):
        return {"name": name, "rolls": [{"name": "Kick", "system": "kung-fu", "setup": {"die": die}}], **more}

    team = [fighter(name, die) for name, die in (("Mei", 12), ("Bo", 10), ("Lan", 10), ("Shu", 8))]
    ogre = fighter("Ogre", 10, foe=True, stats={"kung-fu": {"champion": True}})
    document = {"format": "table-companion-characters", "version": 2, "characters": [*team, ogre]}
    cli("import", write(tmp_path / "team.json", document))
    gm.wait(lambda: bool(gm.all("Ogre")))
    gm.press("Ctrl+3")
    gm.click("Ogre", "Target all heroes")
    gm.press("Ctrl+5")
    gm.click("From the table")
    assert figures(gm)[-1] == ["Beats all", "52.04%"]
    assert "From the table: Ogre · Kick" in gm.reads()

    gm.choose("Vary", "Champion")
    assert figures(gm)[1][-1] == "52.04%"
    gm.choose("Odds for", "Shu")
    assert results(gm).study.spreadsheet()[0] == ["Champion", "You lose", "Tie", "You win"]


def test_what_difficulty_gives_about_65(designer):
    designer.choose("Game", "Runepunk")
    designer.type("Modifier", 4)
    designer.choose("Vary", "Difficulty")
    designer.choose("Measure", "Any success")
    designer.type("Solve for", 65)
    assert finding(designer) == "The closest to 65% is Difficulty Hard -3, at 65.53%. So set the difficulty to Hard -3."
    designer.choose("Measure", "At least Success 2")
    assert finding(designer) == "The closest to 65% is Difficulty Routine +3, at 74.24%."


def test_how_easily_modifiers_carry_tier_1_to_tier_3(designer):
    designer.choose("Rules", "2d6 draft")
    designer.click("Compare with another setup")
    designer.type("Bonus", 5)
    designer.choose("Measure", "Before and after, on the same dice")
    assert figures(designer)[0] == ["Tier 1", "2.78%", "25%", "30.56%"]

    designer.choose("Game", "Dice with tiers")
    designer.click("Compare with another setup")
    designer.choose("Game", "Power Roll")
    designer.choose("Vary", "Extra modifier")
    designer.type("Vary: from", 0)
    assert [row[-1] for row in figures(designer)[::3]] == ["30.56%", "12.5%", "0%"]


def test_the_five_questions_are_offered_first_as_worked_examples(designer):
    findings = []
    for example in EXAMPLES:
        designer.click(example.title)
        findings.append(finding(designer).partition(" So ")[0])
        assert finding(designer).endswith(example.word_conclusion(results(designer).study))
        designer.click("Questions")
    assert findings == [
        "A (Boosted off): from 41.41% at d4 to 47.21% at d12. B (Boosted on): from 78.32% at d4 to 77.59% at d12.",
        "Boosted is worth between 2 and 3 bonus dice.",
        "52.04% for Beats all.",
        "The closest to 65% is Difficulty Hard -3, at 65.53%.",
        "Of all throws, this many go from Tier 1 to Tier 3. A: 30.56%. B: 12.5%. C: 0%.",
    ]


def test_an_example_can_be_changed_and_then_loses_its_title(designer):
    designer.click(EXAMPLES[4].title)
    designer.type("Vary: to", 6)
    assert finding(designer) == "Of all throws, this many go from Tier 1 to Tier 3. A: 41.67%. B: 23.44%. C: 10%."
    assert EXAMPLES[4].title not in designer.reads()


def test_two_unlike_games_show_what_they_share(designer):
    designer.click("Compare with another setup")
    designer.choose("Game", "Runepunk")
    assert [row[1:3] for row in figures(designer)] == [["45%", "+10"], ["56.14%", "+9.4"]]
    designer.click("Remove this setup")
    assert figures(designer)[0] == ["Tier 1", "55%"]


def test_the_figures_are_under_the_pointer(designer):
    designer.choose("Game", "Runepunk")
    designer.choose("Vary", "Difficulty")
    chart = results(designer).chart.canvas
    name = next(each for each in chart.drawing.texts if each.words == "Mythical -30")
    QTest.mouseMove(chart, name.area.center().toPoint())
    designer.wait(lambda: "Mythical -30" in QToolTip.text())
    assert "Success 4: 1 in " in QToolTip.text()


def test_a_sweep_fills_in_while_the_window_goes_on(designer):
    designer.choose("Game", "Dice")
    designer.choose("Vary", "Target")
    designer.type("Expression", "2000d6")
    card = designer.window.tabs.lab.results_card
    designer.wait(lambda: bool(card.study and not card.study.complete))
    assert card.study.cell_text((len(card.study.rows) - 1, 0)) == "…"
    assert not designer.find("Export CSV").isEnabled()


def test_a_mistake_is_named_and_the_question_outlasts_it(designer):
    designer.choose("Game", "Dice")
    designer.choose("Vary", "Target")
    designer.type("Expression", "3d")
    designer.wait(lambda: "Column 2" in designer.reads())
    designer.type("Expression", "3d6")
    assert figures(designer)[-1] == ["18", "99.54%", "0.46%"]


def test_the_table_follows_studies_of_other_shapes(designer):
    designer.choose("Vary", "Banes")
    assert len(figures(designer)[0]) == 4
    designer.choose("Game", "Kung Fu Demigods")
    designer.choose("Vary", "Boosted")
    assert len(figures(designer)) == 2
    designer.choose("Game", "Dice")
    assert figures(designer)[5] == ["7", "16.67%"]


def test_a_span_is_not_carried_to_another_games_control(designer):
    designer.choose("Game", "Runepunk")
    designer.choose("Vary", "Difficulty")
    designer.choose("Vary: from", "Hard -3")
    designer.choose("Game", "Power Roll")
    designer.choose("Rules", "Draw Steel")
    assert [row[0] for row in figures(designer)] == ["Easy", "Medium", "Hard"]


def test_large_text_does_not_widen_the_window(designer):
    designer.press(*["Ctrl+="] * 6)
    designer.click(EXAMPLES[3].title)
    designer.choose("Vary", "Nothing")
    designer.choose("Measure", "The same tiers on other dice")
    results(designer)
    assert designer.window.size().toTuple() == (1280, 720)


def test_huge_totals_do_not_overflow_the_sweep(designer):
    designer.choose("Game", "Dice")
    designer.type("Expression", "d6*10000000000")
    designer.choose("Vary", "Target")
    assert figures(designer) == [["999999", "0%", "100%"]]


@pytest.mark.parametrize(
    ("example", "first_lines"),
    [
        (0, [["Trait die, both sides", "A: Boosted off", "B: Boosted on"], ["d4", "0.4140625", "0.783203125"]]),
        (1, [["Boosted", "Bonus dice: 0", "Bonus dice: 1"], ["off", "0.4580078125", "0.63372802734375"]]),
        (2, [["Outcome", "Chance"], ["Beats none", "0.04660029921875"]]),
        (3, [["Difficulty", "Any success"], ["Easy +5", str(1723 / 1728)]]),
        (
            4,
            [
                ["Setup", "Before (Extra modifier 0)", "After (Extra modifier +5): Tier 1"],
                ["A: Power Roll, rules 2d6 draft", "Tier 1", str(1 / 36)],
            ],
        ),
    ],
)
def test_every_kind_of_study_exports(designer, save_as, example, first_lines):
    designer.click(EXAMPLES[example].title)
    drawing, paths = results(designer).chart.canvas.drawing, {}
    for form in ("PNG", "SVG", "CSV"):
        paths[form] = save_as(f"lab.{form}")
        designer.click(f"Export {form}")
    assert QImage(str(paths["PNG"])).width() > 1000
    words = "".join(ET.parse(paths["SVG"]).getroot().itertext()).split()
    assert {word for each in drawing.texts for word in each.words.split()} | set(finding(designer).split()) <= set(
        words
    )
    assert [line[:3] for line in csv.reader(paths["CSV"].read_text("utf-8-sig").splitlines())][:2] == first_lines


def test_matched_thresholds_are_saved_as_a_homebrew(designer):
    designer.choose("Rules", "2d6 draft")
    designer.choose("Measure", "The same tiers on other dice")
    designer.type("New dice", "2d10")
    assert "2d10 at 12 and 17" in finding(designer)
    designer.click("Save as a homebrew…")
    designer.answer("Name", "Matched")
    assert (designer.window.tabs.currentIndex(), designer.odds) == (5, ["55%", "35%", "10%"])


def test_a_homebrew_is_studied_again_when_it_is_saved(designer, folder):
    path = folder / "homebrew" / "coin.toml"
    path.parent.mkdir(exist_ok=True)
    text = 'version = 1\nname = "<b>Coin"\ndice = "d4"\noutcomes = [{ id = "no" }, { id = "yes", from = 3 }]'
    path.write_text(text)
    designer.wait(lambda: "<b>Coin" in options(designer, "Game"))
    designer.choose("Game", "<b>Coin")
    assert figures(designer)[1] == ["Yes", "50%"]
    path.write_text(text.replace("d4", "d10"))
    designer.wait(lambda: figures(designer)[1] == ["Yes", "80%"])


def assert_the_chart_is_whole(chart):
    drawing = chart.canvas.drawing
    assert chart.canvas.width() <= chart.viewport().width()
    inks = []
    for text in drawing.texts:
        assert not text.flags & Qt.TextFlag.TextWrapAnywhere.value, text.words
        ink = drawing.theme.metrics(text.size, text.bold).boundingRect(text.area, text.flags, text.words)
        assert text.area.adjusted(-1, -1, 1, 1).contains(ink), text.words
        assert QRectF(chart.canvas.rect()).adjusted(-1, -1, 1, 1).contains(ink), text.words
        inks.append((ink.adjusted(1, 1, -1, -1), text.words))
    assert [(one[1], other[1]) for one, other in combinations(inks, 2) if one[0].intersects(other[0])] == []


def assert_the_table_is_whole(table):
    model = table.model()
    for at in range(model.columnCount()):
        longest = max((word for line in model.lines for word in line[at].split()), key=len)
        assert table.fontMetrics().horizontalAdvance(longest) + 8 <= table.columnWidth(at), longest


def assert_what_shows_is_whole(card):
    if card.chart.isVisible():
        assert_the_chart_is_whole(card.chart)
    if card.table.isVisible():
        assert_the_table_is_whole(card.table)


def assert_nothing_is_cut(user):
    """Checks whichever of the chart and the table is showing, and then the other, which is left showing."""
    card = results(user)
    assert user.window.size().toTuple() == (1280, 720)
    assert_what_shows_is_whole(card)
    if not card.table.isVisible():
        user.click("Table")
        assert_the_table_is_whole(card.table)
    elif not card.chart.isVisible():
        user.click("Chart")
        assert_the_chart_is_whole(card.chart)
    for box in filter(QComboBox.isVisible, user.window.tabs.lab.question_card.findChildren(QComboBox)):
        assert box.width() >= box.sizeHint().width(), box.accessibleName()
    form = user.window.tabs.lab.setup_card.findChildren(QAbstractButton)
    shown = [(each.visibleRegion().boundingRect().width(), each.width()) for each in form if each.isVisible()]
    assert all(visible in (0, whole) for visible, whole in shown)


SCENES = {
    "Power Roll": (1, [], ["Bonus", "Edges"]),
    "a test": (1, ["Korva", "Test"], ["Difficulty", "Banes"]),
    "an ability on eight": (1, ["Korva", "Quake", "Target all foes"], ["Edges", "Characteristic"]),
    "a group test": (1, ["Test", "Test: Group", "Target all heroes"], ["Bonus, every hero", "Difficulty"]),
    "Runepunk": (2, [], ["Difficulty", "Modifier"]),
    "a Runepunk contest": (2, ["Korva", "Target Warden"], ["Modifier", "Reaction per level"]),
    "a squad": (2, ["Reed Archers"], ["Difficulty", "Minions"]),
    "a duel": (3, [], ["Trait die", "Opponent: Trait die"]),
    "a team": (3, ["Korva", "Target all foes"], ["Bonus dice", "Team size (the first listed)"]),
    "plain dice": (4, [], ["Target", "Modifier"]),
}


def every_study(user, tab, choices, variables):
    """Sets up each kind of study of a scene in turn, for one setup and then for two."""
    user.press(f"Ctrl+{tab}")
    user.click(*choices)
    user.press("Ctrl+5")
    user.click("From the table")
    for _ in range(2):
        for name, variable in (("Vary", "Nothing"), ("Vary", variables[0]), ("Also vary", variables[1])):
            user.choose(name, variable)
            measures = options(user, "Measure")
            for measure in dict.fromkeys(measures[:2] + measures[-2:]):
                user.choose("Measure", measure)
                yield
        user.choose("Also vary", "Nothing")
        user.click("Compare with another setup")


@pytest.mark.parametrize("scene", SCENES)
def test_nothing_is_cut_short_in_any_study(table, scene):
    for _ in every_study(table, *SCENES[scene]):
        assert_nothing_is_cut(table)
