"""A stored roll in words, for one audience. The result, the history, phones and exports all draw from this view."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.roll import ACTOR, OPPONENT, Hand, Roll, Shape
from companion.engine.situation import Wording
from companion.gameplay.audience import Audience
from companion.gameplay.history.hit_view import HitView, hits_of
from companion.gameplay.history.result_lines import damage_and_results, effect_lines
from companion.gameplay.table import Table
from companion.games import dice
from companion.storage.characters import GM, GM_ID
from companion.storage.entry import Entry
from companion.words import joined, listed

_LONGEST_HEADING = 40


class RollView(Struct, frozen=True, kw_only=True):
    """A stored roll in words.

    ``damage`` and ``results`` say what it did, at length. ``effects`` says the same briefly, for a line of the log.
    """

    id: int
    at: datetime
    roller_name: str
    outcome_label: str  # The outcome.
    arithmetic_summary: str
    voided: bool
    secret: bool = False  # Its result is withheld from this view.
    replaced: bool = False  # By a re-roll.
    shape: Shape = Shape.SOLO
    colour: int | None = None  # The roller's, if they are a hero.
    heading: str = ""  # What was rolled, and against whom.
    detail: str = ""  # A remark that stands beside the outcome.
    tone: str = "muted"  # The name of the outcome's colour.
    badges: tuple[str, ...] = ()  # Short flags, such as "voided".
    damage: str = ""
    reasons: tuple[str, ...] = ()  # For its modifiers, such as "Orc is prone".
    results: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()  # To the sheets, once it has been applied.
    arithmetic_lines: tuple[str, ...] = ()
    hands: tuple[Hand, ...] = ()
    amendments: tuple[str, ...] = ()
    note: str = ""
    answering_move_by_name: dict[str, str] = {}  # The move that each opponent or member answered with, by their name.
    short_outcome_label: str = ""  # The outcome, without how many targets got each, and without the ``special_throw``.
    special_throw: str = ""  # The name of a special throw, such as a critical hit.
    to_do: str = ""  # Such as "to apply".
    gist: str = ""  # The heading and one figure, for the GM's history.

    @property
    def title(self) -> str:
        """Who rolled what, as in "Vex · Hammer on Orc"."""
        return joined(" · ", self.roller_name, self.heading)

    @property
    def remarks(self) -> list[str]:
        """The amendments and the note, which only the GM's view has."""
        return list(filter(None, [*self.amendments, self.note]))

    @property
    def has_others_dice(self) -> bool:
        """Whether anyone but the roller has dice in this roll, such as an opponent, a group's member or a minion."""
        only_roller_has_dice = self.shape in (Shape.SOLO, Shape.TARGETS, Shape.SERIES)
        return not only_roller_has_dice

    @property
    def line(self) -> str:
        """The whole roll on one line, for chat and for screen readers."""
        if self.secret:
            return ", ".join([f"{self.roller_name}: {self.arithmetic_summary}", *self.badges])
        answers = [f"{name} with {move}" for name, move in self.answering_move_by_name.items()]
        details = ", ".join([*self._summary_and_detail, *answers, *self.badges])
        line = "; ".join([f"{self.title}: {self.outcome_label} ({details})", *self.effects])
        return joined(" — ", line, self.note)

    @property
    def log_lines(self) -> list[str]:
        """The lines that the history shows under the roller's name."""
        detail = ""
        if self.shape is Shape.SOLO:  # A contest's detail, which grades each side, is shown only on the result card.
            detail = self.detail
        # Two badges would be repeats: the latest amendment is listed below, and the history shows Apply as an event.
        badges = ", ".join(badge for badge in self.badges if badge not in ("amended", "applied"))
        latest_amendment = self.amendments[-1:]  # Empty if there is none.
        lines = [
            self.gist or self.arithmetic_summary,
            detail,
            self.special_throw,
            joined(", ", badges, self.to_do),
            *latest_amendment,
        ]
        if self.note:
            lines.append(f"“{self.note}”")
        return list(filter(None, lines))

    @property
    def _summary_and_detail(self) -> list[str]:
        """The summary, and then any detail. With several members, the detail would only repeat their totals."""
        if self.detail and self.shape in (Shape.SOLO, Shape.CONTEST):
            return [self.arithmetic_summary, self.detail]
        return [self.arithmetic_summary]


