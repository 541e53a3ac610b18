"""Fills a data folder's campaign with rolls: a thousand real ones, copied as often as needed."""

import sys
from pathlib import Path

from companion.dice.faces import RandomFaces
from companion.engine.rolling import roll_game
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.table import TableReader
from companion.games.registry import GAMES
from companion.storage.campaign import current_campaign
from companion.storage.settings import Settings

COLUMNS = "at, character_id, who, what, system, game, secret, search, versions"
campaign, games = current_campaign(Settings(Path(sys.argv[1]))), list(GAMES.values())
actions = Actions(TableReader(campaign, lambda: GAMES))
with campaign.database.writing():
    for seed in range(1000):
        game = games[seed % len(games)]
        actions.record(game, roll_game(game, {}, RandomFaces(seed)), who="")
    for _ in range(int(sys.argv[2]) // 1000 - 1):
        campaign.database.run(f"INSERT INTO rolls ({COLUMNS}) SELECT {COLUMNS} FROM rolls WHERE id <= 1000")
    campaign.database.run("INSERT INTO roll_updates SELECT NULL, id, at, 'roll' FROM rolls WHERE id > 1000")
# As after any evening, the campaign has its backup.
campaign.back_up(min_age_seconds=0)
print(campaign.history.newest_id())
campaign.close()
