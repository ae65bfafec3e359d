//! Decimal costs are exact, or refused.

use gavotte::ErrorKind;
use gavotte::formats::{CostScale, Document};

use crate::read;

#[test]
fn every_spelling_of_a_number_is_exact() {
    for (text, shown) in [
        ("0.250", "0.25"),
        ("-.5", "-0.5"),
        ("+7.", "7"),
        ("-0.0", "0"),
        ("0e999999999999999999999", "0"),
        ("1200", "1200"),
        ("1.2E3", "1200"),
        ("1200e-5", "0.012"),
        ("1e-25", "0.0000000000000000000000001"),
        ("5.000000000000000000000000000000000000000000000e+00", "5"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("-922337203685477580.8", "-922337203685477580.8"),
    ] {
        let (scale, costs) = CostScale::fit([text]).expect(text);
        assert_eq!(scale.format(costs[0]), shown);
    }
}

#[test]
fn what_cannot_be_scaled_is_refused() {
    let fault = |costs: &[&str]| {
        let error = CostScale::fit(costs).unwrap_err();
        (error.kind(), error.option_index().unwrap())
    };
    for text in ["", ".", "-", "nan", "inf", "1,5", "1e", "0x10", "1.2.3", " 1"] {
        assert_eq!(fault(&["1", text]), (ErrorKind::InvalidCost, 1), "{text}");
    }
    for text in ["9223372036854775808", "1e19", "1e-19", "1e-999", "1e99999999999999999999"] {
        assert_eq!(fault(&["1", text]), (ErrorKind::CostOverflow, 1), "{text}");
    }
    for text in ["a\na |10\na |1e-18", "a\na |1e-18\na |10", "a b\na |9\nb |1.000000000000000001"] {
        let error = Document::read(text.as_bytes(), None).unwrap_err();
        assert!(error.line() == 3 && error.message().contains("scaled"), "{error}");
    }
}

#[test]
fn files_add_their_decimals_exactly() {
    for (text, least) in [
        ("a b\na |0.1\nb |0.2\na b |0.35", "0.3"),
        ("a b\na |2 |-0.125\nb |1e2", "101.875"),
        ("2 3\n1 1 1\n0.5 1 2\n1.75 2 1 2", "1.5"),
    ] {
        let document = read(text);
        let best = document.problem().search().minimize().unwrap().complete().unwrap();
        assert_eq!(document.cost_scale().format(best.solution().unwrap().cost()), least);
    }
}