def roll_view(entry: Entry, audience: Audience, hits: Sequence[HitView] | None = None) -> RollView:
    """Word a stored roll. ``hits`` take the place of the entry's own, as for a preview of Apply."""
    roll = entry.roll
    if roll is None or is_kept_from(entry, audience):
        return _secret_view(entry, audience)
    if hits is None:
        hits = hits_of(entry, audience.table)
    view = _basic_view(entry, roll, hits, audience)

    # The reasons for modifiers, and what the move does, are told only to those who may know the roller's numbers.
    wording_by_target = {}
    if audience.sees_numbers_of(entry.character_id):
        view = _with_reasons(view, entry, audience)
        wording_by_target = {hit.name: visible_wording(hit, audience) for hit in hits}
    elif roll.shape in (Shape.SOLO, Shape.TARGETS):
        # The summary's arithmetic would give away the roller's numbers. Other shapes' summaries hold only totals.
        view = replace(view, arithmetic_summary=f"total {roll.total}")
    damage, results = damage_and_results(roll, wording_by_target)

    # Add what is for the GM alone, or for the players alone.
    if audience.is_gm:
        view = replace(view, amendments=_amendments(entry), note=entry.note, gist=_gist(entry, roll, hits))
        view = replace(view, to_do=_still_to_do(entry, hits))
    elif entry.apply_record and not entry.apply_record.impact.automatic:
        # Players read the changes to the sheets among the results. The GM sees them beside the Undo button instead.
        # An automatic roll, such as a save, needs no such line: its result already says "no longer dazed".
        results += view.changes
    return replace(view, damage=damage, results=tuple(results), effects=effect_lines(wording_by_target))


def _basic_view(entry: Entry, roll: Roll, hits: Sequence[HitView], audience: Audience) -> RollView:
    """Return who rolled what and its outcome, with the dice, arithmetic and changes that an audience may see."""
    return RollView(
        id=entry.id,
        at=entry.at,
        roller_name=entry.roller_name,
        colour=audience.table.hero_colours.get(entry.character_id),
        heading=heading_of(entry),
        shape=roll.shape,
        outcome_label=roll.label,
        short_outcome_label=_short_label(roll),
        special_throw=roll.special_throw,
        detail=roll.detail,
        tone=roll.tone,
        arithmetic_summary=roll.summary,
        voided=entry.voided,
        replaced=entry.was_rerolled,
        badges=_badges(entry, audience.table),
        answering_move_by_name=entry.origin.answering_moves_by_name,
        arithmetic_lines=_visible_arithmetic(entry, roll, audience),
        hands=_visible_hands(entry, roll, audience),
        changes=_visible_changes(entry, hits, audience),
    )


def is_kept_from(entry: Entry, audience: Audience) -> bool:
    """Return whether an audience may not see a roll: it is secret, or a foe who is still hidden takes part in it."""
    return not audience.is_gm and (entry.secret or _has_unseen_foe(entry, audience.table))


def _has_unseen_foe(entry: Entry, table: Table) -> bool:
    """Return whether a roll involves a foe who was hidden then, and whom the players still do not know of.

    A foe who has since left the table counts as never having been revealed.
    """
    hidden_when_rolled = entry.origin.hidden_foe_ids
    return any(foe_id not in table.characters_at_table or foe_id in table.hidden_foes for foe_id in hidden_when_rolled)


def name_of_side(entry: Entry, side: str) -> str:
    """Return the name of whoever threw one side's dice. ``side`` is ACTOR, OPPONENT or a member's name."""
    if side == ACTOR:
        return entry.roller_name
    if side == OPPONENT:
        return entry.origin.names.opponent or "the opponent"
    return side


def gm_view(entry: Entry, table: Table) -> RollView:
    """Word a stored roll as the GM sees it."""
    return roll_view(entry, Audience(table, is_gm=True))


def heading_of(entry: Entry) -> str:
    """Say what was rolled, and against whom, as in "Hammer on Orc".

    A roll that has no name goes by its dice notation, or else by its game's title.
    """
    name = entry.move_name
    if not name:
        fallback_name = expression_of(entry) or entry.game_title
        name = fallback_name[:_LONGEST_HEADING]
    return name + entry.origin.heading_suffix


