"""Fits imported characters in with those whom a campaign already has."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.counters import counters_in
from companion.engine.moves import Move
from companion.errors import InputError
from companion.exchange.character_file import listed_setup, stored_move
from companion.exchange.forge_steel.renewing import with_draw_steel_rules, with_wounds_kept
from companion.exchange.importing import MOST_CHARACTERS, Arrival
from companion.exchange.markup import plain
from companion.exchange.report import Report
from companion.storage.characters import GM_ID, BySystem, Character
from companion.storage.options import CampaignOptions
from companion.words import MOST_NAME, free_name, listed


def options_for(arrivals: Sequence[Arrival], options: CampaignOptions, report: Report) -> CampaignOptions:
    """Return the campaign's options after an import. A hero brings their game's rules to one that has chosen none."""
    if not any(arrival.renews for arrival in arrivals):
        return options
    with_rules = with_draw_steel_rules(options)
    if with_rules != options:
        report.news.append("The campaign now uses Draw Steel rules.")
    return with_rules


def merge_arrivals(
    arrivals: Sequence[Arrival], present: Sequence[Character], house_rules: BySystem, report: Report
) -> list[Character]:
    """Return the characters to store: the new ones, and those who are ``present`` and have changed."""
    merger = _Merger(present, house_rules, report)
    merger.tell_namesakes_apart([arrival.character for arrival in arrivals])
    for arrival in arrivals:
        try:
            merger.merge(arrival)
        except InputError as error:
            report.broken.append(f"{arrival.file}: {arrival.character.name}: {error}")
    return list(merger.changed.values())


class _Merger:
    """Merges arrivals into the characters, one at a time.

    Only a hero's own file overwrites anything. A monster is known by its statblock's name and level.
    """

    def __init__(self, present: Sequence[Character], house_rules: BySystem, report: Report) -> None:
        self._house_rules = house_rules
        self._report = report
        self.changed: dict[str, Character] = {}
        self._sheets = {character.name.casefold(): character for character in present}
        self._monsters = {
            character.monster.casefold(): character.name.casefold() for character in present if character.monster
        }
        self._namesakes: set[str] = set()
        self._seen: set[str] = set()  # The names of those who have arrived in this import.

    def tell_namesakes_apart(self, arriving: Sequence[Character]) -> None:
        """Find the monsters that share a name, so that each gets its level in its name.

        One that is already in the campaign is renamed too, unless the table has renamed it.
        """
        monsters = {
            character.monster.casefold(): character
            for character in (*self._sheets.values(), *arriving)
            if character.monster
        }
        names = Counter(_statblock_name(monster).casefold() for monster in monsters.values())
        self._namesakes = {name for name, times in names.items() if times > 1}
        arriving_names = {_statblock_name(character).casefold() for character in arriving if character.monster}
        for name in self._namesakes & arriving_names:
            known = self._sheets.get(name)
            if known is None:
                continue
            renamed_by_table = known.name != _statblock_name(known)
            name_with_level = known.monster[:MOST_NAME]
            if not renamed_by_table and self._is_free(name_with_level):
                self._store(replace(self._sheets.pop(name), name=name_with_level))

    def merge(self, arrival: Arrival) -> None:
        """Add an imported character, or bring up to date the one that the campaign already has."""
        new = arrival.character
        known = self._known(arrival)
        character_count = len(self._sheets) - 1  # The GM has a sheet, but is no character.
        if known is None and character_count >= MOST_CHARACTERS:
            raise InputError(f"A campaign can import at most {MOST_CHARACTERS:,} characters.")
        if known is None:
            merged = self._with_whatever_is_new(replace(new, name=self._free_name(new), moves=()), new)
        elif arrival.renews:
            merged = self._renewed(known, new)
        elif known.monster:
            merged = _with_missing_statblock(known, new)
        else:
            merged = self._with_whatever_is_new(known, new)
        if merged is not known:
            merged = merged.tidied()
        self._count(known, merged)
        if merged != known:
            self._store(merged)

    def _known(self, arrival: Arrival) -> Character | None:
        """Return the campaign's own copy of an arriving character, or None if they are new."""
        new = arrival.character
        if new.monster:
            return self._sheets.get(self._monsters.get(new.monster.casefold(), ""))
        if arrival.renews:
            return self._known_hero(new)
        namesake = self._sheets.get(new.name.casefold())
        if namesake is None or namesake.monster:
            return None
        return namesake

    def _known_hero(self, new: Character) -> Character | None:
        """Return the hero of the same class who has the file's id or its name. An id changes when a file is moved."""
        heroes = [sheet for sheet in self._sheets.values() if not (sheet.foe or sheet.id == GM_ID)]
        same_class = [hero for hero in heroes if hero.tags in ((), new.tags)]
        same_id = [hero for hero in same_class if new.hero and hero.hero == new.hero]
        same_name = [hero for hero in same_class if hero.name.casefold() == new.name.casefold()]
        for hero in same_id:
            if hero in same_name:
                return hero
        for hero in (*same_id, *same_name):
            if hero.name.casefold() not in self._seen:
                return hero
        return None

    def _free_name(self, new: Character) -> str:
        """Choose a newcomer's name: their own, or a monster's name and level, or their own with a number."""
        needs_level = bool(new.monster) and new.name.casefold() in self._namesakes
        if self._is_free(new.name) and not needs_level:
            return new.name
        if self._is_free(new.monster[:MOST_NAME]):
            return new.monster[:MOST_NAME]
        return free_name(new.name, lambda name: not self._is_free(name), first_number=2, bracketed=True)

    def _is_free(self, name: str) -> bool:
        return bool(name) and name.casefold() not in self._sheets

    def _store(self, character: Character) -> None:
        key = character.name.casefold()
        self._sheets[key] = self.changed[key] = character
        if character.monster:
            self._monsters[character.monster.casefold()] = key

    def _count(self, known: Character | None, merged: Character) -> None:
        """Count a character in the report. One who is in several of the files counts once."""
        report = self._report
        old_move_names = set()
        if known:
            old_move_names = {move.name for move in known.moves}
        report.moves += sum(move.name not in old_move_names for move in merged.moves)
        if merged.name.casefold() in self._seen:
            return
        self._seen.add(merged.name.casefold())
        if known is None:
            report.added += 1
            if merged.monster:
                report.monsters += 1
        elif merged == known:
            report.unchanged += 1
        else:
            report.updated += 1

    def _with_whatever_is_new(self, known: Character, new: Character) -> Character:
        """Return a known character with whatever stats, counters and moves of the new one they lack."""
        stats = _with_missing(known.stats, new.stats)
        trackers = _with_missing(known.trackers, new.trackers)
        grown = replace(known, stats=stats, trackers=trackers)
        for system, arriving in new.trackers.items():
            for name, count in counters_in(arriving).items():
                if name not in counters_in(grown.stats_in(system)):
                    grown = grown.with_counter(system, name, count)
        for move in new.moves:
            grown = self._with_move(grown, move)
        return grown

    def _renewed(self, known: Character, new: Character) -> Character:
        """Return a hero as their file now has them, with their wounds and whatever moves the table added."""
        own = [move for move in known.moves if not move.imported]
        hero = replace(
            known, hero=new.hero, tags=new.tags, stats=_with_missing(new.stats, known.stats), moves=tuple(own)
        )
        hero = with_wounds_kept(hero, known, new)
        for move in new.moves:
            hero = self._with_move(hero, move)
        self._remark_on_renewal(known, new, hero)
        return replace(hero, moves=_with_old_ids_and_order(hero.moves, known.moves))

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
            return existing is not None and not self._same(character, existing, move)

        name = free_name(move.name, is_another_move, bracketed=True)
        if character.move_named(name):
            return character
        return character.with_move(replace(stored_move(move, character, self._house_rules), name=name))

    def _same(self, character: Character, existing: Move, new: Move) -> bool:
        """Return whether two moves are the same. A file may list a move with the house rules it follows, or without."""
        if replace(existing, id=0, name=new.name, setup=new.setup) != new:
            return False
        listed = listed_setup(existing, character, self._house_rules)
        return any(listed == listed_setup(new, character, house_rules) for house_rules in ({}, self._house_rules))


