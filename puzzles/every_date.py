"""Solves the calendar puzzle for each of the 366 dates."""

from datetime import date, timedelta
from pathlib import Path

from gavotte.tiling import Puzzle

# Two rows of six months, then the days, seven to a row.
MONTH_ROWS = 2
BOARD = "board\n" + "######\n" * MONTH_ROWS + "#######\n" * 4 + "###\n\n"

sample = Path(__file__).with_name("calendar.tile").read_text(encoding="utf-8")
puzzle = Puzzle(BOARD + sample[sample.index("piece O") :])

for days in range(366):
    today = date(2024, 1, 1) + timedelta(days)
    month = divmod(today.month - 1, 6)
    week, column = divmod(today.day - 1, 7)
    day = (MONTH_ROWS + week, column)
    print(f"{today:%d %B}\n{puzzle.first(without=[month, day])}\n")
