//! The corners of the model and of the search, through the public API.

use std::sync::mpsc::channel;
use std::time::Duration;

use gavotte::{
    CancelToken, Color, Engine, ErrorKind, Goal, Job, LabeledBuilder, OptionId, Problem, Stop,
};

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Links, Engine::Bits, Engine::Learn];

/// It has `n` items with two options each.
fn coins(n: usize) -> Problem {
    Problem::from_options((0..2 * n).map(|option| [option / 2])).unwrap()
}

#[test]
fn a_bad_option_is_refused_with_its_place_and_the_builder_goes_on() {
    let mut builder = Problem::builder();
    let [a, b] = [builder.primary(), builder.primary()];
    let foreign = Problem::builder().primary();
    builder.option().item(a).add().unwrap();
    for (error, kind, item) in [
        (builder.option().items([b, a, b]).add(), ErrorKind::RepeatedItem, Some(1)),
        (builder.option().colored(b, Color::new(1)).add(), ErrorKind::ColoredPrimary, Some(1)),
        (builder.option().items([b, foreign]).add(), ErrorKind::UnknownItem, Some(0)),
        (builder.option().item(b).cost(i64::MAX).cost(1).add(), ErrorKind::CostOverflow, None),
    ] {
        let error = error.unwrap_err();
        assert_eq!((error.kind(), error.item_index(), error.option_index()), (kind, item, Some(1)));
    }
    assert_eq!(builder.option().item(b).add().unwrap(), OptionId::new(1));
    assert_eq!(builder.build().unwrap().search().count().unwrap().complete().unwrap(), 1);
}

#[test]
fn bounds_that_allow_nothing_are_refused() {
    for (low, high) in [(0, 0), (3, 2)] {
        let mut builder = Problem::builder();
        builder.primary_between(low..=high);
        assert_eq!(builder.build().unwrap_err().kind(), ErrorKind::InvalidBounds);
    }
}

#[test]
fn costs_are_refused_only_if_a_total_could_overflow() {
    let build = |second_item| {
        let mut builder = LabeledBuilder::new();
        builder.option().item("a").cost(i64::MAX).add().unwrap();
        builder.option().item("a").cost(i64::MIN).add().unwrap();
        builder.option().item(second_item).cost(i64::MAX - 1).add().unwrap();
        builder.build()
    };
    assert_eq!(build("b").unwrap_err().kind(), ErrorKind::CostOverflow);
    let search = build("a").unwrap().search();
    assert_eq!(search.maximize().unwrap().complete().unwrap().bound(), Some(i64::MAX));
    assert_eq!(search.minimize().unwrap().complete().unwrap().bound(), Some(i64::MIN));
}

#[test]
fn a_problem_of_no_items_has_the_empty_solution() {
    for engine in ENGINES {
        let search = Problem::builder().build().unwrap().search().engine(engine);
        assert_eq!(search.count().unwrap().complete().unwrap(), 1);
        assert!(search.first().unwrap().complete().unwrap().unwrap().options().is_empty());
    }
}

#[test]
fn an_option_that_does_not_exist_is_an_error() {
    let search = coins(1).search().require(OptionId::new(2));
    assert_eq!(search.first().unwrap_err().kind(), ErrorKind::UnknownOption);
}

#[test]
fn no_depth_overflows_the_stack() {
    const DEPTH: usize = 100_000;
    for engine in [Engine::Auto, Engine::Links, Engine::Learn] {
        let first = coins(DEPTH).search().engine(engine).first().unwrap().complete().unwrap();
        assert_eq!(first.unwrap().options().len(), DEPTH);
    }
    assert_eq!(coins(DEPTH).search().minimize().unwrap().complete().unwrap().bound(), Some(0));
}

#[test]
fn a_listener_hears_of_progress_and_can_cancel() {
    let token = CancelToken::new();
    let (sender, heard) = channel();
    let search = coins(80).search().memo_size(0).threads(2).cancel_token(token.clone());
    let search = search.on_progress(move |progress| {
        sender.send(progress.count().unwrap().clone()).unwrap();
        token.cancel();
    });
    let outcome = search.count().unwrap();
    assert_eq!(outcome.stop(), Some(Stop::Cancelled));
    assert!(heard.recv().unwrap() <= *outcome.so_far());
}

#[test]
fn a_list_that_is_cut_short_ends_with_its_stop() {
    let solutions = coins(80).search().time_limit(Duration::ZERO).solutions().unwrap();
    assert_eq!(solutions.last().unwrap(), Err(Stop::TimeLimit));
}

#[test]
fn a_merge_needs_each_part_once() {
    let search = coins(8).search();
    let split = |parts| search.split(&search.job(Goal::Count).unwrap(), parts).unwrap();
    let parts = split(3);
    let others = split(4);
    for (given, kind) in [
        (parts[1..].to_vec(), ErrorKind::MissingPart),
        ([&parts[..], &parts[..1]].concat(), ErrorKind::Mismatch),
        ([&parts[..2], &others[2..3]].concat(), ErrorKind::Mismatch),
    ] {
        assert_eq!(Job::merge(given).unwrap_err().kind(), kind);
    }
    let unrun = Job::merge(parts).unwrap().count().unwrap();
    assert_eq!(unrun.complete().unwrap_err(), Stop::Unfinished);
}

#[test]
fn labels_come_back_by_the_indices_of_their_items() {
    let mut builder = LabeledBuilder::new();
    builder.secondary(7).unwrap();
    assert!(builder.option().items([5, 5]).add().is_err());
    let option = builder.option().items((0..100).rev()).add().unwrap();
    let (problem, labels) = builder.build_with_labels().unwrap();
    assert_eq!(labels[..3], [7, 5, 99]);
    assert!(problem.items_of(option).unwrap().map(|item| labels[item.index()]).eq((0..100).rev()));
}