def title_of(entry: Entry) -> str:
    """Say who rolled what, as in "Vex · Hammer on Orc"."""
    return f"{entry.roller_name} · {heading_of(entry)}"


def expression_of(entry: Entry) -> str:
    """Return the notation of a roll from the Dice tab. Empty for any other."""
    if entry.roll and entry.system == dice.GAME.id:
        return str(entry.roll.flags["expression"])
    return ""


def _secret_view(entry: Entry, audience: Audience) -> RollView:
    """Return the little that is shown of a secret roll. To anyone but the GM it is the GM's, whoever made it."""
    view = RollView(
        id=entry.id,
        at=entry.at,
        roller_name=GM.name,
        outcome_label="Secret",
        short_outcome_label="Secret",
        arithmetic_summary="rolled in secret",
        voided=entry.voided,
        secret=True,
    )
    if not audience.is_gm:
        return view
    if entry.voided:
        view = replace(view, badges=("voided",))
    return replace(view, roller_name=entry.roller_name)


def _with_reasons(view: RollView, entry: Entry, audience: Audience) -> RollView:
    """Return the view with the reasons for the roll's modifiers, such as "Orc is prone".

    If a reason could name a hidden foe, only the GM gets them. The view's ``arithmetic_lines`` list the reasons too,
    after the arithmetic, so for anyone else they are taken out of there.
    """
    reasons = entry.origin.names.reasons
    if entry.origin.has_unseen_cause and not audience.is_gm:
        return replace(view, arithmetic_lines=tuple(step for step in view.arithmetic_lines if step not in reasons))
    return replace(view, reasons=reasons)


def _badges(entry: Entry, table: Table) -> tuple[str, ...]:
    """Return the short words that flag a roll in the history, such as "voided" or "secret"."""
    reroll_badge = "re-roll"
    sides_that_rerolled = entry.origin.rerolled_sides
    if sides_that_rerolled:
        latest_side = sides_that_rerolled[-1]  # The one that made this re-roll.
        if latest_side != ACTOR:
            reroll_badge = f"re-roll by {name_of_side(entry, latest_side)}"
    was_applied_by_gm = entry.apply_record and not entry.apply_record.impact.automatic  # A save applies itself.
    is_shown_by_badge = {
        "voided": entry.voided,
        "secret": entry.secret,
        "hidden from the players": _has_unseen_foe(entry, table),
        "real dice": entry.real_dice,
        reroll_badge: entry.reroll_of,
        "replaced by a re-roll": entry.was_rerolled,
        "amended": len(entry.versions) > 1,
        "applied": was_applied_by_gm,
    }
    return tuple(badge for badge, is_shown in is_shown_by_badge.items() if is_shown)


def _short_label(roll: Roll) -> str:
    """Return the name of a roll's outcome alone, such as "Tier 3" for "Tier 3, critical".

    For several targets, it lists each outcome that any of them got, with no counts, as in "Tier 1 and Tier 2".
    """
    if roll.shape is Shape.TARGETS and all(part.label for part in roll.parts):  # Format 1 stored no labels.
        return listed(sorted({part.label for part in roll.parts}))
    if roll.special_throw:
        return roll.label.removesuffix(f", {roll.special_throw}")
    return roll.label


def _gist(entry: Entry, roll: Roll, hits: Sequence[HitView]) -> str:
    """Return what was rolled and its one most telling figure, as in "Maul on Ilse: 12 damage".

    Damage is preferred, then the total of a named roll, and then the roll's summary.
    """
    heading = _heading_with_answer(entry, roll)
    damage = sum(hit.damage_taken for hit in hits)
    if damage and not any(hit.damage_unknown for hit in hits):
        return f"{heading}: {damage}\N{NO-BREAK SPACE}damage"

    is_named_roll = bool(entry.move_name)
    # These rolls need no figure here, since their outcome already has one, as in "Beats 2".
    outcome_has_figure = roll.shape in (Shape.CONTEST, Shape.TEAM, Shape.SQUAD)
    if is_named_roll and outcome_has_figure:
        return heading
    targets_share_one_total = roll.shape is Shape.TARGETS and len({part.total for part in roll.parts}) == 1
    if is_named_roll and (roll.shape is Shape.SOLO or targets_share_one_total):
        return f"{heading}: {roll.total}"
    if roll.summary.startswith(f"{heading} "):  # As in "100d6 = 341".
        return roll.summary
    return f"{heading}: {roll.summary}"


