"""A stored roll as the table sees it land: dice, total and verdict, and then a row for each person in it."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.throwing import ThrownDie
from companion.engine.moves import move_with_id
from companion.engine.outcomes import LOSE, TIE, WIN
from companion.engine.roll import ACTOR, Hand, Part, Roll, Shape
from companion.gameplay.audience import Audience
from companion.gameplay.history.hit_view import HitView, hits_of
from companion.gameplay.history.moments import moments_of
from companion.gameplay.history.result_lines import label_of
from companion.gameplay.history.roll_view import RollView, may_see_numbers_of, roll_view, visible_wording
from companion.storage.characters import GM_ID, NOBODY
from companion.storage.entry import Entry
from companion.words import joined

# How a member of a team fared, and in which colour, by the roller's outcome against them.
_MEMBERS_VERDICTS = {WIN.id: ("Beaten", "bad"), TIE.id: ("Ties", "mixed"), LOSE.id: ("Wins", "good")}
_CONTEST_VERBS = {WIN.id: "wins", LOSE.id: "loses"}
_LONGEST_SUM = 120  # Longer arithmetic, as of a hundred dice, gives way to its summary.


class ScoreRow(Struct, frozen=True, kw_only=True):
    """One target, opponent or member. Whatever does not apply, or may not be seen, is empty."""

    name: str
    colour: int | None = None  # A hero's.
    detail: str = ""  # What they answered with, and what the roll does to them besides damage.
    dice: tuple[ThrownDie, ...] = ()
    total: str = ""
    against: str = ""  # The total that theirs met, as in "against 14".
    verdict: str = ""
    tone: str = "muted"
    damage: str = ""
    health: str = ""
    caveat: str = ""  # Why the damage is not the last word.
    needs_the_gm: bool = False  # Part of the ``detail`` could not be read, and must be done by hand.


class Scoreboard(Struct, frozen=True, kw_only=True):
    """A roll laid out for the result card and the player display. ``roll`` has it as lines of text."""

    roll: RollView
    verdict: str
    tone: str
    dice: tuple[ThrownDie, ...] = ()  # The roller's, unless those have a row.
    total: str = ""
    effects: tuple[str, ...] = ()  # What it does, where that is to nobody who has a row.
    small_print: tuple[str, ...] = ()
    moments: tuple[str, ...] = ()  # What is remarkable about it, such as "1 in 13,700".
    rows: tuple[ScoreRow, ...] = ()
    moves_effect: str = ""  # What the move does whatever the outcome. Only the GM is shown it.


def scoreboard(entry: Entry, audience: Audience, hits: Sequence[HitView] | None = None) -> Scoreboard:
    """Lay a stored roll out for an audience. ``hits`` take the place of the entry's own, as for a preview of Apply."""
    if hits is None:
        hits = hits_of(entry, audience.table)
    view = roll_view(entry, audience, hits)
    roll = entry.roll
    if roll is None or view.secret:
        return Scoreboard(roll=view, verdict="Rolled in secret", tone="muted")

    board = Scoreboard(
        roll=view,
        verdict=_verdict(entry, roll, view),
        tone=roll.tone,
        small_print=(*_arithmetic(view), *view.reasons, *view.remarks),
        moments=moments_of(entry, view, audience),
    )
    board = _with_dice_and_rows(board, roll, _Rows(entry, roll, audience))
    if audience.sees_numbers_of(entry.character_id):  # Otherwise even the move's texts are hidden.
        # The GM sees what would happen to each target's health. Players see that only once it has been applied.
        was_applied = bool(view.changes)
        shows_health = audience.is_gm or was_applied
        board = _with_hits(board, hits, audience, shows_health)
    if audience.is_gm:
        board = replace(board, moves_effect=_moves_effect(entry, audience))
    if view.voided:
        return replace(board, verdict=f"Voided: {board.verdict}", tone="muted", moments=())
    return board


def _with_dice_and_rows(board: Scoreboard, roll: Roll, rows: "_Rows") -> Scoreboard:
    """Add the roller's dice, their total and a row for each person, as far as this shape of roll has them."""
    if roll.shape is Shape.CONTEST:
        return replace(board, rows=rows.of_contest())
    if roll.shape is Shape.TEAM:
        return replace(board, dice=rows.rollers_dice(), total=str(roll.total), rows=rows.of_team())
    if roll.shape is Shape.TARGETS:
        return _with_targets(replace(board, dice=rows.rollers_dice()), roll, rows)
    if roll.shape is Shape.SOLO:
        return _with_own_total(replace(board, dice=rows.rollers_dice()), roll)
    return replace(board, rows=rows.of_members())


def _moves_effect(entry: Entry, audience: Audience) -> str:
    """Return the rolled move's "Effect:" text, as the roller's sheet has it now; or "" if it has none."""
    roller = audience.table.characters.get(entry.character_id)
    request = entry.origin.request
    if not (roller and request):
        return ""
    move = move_with_id(roller.moves, request.get("move"))
    if move is None:
        return ""
    return move.effect_text