def _with_old_ids_and_order(moves: Sequence[Move], old_moves: Sequence[Move]) -> tuple[Move, ...]:
    """Give moves that were imported again the ids and the places that they had. New moves come last."""
    id_by_name = {move.name: move.id for move in old_moves if move.imported}
    with_ids = [replace(move, id=move.id or id_by_name.get(move.name, 0)) for move in moves]
    place_by_id = {move.id: place for place, move in enumerate(old_moves)}
    last_place = len(place_by_id)
    return tuple(sorted(with_ids, key=lambda move: place_by_id.get(move.id, last_place)))


def _with_missing_statblock(known: Character, new: Character) -> Character:
    """Give a monster its statblock, if it was imported without one. What the table has changed stays."""
    has_statblock = bool(known.tags or known.traits)
    file_has_statblock = bool(new.tags or new.traits)
    if has_statblock or not file_has_statblock:
        return known
    moves = []
    unmatched = list(new.moves)
    for move in known.moves:
        effects = {outcome: plain(text) for outcome, text in move.effects.items()}
        match = _same_move(move, effects, unmatched)
        if match is None:
            moves.append(move)
            continue
        unmatched.remove(match)
        completed = replace(move, effects=effects, keywords=move.keywords or match.keywords)
        moves.append(replace(completed, most_targets=match.most_targets, cost=match.cost, text=match.text))
    moves += [move for move in unmatched if not known.move_named(move.name)]
    stats = _with_missing(known.stats, new.stats)
    return replace(known, stats=stats, tags=new.tags, traits=new.traits, moves=tuple(moves))


def _same_move(move: Move, effects: dict[str, str], candidates: list[Move]) -> Move | None:
    """Return the candidate that has a move's tier texts, or else its name."""
    same_game = [other for other in candidates if other.system == move.system]

    def likeness(other: Move) -> tuple[bool, bool]:
        has_same_texts = other.effects == effects
        has_same_name = other.name == move.name
        return has_same_texts, has_same_name

    best = max(same_game, key=likeness, default=None)
    if best is None:
        return None
    has_same_tiers = bool(effects) and best.effects == effects
    if has_same_tiers or best.name == move.name:
        return best
    return None


def _statblock_name(monster: Character) -> str:
    return monster.monster.rpartition(" (level ")[0] or monster.monster


def _with_missing(preferred: BySystem, fallback: BySystem) -> BySystem:
    """Return each game's ``preferred`` values, with any that they lack taken from ``fallback``."""
    return {system: fallback.get(system, {}) | preferred.get(system, {}) for system in preferred | fallback}
