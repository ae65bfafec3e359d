//! The forms that carry pencil marks or a jigsaw's regions.

use gavotte::sudoku::{Grid, PencilMarks, Reader, Regions, Shape, Style};

use crate::mutation::{check_error, fuzz};
use crate::support::{EASY, read, spread};

const REGIONS: &str =
    "111122333111222233412226633414555633444556666477855566447859999777899989777888889";
const JIGSAW: &str =
    "9...6.........1..5.......8...3.....6...18....1.....3.......4...6.7.......9.......";

/// Marks of every size, and a first row that has all of them.
fn marks(side: usize) -> PencilMarks {
    let mut random = fastrand::Rng::with_seed(side as u64);
    let cell = |cell: usize| {
        let count = if cell < side { side } else { random.usize(1..=4) };
        random.choose_multiple(1..=side as u8, count)
    };
    PencilMarks::new((0..side * side).map(cell)).unwrap()
}

fn pasted(marks: &PencilMarks) -> String {
    let word = |row, column| marks.digits(row, column).map(|d| d.to_string()).collect::<String>();
    let row = |row: usize| {
        let cells: Vec<_> = (0..9).map(|column| format!("{:9}", word(row, column))).collect();
        let boxes: Vec<_> = cells.chunks(3).map(|cells| cells.join(" ")).collect();
        let ruler = if row.is_multiple_of(3) { ":-------+-------+-------:\n" } else { "" };
        format!("{ruler}| {} |\n", boxes.join(" | "))
    };
    (0..9).map(row).collect()
}

fn hodoku(struck: &str) -> String {
    format!(":0000:x:{}:{struck}::", EASY.replace('9', "+9"))
}

pub(crate) fn samples() -> Vec<String> {
    let marks = marks(9);
    vec![marks.to_string(), pasted(&marks), hodoku("711 812"), format!("{JIGSAW} {REGIONS}")]
}

