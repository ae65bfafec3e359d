//! Input with two readings is refused at its place.

use gavotte::formats::{Document, Format};
use gavotte::{ErrorKind, OptionId, Query};

use crate::{assert_refused, read};

/// Each text with the place and the cause of its doubt, and its options if the doubt is passed
/// over.
const DOUBTFUL: [(&str, (usize, usize), &str, usize); 18] = [
    ("a b\n|3 a b\na |5\nb |5", (2, 1), "looks like an option", 2),
    ("a | x\na\n  |-0.5 a x:red", (3, 3), "looks like an option", 1),
    ("7 8\n|3 7 8\n7\n8", (2, 1), "looks like an option", 2),
    ("a //b\na\na //b", (1, 3), "could start a comment", 2),
    ("| note\n[a] [b]\n[a] [b]", (2, 1), "starts like JSON", 1),
    ("[\"a\", \"b\"],\n[\"a\", \"b\"],", (1, 1), "starts like JSON", 1),
    ("a b # the items\na\nb", (1, 5), "looks like a comment", 2),
    ("hours,a,b\n5,1,0\n7,0,1\n30,1,1", (1, 1), "`hours`", 3),
    ("price;a;b\n2.5;1;0\nNA;0;1\n2.5;1;1", (1, 1), "`price`", 3),
    ("a,b,c\n1,0,0\n2,1,1", (1, 1), "`a`", 2),
    ("a;b;cost\n1;0;7\n0;1;1.250", (3, 5), "thousands", 2),
    (r#"[["cost","a","b"],[5,1,0],[7,0,1]]"#, (1, 1), "names above a 0/1 matrix", 3),
    ("who,a,b\nann,1,0\n#7,0,1", (3, 1), "a row with its label", 1),
    ("a,b,c\n1,0,0\n#¡REF!,1,1", (3, 1), "an error in its first cell", 1),
    ("1;0;0\n#n/a;1;1\n0;1;1", (2, 1), "an error in its first cell", 2),
    ("who,mon,tue,cost\n", (1, 1), "no row of 0 and 1", 0),
    ("early shift;late shift", (1, 1), "no row of 0 and 1", 0),
    ("1,0,2\n1,0,2", (1, 1), "no row of 0 and 1", 1),
];

#[test]
fn a_doubt_is_an_error_unless_the_text_is_stored() {
    for (text, place, cause, options) in DOUBTFUL {
        let error = assert_refused(text, place, cause);
        assert!(error.fix().is_some(), "{text}: {error}");
        let stored = Document::read_despite_doubts(text.as_bytes(), None).expect(text);
        assert_eq!(stored.problem().option_count(), options, "{text}");
        assert_eq!(stored.warnings().last().unwrap().message(), error.message());
    }
}

#[test]
fn naming_the_format_settles_only_what_looks_like_another() {
    let is_read = |text: &str| Document::read(text.as_bytes(), Some(Format::Dlx)).is_ok();
    assert!(is_read("[a] [b]\n[a] [b]") && is_read("a #\na") && is_read("a,b"));
    assert!(!is_read("a b\n|3 a b") && !is_read("a //b\na"));
}

#[test]
fn what_has_one_reading_is_read() {
    for text in [
        "a b\n|3 options follow\n| 3 a b\na b",
        "//note\na b // note\na b //0",
        "a #\n# a",
        "1,1 1,2\n1,2 1,1",
        "#a,b,c\n1,0,0\n#0,1,1\n#true,1,1\n#note\n# old,1,1",
    ] {
        assert_eq!(read(text).problem().option_count(), 1, "{text}");
    }
}

#[test]
fn a_point_is_decimal_among_commas_or_where_another_cost_shows_it() {
    for text in ["a,cost\n1,1.250\n1,7", "a;cost\n1;1.250\n1;0.125", "a;cost\n1;2.5\n1;1.250"] {
        assert!(read(text).writer().to_dlx().contains("a |1.25\n"), "{text}");
    }
}

#[test]
fn a_column_of_numbers_is_named_wherever_it_stands() {
    let error = Document::read("a,hours,b\n1,5,0\n0,7,1".as_bytes(), None).unwrap_err();
    assert!(error.to_string().contains("`hours`"), "{error}");
}

#[test]
fn the_library_refuses_what_hangs_on_an_option_that_is_never_chosen() {
    let document = read("a | s\na |5\ns |-3");
    let search = document.problem().search();
    let idle = OptionId::new(1);
    for error in [
        search.minimize().unwrap_err(),
        search.clone().require(idle).count().unwrap_err(),
        search.first_each(&[Query::new().require(idle)]).unwrap_err(),
    ] {
        assert_eq!((error.kind(), error.option_index()), (ErrorKind::NoPrimaryItem, Some(1)));
    }
    for best in [search.maximize(), search.clone().forbid(idle).minimize()] {
        assert_eq!(best.unwrap().complete().unwrap().bound(), Some(5));
    }
}