def _verdict(entry: Entry, roll: Roll, view: RollView) -> str:
    """Return the outcome in its largest words, such as "Tier 2", "Vex loses by 3" or "Beats 2 of 4"."""
    is_decided_contest = roll.shape is Shape.CONTEST and roll.outcome_id in _CONTEST_VERBS  # It was not a tie.
    if is_decided_contest and entry.character_id != GM_ID:  # The GM is no character, so is not named as the winner.
        return f"{entry.roller_name} {_CONTEST_VERBS[roll.outcome_id]} by {abs(roll.margin or 0)}"
    beaten = sum(part.outcome_id == WIN.id for part in roll.parts)
    if roll.shape is Shape.TEAM and 0 < beaten < len(roll.parts):  # "Beats all" and "Beats none" need no more.
        return f"{roll.label} of {len(roll.parts)}"  # The label is "Beats 2", say.
    return view.short_outcome_label


def _arithmetic(view: RollView) -> list[str]:
    """Return the lines of arithmetic that go under the verdict.

    A solo roll whose sum is short shows every line. Other rolls show their summary, unless it would add nothing.
    """
    if view.shape in (Shape.CONTEST, Shape.TEAM, Shape.EACH, Shape.SERIES):
        return []  # The scoreboard's rows already explain the verdict.
    # ``arithmetic_lines`` also has the reasons for modifiers, such as "Orc is prone". Leave those out.
    lines = [line for line in view.arithmetic_lines if line not in view.reasons]
    has_short_sum = lines and len(lines[0]) <= _LONGEST_SUM  # The first line adds up the dice.
    if view.shape is Shape.SOLO and has_short_sum:
        return lines
    dice_are_hidden = not view.hands
    if dice_are_hidden and view.shape in (Shape.SOLO, Shape.TARGETS):
        return []  # With the dice hidden, the summary is only the total again.
    return [view.arithmetic_summary]


def _with_own_total(board: Scoreboard, roll: Roll) -> Scoreboard:
    """Add a solo roll's total and any remark. A verdict that only repeats the total, as with plain dice, is removed."""
    effects: tuple[str, ...] = ()
    if roll.detail:  # A remark on the outcome, such as a homebrew's tags.
        effects = (roll.detail,)
    board = replace(board, total=str(roll.total), effects=effects)
    if board.verdict == board.total:
        return replace(board, verdict="")
    return board


def _with_targets(board: Scoreboard, roll: Roll, rows: "_Rows") -> Scoreboard:
    """Add a row for each target of one throw. If their edges differ, so do their totals, and each row has its own."""
    target_rows = [rows.of_part(part) for part in roll.parts]
    totals_differ = len({part.total for part in roll.parts}) > 1
    if totals_differ:
        return replace(board, rows=tuple(target_rows))
    rows_without_totals = tuple(replace(row, total="") for row in target_rows)
    return replace(board, total=str(roll.total), rows=rows_without_totals)


def _with_hits(board: Scoreboard, hits: Sequence[HitView], audience: Audience, shows_health: bool) -> Scoreboard:
    """Add what the roll does to each creature, in the row that they have or in a new one."""
    row_by_name = {row.name: row for row in board.rows}
    effects = list(board.effects)
    for hit in hits:
        if hit.name:
            row = row_by_name.get(hit.name) or _named_row(hit.name, hit.character_id, audience)
            row_by_name[hit.name] = _with_hit(row, hit, audience, shows_health)
        else:  # No target was chosen.
            effects.append(visible_wording(hit, audience).text)
    return replace(board, rows=tuple(row_by_name.values()), effects=tuple(filter(None, effects)))


def _with_hit(row: ScoreRow, hit: HitView, audience: Audience, shows_health: bool) -> ScoreRow:
    """Add one hit to a creature's row. If their sheet is hidden, its damage is given as the move's text has it."""
    effects_besides_damage = visible_wording(hit, audience).rest
    row = replace(
        row,
        detail=joined("; ", row.detail, effects_besides_damage),
        needs_the_gm=hit.has_unread_text and audience.is_gm,
    )
    # A target with no sheet counts as the GM.
    sheet_is_hidden = not audience.sees_numbers_of(hit.character_id or GM_ID)
    if sheet_is_hidden:
        damage_ignoring_sheet = hit.as_written.damage
        if damage_ignoring_sheet and hit.character_id:
            row = replace(row, caveat="before defences")
        return replace(row, damage=damage_ignoring_sheet)
    if hit.damage_unknown:
        return replace(row, damage=hit.damage_text, caveat="take it off by hand")
    if shows_health:
        return replace(row, damage=hit.damage_text, health=hit.health_change_text)
    return replace(row, damage=hit.damage_text)


def _named_row(name: str, character_id: int | None, audience: Audience) -> ScoreRow:
    """Return a row with only a name, and a colour if the character is a hero."""
    return ScoreRow(name=name, colour=audience.table.hero_colours.get(character_id or NOBODY))


