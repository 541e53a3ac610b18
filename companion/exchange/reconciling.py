"""Fits imported characters in with those whom a campaign already has."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.counters import counters_in
from companion.engine.moves import Move
from companion.errors import InputError
from companion.exchange.character_file import MOST_CHARACTERS, flags_for_file, stored_move
from companion.exchange.forge_steel.renewing import with_draw_steel_rules, with_trackers_carried_over
from companion.exchange.importing import Arrival
from companion.exchange.markup import without_markdown
from companion.exchange.report import Report
from companion.exchange.steel_compendium.fight_stats import has_fight_stats
from companion.exchange.steel_compendium.lending import lenders_to, with_lent_moves
from companion.storage.characters import GM_ID, BySystem, Character
from companion.storage.options import CampaignOptions
from companion.words import MOST_NAME, free_name, listed


def options_after_import(arrivals: Sequence[Arrival], options: CampaignOptions, report: Report) -> CampaignOptions:
    """Return the campaign's options after an import.

    Importing a Forge Steel hero switches the campaign to Draw Steel rules, unless it has already chosen an edition.
    """
    if not any(arrival.is_hero_file for arrival in arrivals):
        return options
    with_rules = with_draw_steel_rules(options)
    if with_rules != options:
        report.summary_notes.append("The campaign now uses Draw Steel rules.")
    return with_rules


def merge_arrivals(
    arrivals: Sequence[Arrival], present: Sequence[Character], house_rules: BySystem, report: Report
) -> list[Character]:
    """Return the characters to store: the new ones, and those who are ``present`` and have changed."""
    merger = _Merger(present, house_rules, report)
    merger.tell_namesakes_apart([arrival.character for arrival in arrivals])
    # Lists of shared moves come first, so that the monsters who arrive with them get them.
    lists_of_moves = [arrival for arrival in arrivals if arrival.character.lends_to_kind]
    creatures = [arrival for arrival in arrivals if not arrival.character.lends_to_kind]
    for arrival in lists_of_moves + creatures:
        try:
            merger.merge(arrival)
        except InputError as error:
            report.error_messages.append(f"{arrival.file}: {arrival.character.name}: {error}")
    merger.lend_to_earlier_monsters()
    return list(merger.changed.values())


class _Merger:
    """Merges arrivals into the characters, one at a time.

    Only a hero's own file, from Forge Steel, overwrites anything. A monster is known by its statblock, which
    is its statblock's name and level, such as "Orc (level 2)".
    """

    def __init__(self, present: Sequence[Character], house_rules: BySystem, report: Report) -> None:
        self._house_rules = house_rules
        self._report = report

        # Every name and statblock in this group is in lower case.
        self.changed: dict[str, Character] = {}  # The characters to store, new or altered, by name.
        self._by_name = {character.name.casefold(): character for character in present}
        self._name_by_statblock = {
            character.statblock_name_and_level.casefold(): character.name.casefold()
            for character in present
            if character.statblock_name_and_level
        }
        self._namesakes: set[str] = set()  # The names that monsters of different levels share.
        self._seen: set[str] = set()  # The names of those who have arrived in this import.

        # A lender is a list of moves that a kind of monster shares. These are by statblock, in its own letter case.
        self._lenders = {
            character.statblock_name_and_level: character for character in present if character.lends_to_kind
        }
        self._new_lenders: dict[str, Character] = {}  # Those of ``_lenders`` that have arrived in this import.

    def tell_namesakes_apart(self, arriving: Sequence[Character]) -> None:
        """Find the monsters that share a name, so that each gets its level in its name.

        A namesake that is already in the campaign is renamed here, unless the user has given it another name.
        """
        one_per_statblock = {
            character.statblock_name_and_level.casefold(): character
            for character in (*self._by_name.values(), *arriving)
            if character.statblock_name_and_level
        }
        levels_per_name = Counter(_statblock_name(character).casefold() for character in one_per_statblock.values())
        self._namesakes = {name for name, level_count in levels_per_name.items() if level_count > 1}

        arriving_names = {
            _statblock_name(character).casefold() for character in arriving if character.statblock_name_and_level
        }
        for name in self._namesakes & arriving_names:
            self._add_level_to_name(name)

    def _add_level_to_name(self, name: str) -> None:
        """Rename the campaign's monster of this lower-case name, if it has one: "Orc" becomes "Orc (level 2)"."""
        known = self._by_name.get(name)
        if known is None:
            return
        has_statblocks_name = known.name == _statblock_name(known)  # False for a hero, or a renamed monster.
        name_with_level = known.statblock_name_and_level[:MOST_NAME]
        if has_statblocks_name and self._is_free(name_with_level):
            del self._by_name[name]
            self._store(replace(known, name=name_with_level))

    def merge(self, arrival: Arrival) -> None:
        """Add an imported character, or bring up to date the one that the campaign already has."""
        known = self._known(arrival)
        character_count = len(self._by_name) - 1  # The GM has a sheet, but is no character.
        if known is None and character_count >= MOST_CHARACTERS:
            raise InputError(f"A campaign can import at most {MOST_CHARACTERS:,} characters.")
        merged = self._combined(known, arrival)
        is_lender = bool(merged.lends_to_kind)  # It is no creature, but a list of moves that a kind of monster shares.
        if is_lender:
            self._lenders[merged.statblock_name_and_level] = merged
            self._new_lenders[merged.statblock_name_and_level] = merged
        elif merged.statblock_name_and_level:
            merged = with_lent_moves(merged, list(self._lenders.values()))
        if merged is not known:  # A character who was left as they were is already tidy.
            merged = merged.tidied()
        if not is_lender:
            self._count_in_report(known, merged)
        if merged != known:
            self._store(merged)

    def _combined(self, known: Character | None, arrival: Arrival) -> Character:
        """Return an arriving character merged with ``known``, the campaign's own copy, which is None for a newcomer."""
        new = arrival.character
        if known is None:
            # The moves are added back one by one, which turns each into its stored form.
            without_moves = replace(new, name=self._free_name(new), moves=())
            return self._with_whatever_is_new(without_moves, new)
        if arrival.is_hero_file:
            return self._renewed(known, new)
        # An old release stored a lender, which is a list of shared moves, as if it were a creature.
        was_taken_for_creature = new.lends_to_kind and not known.lends_to_kind
        if was_taken_for_creature:
            return replace(new, id=known.id, name=known.name, position=known.position)
        came_from_statblock = bool(known.statblock_name_and_level)
        if came_from_statblock:
            return _with_missing_statblock(known, new)
        return self._with_whatever_is_new(known, new)

    def lend_to_earlier_monsters(self) -> None:
        """Give this import's shared moves to the monsters that were already here, and report any unused list."""
        if not self._new_lenders:
            return
        lenders = list(self._lenders.values())
        statblocks_of_used_lenders: set[str] = set()
        for character in list(self._by_name.values()):
            # It has a statblock, and is no list of moves.
            is_monster = character.statblock_name_and_level and not character.lends_to_kind
            if not is_monster:
                continue
            statblocks_of_used_lenders.update(
                lender.statblock_name_and_level for lender in lenders_to(character, lenders)
            )
            with_moves = with_lent_moves(character, lenders)
            if with_moves is not character:
                self._count_in_report(character, with_moves)
                self._store(with_moves)
        for statblock, lender in self._new_lenders.items():
            if statblock not in statblocks_of_used_lenders:
                self._report.remarks.append(
                    f"{lender.name} will go to the monsters who use it, once they are imported."
                )

    def _known(self, arrival: Arrival) -> Character | None:
        """Return the campaign's own copy of an arriving character, or None if they are new."""
        new = arrival.character
        if new.statblock_name_and_level:  # A monster is known by its statblock, as the user may have renamed it.
            name_in_campaign = self._name_by_statblock.get(new.statblock_name_and_level.casefold(), "")
            return self._by_name.get(name_in_campaign)
        if arrival.is_hero_file:
            return self._known_hero(new)
        namesake = self._by_name.get(new.name.casefold())
        if namesake and namesake.statblock_name_and_level:  # A monster is not this character, who has no statblock.
            return None
        return namesake

    def _known_hero(self, new: Character) -> Character | None:
        """Return the known hero of the same class who has the same file id or, as ids can change, the same name."""
        candidates = self._heroes_of_same_class(new)
        file_id = new.hero_file_id
        same_id = [sheet for sheet in candidates if file_id and sheet.hero_file_id == file_id]
        same_name = [sheet for sheet in candidates if sheet.name.casefold() == new.name.casefold()]
        # The best match has both the id and the name.
        for hero in same_id:
            if hero in same_name:
                return hero
        # Matching only the id or only the name is not enough to overwrite a hero who came earlier in this import.
        for hero in (*same_id, *same_name):
            came_in_this_import = hero.name.casefold() in self._seen
            if not came_in_this_import:
                return hero
        return None

    def _heroes_of_same_class(self, new: Character) -> list[Character]:
        """Return the known heroes who may be of the new one's class, which is an imported hero's only tag."""
        heroes = []
        for sheet in self._by_name.values():
            is_hero = not sheet.foe and sheet.id != GM_ID
            could_be_any_class = not sheet.tags
            if is_hero and (could_be_any_class or sheet.tags == new.tags):
                heroes.append(sheet)
        return heroes

    def _free_name(self, new: Character) -> str:
        """Choose a newcomer's name: their own, or a monster's name and level, or their own with a number."""
        exists_at_other_levels = bool(new.statblock_name_and_level) and new.name.casefold() in self._namesakes
        if self._is_free(new.name) and not exists_at_other_levels:
            return new.name
        name_with_level = new.statblock_name_and_level[:MOST_NAME]  # An empty name is never free.
        if self._is_free(name_with_level):
            return name_with_level
        return free_name(new.name, lambda name: not self._is_free(name), first_number=2, bracketed=True)

    def _is_free(self, name: str) -> bool:
        """Return whether a name can be given: it is not empty, and no character has it in any letter case."""
        return bool(name) and name.casefold() not in self._by_name

    def _store(self, character: Character) -> None:
        """Add or replace a character in the merger's lists, and note that they have changed. Nothing is saved yet."""
        key = character.name.casefold()
        self._by_name[key] = self.changed[key] = character
        if character.statblock_name_and_level:
            self._name_by_statblock[character.statblock_name_and_level.casefold()] = key

    def _count_in_report(self, known: Character | None, merged: Character) -> None:
        """Count a character in the report. One who is in several of the files counts once."""
        report = self._report
        old_move_names = set()
        if known:
            old_move_names = {move.name for move in known.moves}
        new_moves = [move for move in merged.moves if move.name not in old_move_names]
        report.new_move_count += len(new_moves)
        if merged.name.casefold() in self._seen:
            return
        self._seen.add(merged.name.casefold())
        if known is None:
            report.added += 1
            if merged.statblock_name_and_level:
                report.added_monster_count += 1
        elif merged == known:
            report.unchanged += 1
        else:
            report.updated += 1

    def _with_whatever_is_new(self, known: Character, new: Character) -> Character:
        """Return a known character with whatever stats, counters and moves of the new one they lack."""
        stats = _with_missing(preferred=known.stats, fallback=new.stats)
        trackers = _with_missing(preferred=known.trackers, fallback=new.trackers)
        merged = replace(known, stats=stats, trackers=trackers)
        # A game's counters are all kept in one tracker, which was just taken whole. So add any missing ones singly.
        for system, new_trackers in new.trackers.items():
            for name, count in counters_in(new_trackers).items():
                if name not in counters_in(merged.stats_in(system)):
                    merged = merged.with_counter(system, name, count)
        for move in new.moves:
            merged = self._with_move(merged, move)
        return merged

    def _renewed(self, known: Character, new: Character) -> Character:
        """Return a ``known`` hero with the stats and moves of their ``new`` file.

        They keep the damage that they have taken, any stat that the file lacks, and the moves that the user added.
        """
        moves_made_by_user = tuple(move for move in known.moves if not move.imported)
        stats = _with_missing(preferred=new.stats, fallback=known.stats)
        renewed = replace(
            known,
            hero_file_id=new.hero_file_id,
            tags=new.tags,
            traits=new.traits,
            stats=stats,
            moves=moves_made_by_user,
        )
        renewed = with_trackers_carried_over(renewed, known, new)
        # A move may offer a choice of effects, such as one for each of two kits. What was chosen before stays chosen.
        old_choices = {move.effect_choice_name for move in known.moves}
        for move in new.moves:
            kept_choice = next((name for name in move.effect_choices if name in old_choices), "")
            renewed = self._with_move(renewed, move.with_effects_chosen(kept_choice))
        self._remark_on_renewal(known, new, renewed)
        return replace(renewed, moves=_with_old_ids_and_order(renewed.moves, known.moves))

    def _remark_on_renewal(self, known: Character, new: Character, hero: Character) -> None:
        """Report what a newer file changes unexpectedly.

        ``known`` is the character as stored, ``new`` is what the file has, and ``hero`` is the two merged.
        """
        remarks = self._report.remarks
        if known.name.casefold() != new.name.casefold():
            remarks.append(f"{known.name} is called {new.name} in the file.")
        lost_moves = [move.name for move in known.moves if not hero.move_named(move.name)]
        if lost_moves:
            remarks.append(f"{known.name} no longer has {listed(lost_moves)}.")
        kept_stats = []
        for system, stats in new.stats.items():
            kept_stats += [key for key in known.stats.get(system, {}) if key not in stats]
        if kept_stats:
            remarks.append(f"{known.name} keeps {listed(kept_stats)}, which the file does not give.")

    def _with_move(self, character: Character, move: Move) -> Character:
        """Add a move, unless the character has it. A different move whose name is taken gets a number."""

        def is_another_move(name: str) -> bool:
            existing = character.move_named(name)
            return existing is not None and not self._is_same_move(character, existing, move)

        name = free_name(move.name, is_another_move, bracketed=True)
        # ``free_name`` skipped the names of all different moves, so any move with this name is the same move.
        already_has_move = character.move_named(name) is not None
        if already_has_move:
            return character
        as_stored = stored_move(move, character, self._house_rules)
        return character.with_move(replace(as_stored, name=name))

    def _is_same_move(self, character: Character, existing: Move, new: Move) -> bool:
        """Return whether a character's ``existing`` move is the same as a ``new`` one from a file."""
        # Set aside the id, which a file's move lacks; the name, which may have gained a number; and the setup.
        with_those_alike = replace(existing, id=0, name=new.name, setup=new.setup)
        if with_those_alike != new:
            return False
        # Now compare the setups. The file may have been written with the table's house rules in them, or without.
        existing_flags = flags_for_file(existing, character, self._house_rules)
        if existing_flags == flags_for_file(new, character, house_rules={}):
            return True
        return existing_flags == flags_for_file(new, character, self._house_rules)


