//! Ring weights, and files of weights.

use gavotte::sudoku::{Grid, Weights};

use crate::mutation::{check_error, fuzz};
use crate::support::EASY;

const SQUARES: [&str; 12] = [
    "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 16\n",
    "\u{feff}My weights;;;\r\n1;2;3;4;\r\n5;6;7;8;\r\n\r\n9;10;11;12;\r\n13;14;15;16;\r\n;;;;",
    "# 4x4\n1\t2\t3\t4\n5\t6\t7\t8\n9\t10\t11\t12\n13\t14\t15\t16",
    "[[1,2,3,4],[5,6,7,8],[9,10,11,12],[13,14,15,16]]",
    "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16",
    "[\n [\n  1,\n  2,\n  3,\n  4\n ],\n [5, 6, 7, 8],\n [9, 10, 11, 12],\n [13, 14, 15, 16]\n]",
    "int w[4][4] = {{1,2,3,4}, {5,6,7,8}, // middle\n{9,10,11,12}, {13,14,15,16}};",
    ",0,1,2,3\n0,1.0,2.0,3.0,4.0\n1,5.0,6.0,7.0,8.0\n2,9.0,10.0,11.0,12.0\n3,13.0,14.0,15.0,16.0",
    "a,b,c,d\n1,2,3,4\n5,6,7,8\n9,10,11,12\n13,14,15,16",
    "4\n+--+--+\n| 1 2 | 3 4 |\n| 5 6 | 7 8 |\n+--+--+\n| 9 10 | 11 12 |\n| 13 14 | 15 16 |",
    "1.000 2.000 3.000 4.000\n5.000 6.000 7.000 8.000\n9.000 1.0e+01 11. 12.\n13. 14. 15. 16.",
    "A １ 2 3 4\nB 5 6 7 8\nC 9 10 11 12\nD 13 14 15 16\nThe end",
];

#[test]
fn rings_fall_from_ten_in_the_centre() {
    let solution = EASY.parse::<Grid>().unwrap().solve().unwrap();
    assert_eq!(Weights::rings(9).unwrap().score(&solution), 2857);
    let middle_row = [3, 4, 5, 6, 7, 8, 9, 10, 10, 9, 8, 7, 6, 5, 4, 3];
    assert_eq!(Weights::rings(16).unwrap().values()[7 * 16..8 * 16], middle_row);
    assert_eq!(Weights::rings(20).unwrap().values()[0], 1);
    assert!(Weights::rings(21).is_err());
}

#[test]
fn every_layout_gives_the_same_weights() {
    let expected = Weights::new((1..=16).collect()).unwrap();
    for text in SQUARES {
        assert_eq!(Weights::read(text.as_bytes()).unwrap(), expected, "{text}");
    }
}

#[test]
fn single_digits_may_be_packed() {
    let expected = Weights::new([1, 2, 3, 4].repeat(4)).unwrap();
    for text in ["1234\n".repeat(4), "12|34\n".repeat(4), "1234".repeat(4)] {
        assert_eq!(Weights::read(text.as_bytes()).unwrap(), expected, "{text}");
    }
}

#[test]
fn faults_are_placed() {
    for (text, line, column) in [
        ("", 1, 1),
        ("1 2 3 4\n1 2 3\n", 2, 6),
        ("1 2 3 4\n1 2 3 4 5\n", 2, 9),
        ("1 2 3 4\n1 -2 3 4\n", 2, 3),
        ("1 2 3 4\n1 2.5 3 4\n", 2, 3),
        ("1 2 3 1000000001\n", 1, 7),
        ("1,2,3,4\n1,2,,4\n", 2, 5),
        ("1,2,3,4\n,2,3,4\n", 2, 1),
        ("1 2 3 4\n500 1.000 3 4\n", 2, 5),
        ("1 2 3 4\n1 2 3 4\n", 2, 8),
        ("1 2 3\n1 2 3\n1 2 3\n", 1, 6),
        (&"4 2 3 4\n".repeat(5), 5, 1),
    ] {
        let error = Weights::read(text.as_bytes()).unwrap_err();
        assert_eq!((error.line(), error.column()), (line, column), "{text}");
    }
}

#[test]
fn a_spreadsheets_thousands_and_errors_are_named() {
    for (row, cause) in [
        ("1,\"2,500\",3,4", "`2,500` has a separator of thousands"),
        ("1,2 500,3,4", "`2 500` has a separator of thousands"),
        ("1;2\u{a0}500;3;4", "has a separator of thousands"),
        ("1\t2'500'000\t3\t4", "`2'500'000` has a separator of thousands"),
        ("#DIV/0!,2,3,4", "a weight is a whole number"),
    ] {
        let text = format!("100,200,300,400\n{row}\n100 200 300 400\n1,2,3,4");
        let error = Weights::read(text.as_bytes()).unwrap_err();
        assert!(error.line() == 2 && error.message().contains(cause), "{error}");
    }
}

#[test]
fn damaged_files_give_a_square_or_a_placed_error() {
    fuzz(&SQUARES.map(Vec::from), |input| match Weights::read(input) {
        // A square with labels may have a second reading, of another side.
        Ok(weights) => {
            for reading in (1..=36).filter_map(|side| weights.for_side(side)) {
                assert_eq!(Weights::new(reading.values().into()).unwrap().side(), reading.side());
            }
            assert!(weights.for_side(weights.side()).is_some());
        }
        Err(error) => check_error(&error, input),
    });
}
