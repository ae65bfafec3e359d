//! The readers of exact-cover files, through the public API.

#[path = "../mutation/mod.rs"]
mod mutation;

mod coverings;
mod decimals;
mod doubts;
mod tables;
mod writers;

use fastrand::Rng;
use gavotte::formats::{Document, Format};
use gavotte::{OptionId, ReadError};

fn read(text: &str) -> Document {
    Document::read(text.as_bytes(), None).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Checks that `text` is refused at a line and a column, with a message that holds `cause`.
#[track_caller]
fn assert_refused(text: &str, place: (usize, usize), cause: &str) -> ReadError {
    let error = Document::read(text.as_bytes(), None).expect_err(text);
    assert!(error.message().contains(cause), "{text}: {error}");
    assert_eq!((error.line(), error.column()), place, "{text}: {error}");
    error
}

/// Every solution as its option numbers, from 1.
fn solutions(text: &str) -> Vec<Vec<usize>> {
    let numbers = |options: &[OptionId]| options.iter().map(|id| id.index() + 1).collect();
    let solutions = read(text).problem().search().solutions().unwrap();
    let mut all: Vec<Vec<usize>> =
        solutions.map(|found| numbers(found.unwrap().options())).collect();
    all.sort();
    all
}

/// Each option's items, from 0.
fn options(document: &Document) -> Vec<Vec<usize>> {
    let problem = document.problem();
    let items = |index| problem.items_of(OptionId::new(index)).unwrap();
    let indices = |index| items(index).map(|item| item.index()).collect();
    (0..problem.option_count()).map(indices).collect()
}

#[test]
fn knuths_format_has_secondary_items_colours_and_bounds() {
    assert_eq!(solutions("a b | x y\na x\nb x\na y\nb"), [[1, 4], [2, 3], [3, 4]]);
    assert_eq!(solutions("a b | x\na x:red\nb x:red\nb x:green\nb x"), [[1, 2]]);
    assert_eq!(solutions("2|a\na\na\na"), [[1, 2], [1, 3], [2, 3]]);
    assert_eq!(solutions("2:|a\na\na\na").len(), 4);
    assert_eq!(solutions("0:1|a\na\na"), [vec![], vec![1], vec![2]]);
    assert_eq!(solutions("| one\n// two\n#a b//c // three\r\n\r\n  | four\n#a b//c"), [[1]]);
}

#[test]
fn two_numbers_on_the_first_line_are_sizes_or_items() {
    assert_eq!(solutions("2 2\na b\na\nb"), [[1, 2]]);
    assert_eq!(solutions("| note\n3 2 // sizes\n\na b | x\na x\nb"), [[1, 2]]);
    assert_eq!(solutions("3 2\n7 8 9\n7 8\n9"), [[1, 2]]);
    assert_eq!(solutions("1 2\n1 2\n1\n2"), [vec![1], vec![2, 3]]);
}

#[test]
fn costs_add_up() {
    for (text, cost) in [("a b\na |-5 |1\nb |2\na b |-1", -2), ("2 3\n-4 1 1\n2 1 2 -1\n2 1 2", -2)]
    {
        let best = read(text).problem().search().minimize().unwrap().complete();
        assert_eq!(best.unwrap().solution().unwrap().cost(), cost);
    }
}

#[test]
fn items_and_options_keep_their_words() {
    for (text, lonely, option) in [
        ("a lonely\n  a\t|3 // cheap", "lonely", "a\t|3"),
        ("1,0,0\n1,0,1", "2", "1,0,0"),
        ("2 1\n7\n1  1", "2", "7 1 1"),
    ] {
        let document = read(text);
        assert_eq!(document.item_name(document.problem().starved_item().unwrap()), lonely);
        assert_eq!(document.option_text(OptionId::new(0)), option);
    }
}

#[test]
fn an_option_that_is_never_chosen_is_warned_of() {
    let lines = |text: &str| read(text).warnings().iter().map(|w| w.line()).collect::<Vec<_>>();
    assert_eq!(lines("a | x\nx\n|7 dwarfs\n| a\na"), [2]);
    assert_eq!(solutions("a | x\nx\na"), [[2]]);
    assert_eq!(lines("1 1 1\n0 0 0"), [2]);
    assert_eq!(lines("1 2\n5 0\n5 1 1"), [2]);
    assert!(lines("a b // note\na b").is_empty());
    assert!(lines(&format!("a | x\n{}", "x\n".repeat(1000))).len() < 20);
}

#[test]
fn faults_are_placed() {
    let huge = format!("a b\na |{0}\nb |{0}", i64::MAX);
    for (text, place, cause) in [
        ("", (1, 1), "no items"),
        ("a b\na a", (2, 3), "twice"),
        ("a b a", (1, 5), "declared twice"),
        ("a b\na\nb z", (3, 3), "not declared"),
        ("a b\nb a:red", (2, 3), "primary"),
        ("a | x\na x:", (2, 3), "colour"),
        ("a | x | y", (1, 7), "second `|`"),
        ("a | 2|x", (1, 5), "no bounds"),
        ("b 3:2|a", (1, 3), "upper bound"),
        ("0|a", (1, 1), "upper bound"),
        ("a |x", (1, 3), "bounds"),
        ("a:b", (1, 1), "name"),
        ("a\na |1,5", (2, 3), "cost"),
        (&huge, (3, 1), "overflow"),
        ("1 0 1\n0 1", (2, 4), "short row"),
        ("1,0,1\n#REF!,0,1", (2, 1), "`#REF"),
        ("101\n0101", (2, 4), "long row"),
        ("1,0,1\n0,,1", (2, 3), "empty"),
        ("1 0 1\n0 2 1", (2, 3), "not `2`"),
        ("3 3\n1 0 1\n0 1 0", (1, 1), "3 rows"),
        ("3 2\n5 2 1 4", (2, 7), "from 1 to 3"),
        ("3 2\n5 2 1 1", (2, 7), "twice"),
        ("3 2\n5 1 1\n5 2 1", (3, 1), "ends inside"),
        ("3 1\n5 1 1\n5 1 2", (3, 1), "end before"),
        ("999999999999 1\n5 1 1", (1, 1), "items are promised"),
        ("999999999999 999999999999", (1, 1), "promised"),
        ("11\n11", (1, 1), "valid both"),
        ("< a b >\na;\nb;", (1, 1), "miniexact"),
        ("<a b> [c] a c; b;", (1, 1), "miniexact"),
        ("p xcc 2 0\n1 2 0", (1, 1), "miniexact"),
        ("<a> <b>\n<c>", (2, 1), "not declared"),
        ("3 2\na b\na\nb", (1, 1), "3 items are promised"),
        ("2 3\na b\na\nb", (1, 1), "3 options are promised"),
        ("1 2\n1 2\n1 3 2", (3, 3), "not declared"),
        ("2 2\n1 0\n0 1\n1 0", (1, 1), "promised"),
    ] {
        assert_refused(text, place, cause);
    }
}

#[test]
fn a_named_format_settles_what_the_content_does_not() {
    let items = |text: &str, format| {
        let document = Document::read(text.as_bytes(), Some(format)).unwrap();
        (document.problem().item_count(), document.problem().option_count())
    };
    assert_eq!(items("11\n11", Format::Dlx), (1, 1));
    assert_eq!(items("11\n11", Format::Matrix), (2, 2));
    assert_eq!(items("1 1\n1", Format::Matrix), (1, 1));
}

/// One problem in each format and spelling.
fn spellings(items: usize, options: &[Vec<usize>]) -> Vec<(Format, String)> {
    let lines = |write: &dyn Fn(&[usize]) -> String| -> String {
        options.iter().map(|option| write(option) + "\n").collect()
    };
    let names = |items: &[usize], prefix: &str| -> String {
        items.iter().map(|item| format!("{prefix}{} ", item + 1)).collect()
    };
    let all: Vec<usize> = (0..items).collect();
    let dlx = |prefix| names(&all, prefix) + "\n" + &lines(&|option| names(option, prefix));
    let matrix = |bits: [&str; 2], between| {
        let bit = |option: &[usize], item| bits[usize::from(option.contains(&item))];
        lines(&|option| (0..items).map(|item| bit(option, item)).collect::<Vec<_>>().join(between))
    };
    let orlib = lines(&|option| format!("70 {} {}", option.len(), names(option, "")));
    let orlib = format!("{items} {}\n{orlib}", options.len());
    vec![
        (Format::Dlx, dlx("é")),
        (Format::Dlx, dlx("")),
        (Format::Dlx, format!("{items} {}\n{}", options.len(), dlx("x"))),
        (Format::Matrix, matrix(["0", "1"], "")),
        (Format::Matrix, matrix(["0", "1"], "\t")),
        (Format::Matrix, matrix(["False", "TRUE"], "; ")),
        (Format::Matrix, matrix(["0.0e+00", "1.0e+00"], " ")),
        (Format::Matrix, format!("{} {items}\n{}", options.len(), matrix(["0", "1"], " "))),
        (Format::Matrix, format!("[[{}]]", matrix(["0", "1"], ", ").trim().replace('\n', "], ["))),
        (Format::OrLib, orlib.replace('\n', " ")),
        (Format::OrLib, orlib),
    ]
}

#[test]
fn every_format_round_trips_and_is_detected_or_called_ambiguous() {
    let mut ambiguous = 0;
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let items = random.usize(1..12);
        let count = random.usize(1..12);
        let mut option = || {
            let sure = random.usize(..items);
            (0..items).filter(|&item| item == sure || random.bool()).collect()
        };
        let expected: Vec<Vec<usize>> = (0..count).map(|_| option()).collect();
        for (format, text) in spellings(items, &expected) {
            let named = Document::read(text.as_bytes(), Some(format)).expect(&text);
            assert_eq!(options(&named), expected, "{text}");
            match Document::read(text.as_bytes(), None) {
                Ok(detected) => assert_eq!(detected.format(), format, "{text}"),
                Err(error) => {
                    assert!(error.message().contains("valid both"), "{text}: {error}");
                    ambiguous += usize::from(items > 3 && count > 3);
                }
            }
        }
    }
    assert_eq!(ambiguous, 0, "only the tiniest problems can pass for two formats");
}