class _Rows:
    """Makes the rows of one roll, with only the dice and modifiers that the audience may see."""

    def __init__(self, entry: Entry, roll: Roll, audience: Audience) -> None:
        self._audience = audience
        self._entry = entry
        self._roll = roll

    def rollers_dice(self) -> tuple[ThrownDie, ...]:
        """Return the dice of the roller's first throw, followed by any damage dice."""
        if not self._audience.sees_numbers_of(self._entry.character_id):
            return ()
        dice = self._roll.hands[0].dice
        if self._roll.impact:
            dice += self._roll.impact.dice
        return dice

    def of_part(self, part: Part) -> ScoreRow:
        """Return the row for one target's or member's share of the roll: their name, total and verdict."""
        row = _named_row(part.name, self._entry.origin.member_ids.get(part.name), self._audience)
        verdict = label_of(part)
        if verdict == str(part.total):  # Plain dice have no verdict but their total, which is not shown twice.
            verdict = ""
        return replace(row, total=str(part.total), verdict=verdict, tone=part.tone)

    def of_contest(self) -> tuple[ScoreRow, ...]:
        """Return the two rows of a contest: the roller's, and then the opponent's."""
        entry = self._entry
        roll = self._roll
        rollers_hand, opponents_hand = roll.hands
        rollers_row = _named_row(entry.roller_name, entry.character_id, self._audience)
        rollers_row = replace(rollers_row, total=str(roll.total), verdict=rollers_hand.grade)
        rollers_row = self._with_hand(rollers_row, rollers_hand, move_name=entry.move_name)

        opponents_name = opponents_hand.owner
        opponents_total = roll.total - (roll.margin or 0)  # The margin is how far the roller was ahead.
        opponents_row = _named_row(opponents_name, entry.origin.member_ids.get(opponents_name), self._audience)
        opponents_row = replace(opponents_row, total=str(opponents_total), verdict=opponents_hand.grade)
        return rollers_row, self._with_hand_and_answering_move(opponents_row, opponents_hand)

    def of_team(self) -> tuple[ScoreRow, ...]:
        """Return a row for each opponent, after one for the roller's second throw if they made one."""
        roll = self._roll
        own_throws = len(roll.hands) - len(roll.parts)  # The roller's hands come first, then one for each opponent.
        rows = []
        if own_throws > 1:
            rows.append(self._of_extra_throw_against_team())
        for part, hand in zip(roll.parts, roll.hands[own_throws:], strict=True):
            rollers_total = roll.total
            if part.faced_total is not None:  # The roller threw twice, so opponents may have faced different totals.
                rollers_total = part.faced_total
            verdict, tone = _MEMBERS_VERDICTS[part.outcome_id]
            row = replace(self.of_part(part), against=f"against {rollers_total}", verdict=verdict, tone=tone)
            rows.append(self._with_hand_and_answering_move(row, hand))
        return tuple(rows)

    def _of_extra_throw_against_team(self) -> ScoreRow:
        """Return the row for the roller's second throw against a team.

        A roller who outranks only some of the team throws twice: first against those, and then against the rest.
        """
        roll = self._roll
        # ``roll.total`` is the first throw's. The second's is stored only as the ``faced_total`` of its opponents.
        # If nobody faced a different total, the two throws came to the same.
        other_totals = (part.faced_total for part in roll.parts if part.faced_total not in (None, roll.total))
        second_total = next(other_totals, roll.total)
        row = ScoreRow(name=f"{self._entry.roller_name} again", total=str(second_total))
        second_hand = roll.hands[1]  # The roller's two hands come before the opponents'.
        row = self._with_hand(row, second_hand, move_name="")
        return replace(row, detail="against those not outranked")

    def of_members(self) -> tuple[ScoreRow, ...]:
        """Return a row for each member, minion or roll of a series, who all have dice of their own."""
        pairs = zip(self._roll.parts, self._roll.hands, strict=True)
        return tuple(self._with_hand_and_answering_move(self.of_part(part), hand) for part, hand in pairs)

    def _with_hand_and_answering_move(self, row: ScoreRow, hand: Hand) -> ScoreRow:
        """Add an opponent's or a member's dice to their row, with the move that they answered the roll with, if any."""
        return self._with_hand(row, hand, self._entry.origin.answering_moves_by_name.get(row.name, ""))

    def _with_hand(self, row: ScoreRow, hand: Hand, move_name: str) -> ScoreRow:
        """Add someone's move to their row; and their dice and modifiers, if the audience may know those."""
        if not may_see_numbers_of(self._entry, hand.owner, self._audience):
            return replace(row, detail=move_name)
        if hand.owner == ACTOR and self._roll.shape is Shape.SQUAD:
            return replace(row, dice=hand.dice)  # Every minion has the same modifiers.
        modifiers = hand.modifier_words
        if modifiers.startswith(f"{move_name} "):  # Say "Stealth +3", and not "Stealth, Stealth +3".
            move_name = ""
        return replace(row, dice=hand.dice, detail=joined(", ", move_name, modifiers))