def _with_old_ids_and_order(moves: Sequence[Move], old_moves: Sequence[Move]) -> tuple[Move, ...]:
    """Give moves that were imported again the ids and the places that they had. New moves come last."""
    id_by_name = {move.name: move.id for move in old_moves if move.imported}
    # A move that the user made still has its id. One from the file has the id 0, and takes the id of the old move with
    # its name. If there is none, it keeps 0 until it is stored.
    with_ids = [replace(move, id=move.id or id_by_name.get(move.name, 0)) for move in moves]
    place_by_id = {move.id: place for place, move in enumerate(old_moves)}
    last_place = len(place_by_id)
    return tuple(sorted(with_ids, key=lambda move: place_by_id.get(move.id, last_place)))


def _with_missing_statblock(known: Character, new: Character) -> Character:
    """Give a monster the rest of its statblock, if an earlier release imported only part. The user's changes stay."""
    # The first release imported only a monster's rolls, and so no tags or traits.
    is_from_first_release = not (known.tags or known.traits)
    file_has_statblock = bool(new.tags or new.traits)
    # The second release imported nothing that only a whole fight needs, such as the level and what moves spend.
    lacks_fight_stats = has_fight_stats(new) and not has_fight_stats(known)
    is_incomplete = is_from_first_release or lacks_fight_stats
    if not (is_incomplete and file_has_statblock):
        return known
    moves, only_in_file = _completed_moves(known.moves, new.moves)
    for move in only_in_file:
        # After the first release, every move with a roll was imported. If one is missing now, the user has deleted it.
        has_roll = not move.no_roll
        was_deleted_by_user = has_roll and not is_from_first_release
        if not (known.move_named(move.name) or was_deleted_by_user):
            moves.append(move)
    stats = _with_missing(known.stats, new.stats)
    return replace(known, stats=stats, tags=new.tags, traits=new.traits, moves=tuple(moves))


