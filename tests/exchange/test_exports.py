import csv
import re


def test_a_spreadsheet_gets_the_expression_a_full_time_and_a_number_for_a_negative_total(cli):
    cli("roll", "d4-9 # frost", "--faces", "2")
    (row,) = csv.DictReader(cli("history", "--csv").splitlines())
    assert (row["Outcome"], row["Total"], row["Dice"]) == ("-7", "-7", "d4-9 # frost")
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[-+]\d\d:\d\d", row["Time"])
    assert cli("history", "--markdown").endswith("| d4-9 # frost |\n")
