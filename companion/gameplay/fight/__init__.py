"""What a table does between rolls: wounds and counters by hand, bringing monsters, and montages."""
