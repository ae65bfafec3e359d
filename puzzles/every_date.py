"""Solves the calendar puzzle for each of the 366 dates."""

from datetime import date, timedelta
from pathlib import Path

from gavotte.tiling import Puzzle

# Two rows of six months, then the days, seven to a row.
BOARD = "board\n" + "######\n" * 2 + "#######\n" * 4 + "###\n\n"

sample = Path(__file__).with_name("calendar.tile").read_text(encoding="utf-8")
puzzle = Puzzle(BOARD + sample[sample.index("piece O") :])

for days in range(366):
    today = date(2024, 1, 1) + timedelta(days)
    month, day = divmod(today.month - 1, 6), divmod(today.day - 1 + 14, 7)
    print(f"{today:%d %B}\n{puzzle.first(without=[month, day])}\n")