def _heading_with_answer(entry: Entry, roll: Roll) -> str:
    """Return a roll's heading. In a contest it also names the opponent's move, as in "Maul on Ilse’s Parry"."""
    heading = heading_of(entry)
    opponents_move = entry.origin.answering_moves_by_name.get(entry.origin.names.opponent)
    heading_ends_with_opponent = roll.shape is Shape.CONTEST and entry.origin.heading_suffix
    if opponents_move and heading_ends_with_opponent:
        return f"{heading}’s {opponents_move}"
    return heading


def _still_to_do(entry: Entry, hits: Sequence[HitView]) -> str:
    """Return what the GM has yet to do about a roll's damage and conditions, or "" if there is nothing."""
    if entry.changed_since_applied:  # It was applied, and has since been voided, re-rolled or amended.
        return "damage to correct"
    would_change_a_sheet = any(hit.change_text and hit.character_id for hit in hits)
    if entry.stands and not entry.apply_record and would_change_a_sheet:
        return "to apply"
    return ""


def _amendments(entry: Entry) -> tuple[str, ...]:
    """Return a line for each amendment, oldest first, which gives the result before it and what was changed."""
    lines = []
    for old, new in pairwise(entry.versions):
        old_details = ", ".join([old.roll.summary, *old.roll.tag_lines])
        lines.append(f"Was {old.roll.label} ({old_details}); amended to {new.amendment_text}")
    return tuple(lines)


def may_see_numbers_of(entry: Entry, owner: str, audience: Audience) -> bool:
    """Return whether an audience may know the numbers of someone in a roll. One with no sheet counts as the GM.

    ``owner`` is ACTOR for the roller, and otherwise their name in the roll.
    """
    if owner == ACTOR:
        return audience.sees_numbers_of(entry.character_id)
    return audience.sees_numbers_of(entry.origin.member_ids.get(owner, GM_ID))


def _visible_arithmetic(entry: Entry, roll: Roll, audience: Audience) -> tuple[str, ...]:
    """Return the steps of a roll's arithmetic that an audience may see. Those of other people can give away a sheet."""
    if audience.is_gm:
        return roll.arithmetic_lines
    if roll.line_owners:
        owned_steps = zip(roll.line_owners, roll.arithmetic_lines, strict=True)
        return tuple(step for owner, step in owned_steps if may_see_numbers_of(entry, owner, audience))
    # A roll of format 1 does not say whose its steps are, so where several people threw, only the GM has them.
    if roll.shape in (Shape.SOLO, Shape.TARGETS) and audience.sees_numbers_of(entry.character_id):
        return roll.arithmetic_lines
    return ()


def _visible_hands(entry: Entry, roll: Roll, audience: Audience) -> tuple[Hand, ...]:
    """Return the dice that an audience may see. A hand is the dice of one throw, and damage dice join the first."""
    hands = [hand for hand in roll.hands if may_see_numbers_of(entry, hand.owner, audience)]
    if roll.impact and hands and audience.sees_numbers_of(entry.character_id):
        hands[0] = replace(hands[0], dice=hands[0].dice + roll.impact.dice)
    return tuple(hands)


def visible_wording(hit: HitView, audience: Audience) -> Wording:
    """Return a hit's words with the target's sheet taken into account, or without it if that sheet is hidden."""
    if audience.sees_numbers_of(hit.character_id or GM_ID):  # A target with no sheet counts as the GM.
        return hit.as_dealt
    return hit.as_written


def _visible_changes(entry: Entry, hits: Sequence[HitView], audience: Audience) -> tuple[str, ...]:
    """Return a line such as "Orc: 15 → 8" for each sheet that the roll changed and the audience may see.

    There are none if the roll is not applied, or has been amended, voided or re-rolled since it was.
    """
    if not entry.apply_record or entry.changed_since_applied:
        return ()
    lines = []
    for hit in hits:
        # A target with no sheet counts as the GM.
        if hit.change_text and audience.sees_numbers_of(hit.character_id or GM_ID):
            lines.append(f"{hit.name}: {hit.change_text}")
    return tuple(lines)
