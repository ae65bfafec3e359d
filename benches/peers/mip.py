"""Gives a problem in Knuth's format to HiGHS or CP-SAT on one thread.

    mip.py {HiGHS,CP-SAT} {first,cost} CAP < problem

It prints `some`, `none`, the least cost, or `?` after CAP seconds; then the seconds of the solve
call. Each solver is imported alone, since their libraries cannot share a process.
"""

import sys
import time
from dataclasses import dataclass, field


@dataclass
class Item:
    low: int
    high: int
    options: list[int] = field(default_factory=list)


def read(text: str) -> tuple[list[Item], list[int]]:
    header, *options = (line.split() for line in text.splitlines() if line[:1] not in ("", "|"))
    items, low = {}, "1"
    for word in header:
        bounds, _, name = word.rpartition("|")
        if not name:
            low = "0"
            continue
        numbers = (bounds or f"{low}:1").split(":")
        items[name] = Item(int(numbers[0]), int(numbers[-1]))
    costs, refusals, rows = [0] * len(options), {}, []
    for option, words in enumerate(options):
        for word in words:
            if word.startswith("|"):
                costs[option] += int(word[1:])
            elif word in items:
                items[word].options.append(option)
            else:
                # A colour either takes its item or is refused, which rules its options out.
                if word not in refusals:
                    taking, refusals[word] = len(costs), len(costs) + 1
                    costs += [0, 0]
                    items[word.partition(":")[0]].options.append(taking)
                    rows.append(Item(1, 1, [taking, refusals[word]]))
                rows.append(Item(0, 1, [option, refusals[word]]))
    return [*items.values(), *rows], costs


def highs(items: list[Item], costs: list[int], cap: float) -> tuple[str, float]:
    import highspy

    solver = highspy.Highs()
    solver.silent()
    for setting in [("threads", 1), ("mip_rel_gap", 0.0), ("time_limit", cap)]:
        solver.setOptionValue(*setting)
    for cost in costs:
        solver.addBinary(obj=cost)
    for item in items:
        size = len(item.options)
        solver.addRow(item.low, item.high, size, item.options, [1] * size)
    start = time.process_time()
    solver.run()
    seconds = time.process_time() - start
    status = solver.getModelStatus()
    if status == highspy.HighsModelStatus.kOptimal:
        return str(round(solver.getObjectiveValue())), seconds
    return "none" if status == highspy.HighsModelStatus.kInfeasible else "?", seconds


def cp_sat(items: list[Item], costs: list[int], cap: float) -> tuple[str, float]:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    taken = [model.new_bool_var("") for _ in costs]
    for item in items:
        uses = cp_model.LinearExpr.sum([taken[option] for option in item.options])
        model.add_linear_constraint(uses, item.low, item.high)
    if any(costs):
        model.minimize(cp_model.LinearExpr.weighted_sum(taken, costs))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = cap
    solver.parameters.linearization_level = 2
    start = time.process_time()
    status = solver.solve(model)
    seconds = time.process_time() - start
    if status == cp_model.OPTIMAL:
        return str(round(solver.objective_value)), seconds
    return "none" if status == cp_model.INFEASIBLE else "?", seconds


def main() -> None:
    name, job, cap = sys.argv[1:]
    items, costs = read(sys.stdin.read())
    solve = {"HiGHS": highs, "CP-SAT": cp_sat}[name]
    answer, seconds = solve(items, [cost * (job == "cost") for cost in costs], float(cap))
    print("some" if job == "first" and answer == "0" else answer, seconds)


if __name__ == "__main__":
    main()
