"""Leaves the data folder as an evening with a full table does: a hero with an ability in hand, and a foe ringed."""

from tests.benchmarks.driving import bring, load, opened, roll, seat
from tests.full_table import full_table

if __name__ == "__main__":
    window = opened()
    load(window, "power-roll", {"edition": "released"})
    bring(window, full_table())
    seat(window, "power-roll", "Korva", "ability", ["Warden"])
    roll(window)
    window.close()
    print(len(window.context.campaign.table.characters_at_table))
