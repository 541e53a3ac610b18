"""Fills a data folder's campaign with a full table, and with as many events of damage and healing as are asked for."""

import random
import sys
from contextlib import redirect_stdout
from io import StringIO

from companion.engine.changes import Heal, TakeDamage
from companion.gameplay.table import TableReader
from companion.games.registry import GAMES
from companion.launch import main
from companion.storage.campaign import current_campaign
from companion.storage.events import Cause, Event
from companion.storage.files import data_folder
from companion.storage.ledger import Ledger
from companion.storage.settings import Settings
from tests.full_table import full_table
from tests.statblocks import write

folder, dice = data_folder(), random.Random(1)
folder.mkdir(parents=True, exist_ok=True)
with redirect_stdout(StringIO()):
    main(["import", str(write(folder / "characters.json", full_table()))])
campaign = current_campaign(Settings(folder))
campaign.put_options(campaign.options.with_rule("power-roll", "edition", "released"))
table, ledger = TableReader(campaign, lambda: GAMES).read(), Ledger(campaign.database, GAMES)
with campaign.database.writing():
    for number in range(int(sys.argv[1]) - 1):
        change = dice.choice([TakeDamage(dice.randint(1, 8)), Heal(dice.randint(1, 20))])
        step = table.step_for(dice.choice(list(table.characters_at_table)[1:]), "power-roll", change)
        ledger.write(Event(cause=Cause.BY_HAND, words=f"Event {number}", steps=(step,)))
# As after any evening, the campaign has its backup.
campaign.back_up(min_age_seconds=0)
print(campaign.database.value("SELECT count(*) FROM events"))
campaign.close()