#[test]
fn damaged_files_give_a_problem_or_a_placed_error() {
    let spelled = spellings(3, &[vec![0, 2], vec![1], vec![0, 1, 2]]);
    let mut samples: Vec<Vec<u8>> = spelled.into_iter().map(|(_, text)| text.into()).collect();
    samples.push("| note\n1:2|a 2|b | x y\na x:red |3\n|4 b\nb y |-2 // last\nx".into());
    samples.push("1:|a b //c\na |0.25\nb |1e-3 |-.5".into());
    samples.push("2 3\n4 5 6\n2\n1 3\n1\n2".into());
    samples.push("#,a,cost,b\n5,1,0.5,0\n7,0,2,1".into());
    samples.push("[[]]\n[1 0; 0 1]".into());
    samples.extend(tables::SAME.map(|(text, _)| text.into()));
    mutation::fuzz(&samples, |input| {
        let named = [Format::Dlx, Format::Matrix, Format::OrLib, Format::Lists, Format::Scp];
        for format in [None].into_iter().chain(named.map(Some)) {
            match Document::read(input, format) {
                Ok(document) => {
                    let mut ids = (0..document.problem().option_count()).map(OptionId::new);
                    assert!(ids.all(|id| !document.option_text(id).is_empty()));
                    let written =
                        Document::read(document.writer().to_dlx().as_bytes(), Some(Format::Dlx))
                            .unwrap();
                    assert_eq!(written.problem().option_count(), document.problem().option_count());
                    document.warnings().iter().for_each(|w| mutation::check_error(w, input));
                }
                Err(error) => mutation::check_error(&error, input),
            }
        }
    });
}
