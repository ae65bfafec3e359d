"""Gives a problem in Knuth's format to HiGHS or CP-SAT on one thread.

    mip.py {HiGHS,CP-SAT} {first,cost,gain} CAP < problem

It prints `some`, `none`, the best cost, or `?` after CAP seconds; then the seconds of the solve
call; then the best cost that it has found, or `-`.
Each solver is imported alone, since their libraries cannot share a process.
"""

import sys
import time
from dataclasses import dataclass, field


@dataclass
class Item:
    low: int
    high: int
    options: list[int] = field(default_factory=list)


@dataclass
class Result:
    is_proved: bool
    cost: int | None
    seconds: float


def read(text: str) -> tuple[list[Item], list[int]]:
    header, *options = (line.split() for line in text.splitlines() if line[:1] not in ("", "|"))
    items, low = {}, "1"
    for word in header:
        bounds, _, name = word.rpartition("|")
        if not name:
            low = "0"
            continue
        numbers = (bounds or f"{low}:1").split(":")
        items[name] = Item(int(numbers[0]), int(numbers[-1] or len(options)))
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


def highs(items: list[Item], costs: list[int], cap: float) -> Result:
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
    proofs = (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)
    has_solution = solver.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
    least = round(solver.getObjectiveValue()) if has_solution else None
    return Result(solver.getModelStatus() in proofs, least, seconds)


def cp_sat(items: list[Item], costs: list[int], cap: float) -> Result:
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
    has_solution = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    least = round(solver.objective_value) if has_solution else None
    return Result(status in (cp_model.OPTIMAL, cp_model.INFEASIBLE), least, seconds)


def main() -> None:
    name, job, cap = sys.argv[1:]
    items, costs = read(sys.stdin.read())
    solve = {"HiGHS": highs, "CP-SAT": cp_sat}[name]
    sign = {"first": 0, "cost": 1, "gain": -1}[job]
    result = solve(items, [sign * cost for cost in costs], float(cap))
    if result.cost is None:
        print("none" if result.is_proved else "?", result.seconds, "-")
        return
    best = sign * result.cost
    answer = "some" if job == "first" else best
    print(answer if result.is_proved else "?", result.seconds, best)


if __name__ == "__main__":
    main()
