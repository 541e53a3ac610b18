"""Files that come in or go out: our character file, Steel Compendium statblocks, and exports of the history."""