def _completed_moves(stored: Sequence[Move], from_file: Sequence[Move]) -> tuple[list[Move], list[Move]]:
    """Return the stored moves, each filled in from its match in the file; and the file's moves that matched none."""
    moves = []
    unmatched = list(from_file)
    for move in stored:
        # An earlier release left Markdown in the tiers' texts, and the file's moves have none.
        plain_texts = {outcome: without_markdown(text) for outcome, text in move.outcome_texts.items()}
        match = _matching_move(move, plain_texts, unmatched)
        if match is None:
            moves.append(move)
            continue
        unmatched.remove(match)
        completed = replace(
            move,
            outcome_texts=plain_texts,
            keywords=move.keywords or match.keywords,
            most_targets=move.most_targets or match.most_targets,
            aimed_at=move.aimed_at or match.aimed_at,
            action=match.action,  # An action is never empty: a move that was stored without one has MAIN_ACTION.
            spends=move.spends or match.spends,
            cost=move.cost or match.cost,
            text=move.text or match.text,
        )
        moves.append(completed)
    return moves, unmatched


def _matching_move(move: Move, plain_texts: dict[str, str], candidates: list[Move]) -> Move | None:
    """Return the move in the file that a stored move was imported from, or None if no candidate is.

    That is one of the same game with the same tier texts, or else with the same name. ``plain_texts`` are the stored
    move's tier texts, without Markdown.
    """
    same_game = [other for other in candidates if other.system == move.system]

    def likeness(other: Move) -> tuple[bool, bool]:
        # Two moves with no texts are not alike for that.
        has_same_texts = bool(plain_texts) and other.outcome_texts == plain_texts
        has_same_name = other.name == move.name
        return has_same_texts, has_same_name

    best = max(same_game, key=likeness, default=None)
    if best and any(likeness(best)):
        return best
    return None


def _statblock_name(monster: Character) -> str:
    """Return the name of a monster's statblock without its level: "Orc" for "Orc (level 2)"."""
    name_and_level = monster.statblock_name_and_level
    name, _, _level = name_and_level.rpartition(" (level ")
    return name or name_and_level  # ``name`` is empty if no level is given.


def _with_missing(preferred: BySystem, fallback: BySystem) -> BySystem:
    """Return each game's ``preferred`` values, with any that they lack taken from ``fallback``."""
    merged = {}
    for system in preferred | fallback:  # Each game that is in either.
        merged[system] = fallback.get(system, {}) | preferred.get(system, {})
    return merged
