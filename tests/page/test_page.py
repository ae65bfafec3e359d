"""The page of `--trace --format html`, in headless Chromium. Run `cargo build` first."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"width": 1440, "height": 860}
PHONE = {"width": 360, "height": 740}
FRUIT = "cover --all puzzles/fruit.dlx"
SUDOKU = "sudoku --count puzzles/9x9.txt"
TARGET = "target puzzles/target.txt"
TILING = "tile puzzles/calendar.tile"
# These have colours and costs, and multiplicities.
MENU = "cover --minimize puzzles/menu.dlx"
BEDS = "cover --count puzzles/beds.dlx"

# Goes to each of these steps, and gives the words, the chosen item's count, and the whole state.
VISIT = """steps => steps.map(step => {
    const slider = document.getElementById("slider");
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    const text = selector => document.querySelector(selector)?.textContent;
    return {
        sentence: text("#sentence"),
        size: text(".column.chosen .size, .column.starved .size"),
        markup: document.querySelector("main").innerHTML,
    };
})"""


def trace(arguments, form, stdin=""):
    command = [ROOT / "target/debug/gavotte", *arguments.split(), "--trace", "--format", form]
    result = subprocess.run(command, cwd=ROOT, input=stdin, capture_output=True, encoding="utf-8")
    assert result.stdout, result.stderr
    return result.stdout


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need `chromium` on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def load(browser, tmp_path):
    """Opens a trace from a file. The test fails if the page complains or loads anything else."""
    faults = []
    context = browser.new_context()

    def load(arguments, stdin="", viewport=DESKTOP, motion="reduce"):
        path = tmp_path / "trace.html"
        path.write_text(trace(arguments, "html", stdin), encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size(viewport)
        page.emulate_media(reduced_motion=motion)
        page.on("console", faults.append)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request))
        page.goto(path.as_uri())
        return page

    yield load
    context.close()
    assert faults == []


def expect_step(page, step):
    expect(page.get_by_role("slider")).to_have_value(str(step))


def test_the_buttons_step_either_way(load):
    page = load(FRUIT)
    page.get_by_label("Step forward").click()
    expect(page.locator("#sentence")).to_have_text("Item apple can have option 1 or 2.")
    expect(page.locator(".row.offered")).to_have_count(2)
    page.get_by_label("Step forward").click()
    expect(page.locator(".row.taken")).to_have_text("1: apple fig")
    expect(page.locator(".row.hidden")).to_have_count(3)
    page.get_by_label("Step back").click()
    expect(page.locator(".row.hidden")).to_have_count(0)
    page.get_by_label("Go to the next solution").click()
    expect(page.locator(".chip.covered")).to_have_count(6)
    page.get_by_label("Go to the start").click()
    expect_step(page, 0)


def test_the_keyboard_and_the_tree_move_the_slider(load):
    page = load(FRUIT)
    for key, step in [("ArrowLeft", 0), ("ArrowRight", 1), ("s", 13), ("End", 16), ("s", 16)]:
        page.keyboard.press(key)
        expect_step(page, step)
    page.locator("#tree text", has_text="apple").click()
    expect_step(page, 1)


def test_it_plays_pauses_and_ends(load):
    page = load(FRUIT, motion="no-preference")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.get_by_label("Play").click()
    page.clock.run_for(3500)
    expect_step(page, 3)
    page.get_by_label("Pause").click()
    page.clock.run_for(3500)
    expect_step(page, 3)
    page.get_by_label("Speed").select_option("10")
    page.get_by_label("Play").click()
    page.clock.run_for(3500)
    expect_step(page, 16)
    expect(page.get_by_label("Play")).to_be_visible()


def test_the_links_close_round_an_option_and_open_again(load):
    page = load(FRUIT)
    chain = page.locator(".column", has_text="kiwi").locator(".chain")
    shapes = []
    for step in ["0", "2", "7"]:
        page.get_by_role("slider").fill(step)
        shapes.append(chain.get_attribute("d"))
    before, taken, undone = shapes
    assert before == undone != taken


@pytest.mark.parametrize("arguments", [FRUIT, MENU, BEDS, SUDOKU, TILING])
def test_it_agrees_with_the_trace_in_both_directions(load, arguments):
    arguments += " --steps 90"
    steps = [json.loads(line) for line in trace(arguments, "json").splitlines()]
    steps = [step for step in steps if "step" in step]
    lines = trace(arguments, "text").splitlines()
    numbers = list(range(1, len(steps) + 1))
    page = load(arguments)
    forward = page.evaluate(VISIT, numbers)
    assert page.evaluate(VISIT, numbers[::-1]) == forward[::-1]
    for step, line, shown in zip(steps, lines, forward, strict=False):
        assert shown["sentence"].lower() == f"{line.strip().lower()}."
        if step["step"] == "choose":
            assert shown["size"] == str(len(step["options"]))


def test_the_grid_fills_up_with_the_solution(load):
    page = load(SUDOKU)
    page.keyboard.press("s")
    place = "digit => ['y', 'x'].map(axis => Number(digit.getAttribute(axis)))"
    digits = page.locator(".digit").evaluate_all(
        f"digits => digits.map(digit => [({place})(digit), digit.textContent])"
    )
    answer = json.loads(trace("sudoku puzzles/9x9.txt", "json").splitlines()[-1])
    assert "".join(digit for _, digit in sorted(digits)) == answer["grid"]


def test_ten_thousand_steps_say_that_they_prove_nothing(load):
    page = load(TARGET)
    page.keyboard.press("End")
    expect_step(page, 10_000)
    expect(page.locator("#reason")).to_contain_text("stopped: best score so far")


@pytest.mark.parametrize("arguments", [FRUIT, SUDOKU, TARGET, TILING])
def test_it_fits_a_phone(load, arguments):
    page = load(arguments, viewport=PHONE)
    page.get_by_role("slider").fill("11")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for control in ["#sentence", "#play", "#slider", "#speed"]:
        expect(page.locator(control)).to_be_in_viewport(ratio=1)


def test_names_stay_text(load):
    names = ["</script><b>&amp;", "<!--<script>", "{data}"]
    page = load("cover --from lists", stdin=json.dumps([names]))
    page.keyboard.press("s")
    expect(page.locator(".chip")).to_have_text(names)
    expect(page.locator("main b, footer b")).to_have_count(0)


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (f"{FRUIT} --require 1 --require 2", ""),
        (f"{FRUIT} --require 2 --require 4 --require 6", ""),
        (f"{FRUIT} --steps 1", ""),
        (f"{FRUIT} --steps 2", ""),
        ("sudoku", "11..\n....\n....\n....\n"),
        ("sudoku", "1234\n3412\n2143\n4321\n"),
    ],
)
def test_a_trace_of_next_to_nothing_has_a_page(load, arguments, stdin):
    page = load(arguments, stdin)
    page.keyboard.press("End")
    expect(page.locator("#sentence")).not_to_be_empty()