fn grid(text: &str) -> Grid {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn marks_are_read_as_they_are_written() {
    for side in [4, 6, 8, 9, 12, 16, 25] {
        let marks = marks(side);
        let style = Style::default();
        for text in [marks.to_string(), style.marks_line(&marks), style.marks_text(&marks)] {
            assert_eq!(grid(&text).marks(), Some(&marks), "{text}");
        }
    }
    let marks = marks(9);
    let framed = pasted(&marks);
    let zeros = marks.to_string().replace('.', "0");
    for text in [&framed, &framed.replace('|', ""), &zeros] {
        let grid = grid(text);
        assert_eq!(grid.marks(), Some(&marks), "{text}");
        for (cell, &clue) in grid.digits().iter().enumerate() {
            let digits: Vec<_> = marks.digits(cell / 9, cell % 9).collect();
            assert_eq!(clue, if digits.len() == 1 { digits[0] } else { 0 });
        }
    }
}

#[test]
fn a_line_of_729_is_a_large_grid_only_out_of_order_or_when_told() {
    let in_order = format!("12{}", ".".repeat(727));
    assert_eq!(grid(&in_order).shape().side(), 9);
    assert_eq!(grid(&in_order.replace("12", "21")).shape().side(), 27);
    let mut told = Reader::new(in_order.as_bytes()).shape(Shape::with_side(27).unwrap());
    assert!(told.next().unwrap().unwrap().grid().marks().is_none());
}

#[test]
fn damaged_marks_are_named_as_marks() {
    let line = marks(9).to_string();
    let swapped = line.replacen("12", "21", 1);
    for text in [&line[1..], &swapped, &format!("{line}\n{swapped}")] {
        let error = Reader::new(text.as_bytes()).find_map(Result::err).unwrap();
        assert!(error.message().contains("pencil mark"), "{error}");
    }
    let rows = pasted(&marks(9));
    assert_eq!(read(&rows.replacen("123456789", "123456788", 1)), ["2:3"]);
    for word in ["", "."] {
        let error = rows.replacen("123456789", word, 1).parse::<Grid>().unwrap_err();
        assert_eq!(error.line(), 2, "{error}");
    }
}

#[test]
fn a_slip_among_blanks_is_no_pencil_mark() {
    let rows: Vec<_> = (0..9).map(|row| spread(&EASY[9 * row..][..9], " ")).collect();
    assert_eq!(read(&rows.join("\n").replacen('2', "23", 1)), ["1:5"]);
}

#[test]
fn hodoku_strikes_candidates() {
    let struck = grid(&hodoku("711 811 199"));
    assert_eq!(struck.to_string(), EASY);
    assert!(struck.marks().unwrap().digits(0, 0).eq([1, 2, 3, 4, 5, 6, 9]));
    assert!(struck.marks().unwrap().digits(8, 8).eq(2..=9));
    assert!(struck.solve().is_none());
    assert_eq!(grid(&hodoku("")), grid(EASY));
    assert_eq!(read(&hodoku("711 70")), ["1:98"]);
}

#[test]
fn regions_after_the_clues_make_a_jigsaw() {
    let regions = Regions::new(REGIONS.chars()).unwrap();
    let letters: String = REGIONS.bytes().map(|label| char::from(label - b'1' + b'a')).collect();
    for rest in [format!(" {REGIONS}"), format!(",{letters},7.1"), format!(" #12 {REGIONS}")] {
        assert_eq!(grid(&format!("{JIGSAW}{rest}")).regions(), Some(&regions), "{rest}");
    }
    assert!(grid("1............... aaabcabbccdbcddd").regions().is_some());
    let solution = grid(EASY).solve().unwrap();
    for rest in [solution.to_string(), EASY.replace('.', "0")] {
        assert!(grid(&format!("{EASY},{rest}")).regions().is_none());
    }
}

#[test]
fn damaged_regions_on_a_line_are_never_ignored() {
    let swapped = format!("9{}1", &REGIONS[1..80]);
    for labels in [&REGIONS[1..], &REGIONS.replacen('1', "2", 1), &swapped] {
        let error = format!("{JIGSAW} {labels}").parse::<Grid>().unwrap_err();
        assert!(error.column() > 81 && error.message().contains("region"), "{error}");
    }
}

fn squares_of_labels() -> Vec<String> {
    let rows = |write: &dyn Fn(usize, &str) -> String| -> String {
        (0..9).map(|at| write(at, &REGIONS[9 * at..][..9]) + "\n").collect()
    };
    let letters = |row: &str| row.bytes().map(|label| char::from(label + 16)).collect::<String>();
    vec![
        REGIONS.into(),
        rows(&|_, row| row.into()),
        format!("Layout\n{}", rows(&|_, row| letters(row))),
        format!("# mine\n9\n{}", rows(&|_, row| spread(row, " "))),
        format!(",0,1,2,3,4,5,6,7,8\n{}", rows(&|at, row| format!("{at},{}", spread(row, ",")))),
        format!("regions = [{}]", rows(&|_, row| format!("[{}],", spread(row, ", ")))),
        rows(&|_, row| format!("zone{}", spread(row, ";zone"))),
    ]
}

#[test]
fn regions_are_read_in_every_layout() {
    let expected = Regions::new(REGIONS.chars()).unwrap();
    for text in squares_of_labels() {
        assert_eq!(Regions::read(text.as_bytes()).expect(&text), expected, "{text}");
    }
    let error = Regions::read("aaab\ncabb\nccdb\ncdde".as_bytes()).unwrap_err();
    assert_eq!((error.line(), error.column()), (4, 4));
    assert!(error.message().contains("there are 5"), "{error}");
}

#[test]
fn damaged_regions_are_sound_or_refused() {
    let samples: Vec<_> = squares_of_labels().into_iter().map(Vec::from).collect();
    fuzz(&samples, |input| match Regions::read(input) {
        Ok(regions) => assert_eq!(Regions::new(regions.numbers()), Ok(regions)),
        Err(error) => check_error(&error, input),
    });
}
