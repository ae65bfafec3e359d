//! What is written has the solutions and the costs of the problem.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use gavotte::formats::Writer;
use gavotte::{Color, ErrorKind, Goal, OptionId, Problem};

use crate::read;

#[rustfmt::skip]
const NAMES: [&str; 20] = [
    "a", "a", "a b", "a_b", "", "x:y", "|", "//c", "[1]", "0", "1", "End", "two\nlines", "\u{feff}é",
    "nothing", "#", "a,b", "a long name", "a long nap", "\\ \u{1b}[2J",
];

fn random_problem(random: &mut Rng) -> Problem {
    let mut builder = Problem::builder();
    let mut declare = |_| match random.u32(..5) {
        0 | 1 => (builder.secondary(), true),
        2 => (builder.primary(), false),
        3 => (builder.primary_between(random.u32(..2)..=u32::MAX), false),
        _ => (builder.primary_between(random.u32(..3)..=2), false),
    };
    let items: Vec<_> = (0..4).map(&mut declare).collect();
    for _ in 0..random.usize(..7) {
        let mut option = builder.option().cost(random.i64(-3..9));
        for &(item, is_secondary) in &items {
            option = match random.u32(..6) {
                color @ ..2 if is_secondary => option.colored(item, Color::new(color)),
                ..3 => option.item(item),
                _ => option,
            };
        }
        option.add().unwrap();
    }
    builder.build().unwrap()
}

/// Each solution as the numbers of its options, from 1, and its cost.
type Answers = BTreeSet<(Vec<usize>, i64)>;

fn answers(search: gavotte::Search) -> Answers {
    let answer = |solution: gavotte::Solution| {
        (solution.options().iter().map(|id| id.index() + 1).collect(), solution.cost())
    };
    search.solutions().unwrap().map(|solution| answer(solution.unwrap())).collect()
}

fn named<'a>(problem: &'a Problem, random: &mut Rng) -> Writer<'a> {
    let mut names = |count| Vec::from_iter((0..count).map(|_| random.choice(NAMES).unwrap()));
    Writer::new(problem).item_names(names(3)).color_names(names(2))
}

#[test]
fn knuths_format_round_trips_under_any_names() {
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let problem = random_problem(&mut random);
        for text in [named(&problem, &mut random).to_dlx(), Writer::new(&problem).to_dlx()] {
            assert_eq!(
                answers(read(&text).problem().search()),
                answers(problem.search()),
                "{text}"
            );
            assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
            assert_fits_knuths_programs(&text);
        }
    }
}

/// They take eight bytes for an item and one for a colour, and miscount after a lone bar.
fn assert_fits_knuths_programs(text: &str) {
    let mut lines = text.lines().filter(|line| !line.starts_with('|'));
    let items = lines.next().unwrap();
    assert!(!items.ends_with('|'), "{text}");
    assert!(items.split(' ').all(|word| word.rsplit('|').next().unwrap().len() <= 8), "{text}");
    let mut colors = lines.flat_map(str::split_whitespace).filter_map(|word| word.split_once(':'));
    assert!(colors.all(|(_, color)| color.len() == 1), "{text}");
}

#[test]
fn many_names_with_one_start_stay_apart() {
    for count in [92, 93, 1200] {
        let mut builder = Problem::builder();
        let shared = builder.secondary();
        for color in 0..count {
            let item = builder.primary_between(0..=1);
            builder.option().item(item).colored(shared, Color::new(color)).add().unwrap();
        }
        let problem = builder.build().unwrap();
        let names = || (0..=count).map(|number| format!("département {number}"));
        let text = Writer::new(&problem).item_names(names()).color_names(names()).to_dlx();
        assert_eq!(answers(read(&text).problem().search()).len(), count as usize + 1);
        assert!(text.contains("is the item \"département 92\""));
        if count <= 92 {
            assert_fits_knuths_programs(&text);
        }
    }
}

/// Tries every value of every variable of a program.
fn brute_force(lp: &str) -> Answers {
    let (rows, variables) = lp.split_once("Minimize").unwrap().1.split_once("\nBinary").unwrap();
    let variables: Vec<_> = variables.strip_suffix("End\n").unwrap().split_whitespace().collect();
    let rows = rows.replace("\nSubject To", "").replace("\n  ", " ");
    let rows: Vec<_> = rows.lines().filter_map(|row| row.split_once(':')).collect();
    assert_eq!(BTreeMap::from_iter(rows.iter().copied()).len(), rows.len(), "{lp}");
    let try_values = |values: u32| {
        let value = |name| variables.iter().position(|&v| v == name).map_or(0, |v| values >> v & 1);
        let sum = |terms| {
            let mut sum = 0;
            let mut factor = 1;
            for word in str::split_whitespace(terms) {
                match (word, word.parse::<i64>()) {
                    (_, Ok(number)) => factor *= number,
                    ("+" | "-", _) => factor = if word == "+" { 1 } else { -1 },
                    _ => sum += factor * i64::from(value(word)),
                }
            }
            sum
        };
        for (_, row) in &rows[1..] {
            let (terms, bound) = row.rsplit_once("= ").unwrap();
            let excess = sum(terms.trim_end_matches(['<', '>'])) - bound.parse::<i64>().unwrap();
            if (excess > 0 && !terms.ends_with('>')) || (excess < 0 && !terms.ends_with('<')) {
                return None;
            }
        }
        let chosen = variables.iter().filter(|name| value(name) == 1);
        let options = chosen.filter_map(|name| name.strip_prefix('x')?.parse().ok());
        Some((options.collect(), sum(rows[0].1)))
    };
    (0..1 << variables.len()).filter_map(try_values).collect()
}

#[test]
fn a_program_has_the_solutions_of_its_problem() {
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let problem = random_problem(&mut random);
        let ids = || (0..problem.option_count()).map(OptionId::new);
        let [required, forbidden] =
            [(); 2].map(|()| Vec::from_iter(ids().filter(|_| random.u8(..12) == 0)));
        let lp = named(&problem, &mut random).to_lp(Goal::Minimize, &required, &forbidden);
        let search = required.iter().copied().fold(problem.search(), gavotte::Search::require);
        let search = forbidden.into_iter().fold(search, gavotte::Search::forbid);
        match search.first() {
            Ok(_) => assert_eq!(brute_force(&lp), answers(search), "{lp}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::NoPrimaryItem),
        }
        assert!(lp.is_ascii() && lp.lines().all(|line| line.len() < 100), "{lp}");
    }
}
