//! The tests that are ignored need VeriPB: `cargo install veripb --version 3.0.2 --locked`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use tempfile::{NamedTempFile, TempDir};

use super::Case;
use super::log::Log;
use super::sum::Sum;
use crate::engine::Matrix;
use crate::relax::{OddSet, Row};
use crate::search::MethodId::{self, BranchAndBound, Dfs, Farkas, Learning, Parity, Simplex};
use crate::search::Next;
use crate::sudoku::{Encoding, Grid, Rule, Weights};
use crate::testing::{Features, Spec};
use crate::{Claim, ErrorKind, OptionId, Problem, Search, Solution, Stop};

/// A place for the two files of a proof.
struct Files(TempDir);

impl Files {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn prefix(&self) -> PathBuf {
        self.0.path().join("claim")
    }

    fn formula(&self) -> PathBuf {
        self.0.path().join("claim.opb")
    }

    fn proof(&self) -> PathBuf {
        self.0.path().join("claim.pbp")
    }

    fn count(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }

    /// Proves a claim, and returns the method that did.
    fn prove(&self, search: &Search, claim: &Claim) -> MethodId {
        let outcome = search.prove(claim, self.prefix()).unwrap();
        assert_eq!(outcome.stop(), None);
        outcome.stats().finisher().unwrap()
    }

    /// What VeriPB has verified, or else all that it said.
    fn verdict(&self) -> Result<String, String> {
        let output = Command::new("veripb").arg(self.formula()).arg(self.proof()).output();
        let output = output.expect("veripb should be on the PATH");
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        // It exits with 0 even after a warning, so nothing may follow its name but the verdict.
        match said.lines().collect::<Vec<_>>()[..] {
            [_, verdict] if output.status.success() && verdict.starts_with("s VERIFIED ") => {
                Ok(verdict["s VERIFIED ".len()..].into())
            }
            _ => Err(said),
        }
    }
}

fn expected_verdict(claim: &Claim) -> Result<String, String> {
    let value = match claim {
        Claim::NoSolution => return Ok("UNSATISFIABLE".into()),
        Claim::Unique(_) => "0".into(),
        Claim::Minimum(Some(best)) => best.cost().to_string(),
        Claim::Maximum(Some(best)) => (-i128::from(best.cost())).to_string(),
        Claim::Minimum(None) | Claim::Maximum(None) => "INF".into(),
    };
    Ok(format!("BOUNDS {value} <= obj <= {value}"))
}

/// A search that may require one option and forbid another, and its solutions by brute force.
fn scoped(spec: &Spec, seed: u64) -> (Search, Vec<Solution>) {
    let problem = spec.build();
    let mut search = problem.search();
    let mut solutions = spec.brute_force();
    let mut random = Rng::with_seed(seed);
    for is_required in [true, false] {
        if let Some(option) = random.choice(0..spec.options.len())
            && spec.is_usable(option)
            && random.u8(..4) == 0
        {
            let settle = if is_required { Search::require } else { Search::forbid };
            search = settle(search, OptionId::new(option));
            solutions.retain(|solution| solution.contains(&option) == is_required);
        }
    }
    let checked = |options: Vec<usize>| {
        problem.check(&Vec::from_iter(options.into_iter().map(OptionId::new))).unwrap()
    };
    (search, solutions.into_iter().map(checked).collect())
}

/// Every claim that is true of a search with just these solutions.
fn true_claims(solutions: &[Solution]) -> Vec<Claim> {
    let mut claims = vec![
        Claim::Minimum(solutions.iter().min_by_key(|solution| solution.cost()).cloned()),
        Claim::Maximum(solutions.iter().max_by_key(|solution| solution.cost()).cloned()),
    ];
    match solutions {
        [] => claims.push(Claim::NoSolution),
        [only] => claims.push(Claim::Unique(only.clone())),
        _ => {}
    }
    claims
}

fn methods_for(claim: &Claim) -> &'static [MethodId] {
    match claim {
        Claim::NoSolution => &[Farkas, Parity, Learning, Dfs, Simplex],
        Claim::Unique(_) => &[Learning, Dfs, Simplex],
        _ if claim.solution().is_none() => &[Learning],
        _ => &[BranchAndBound, Simplex, Learning],
    }
}

/// Each of `guests` needs one of `rooms`, which take one each.
fn pigeons(guests: u32, rooms: u32) -> Spec {
    let mut items = vec![Some(1..=1); guests as usize];
    items.extend(vec![None; rooms as usize]);
    let pairs = (0..guests).flat_map(|guest| (0..rooms).map(move |room| [guest, guests + room]));
    let options = Vec::from_iter(pairs.map(|pair| pair.map(|item| (item as usize, None)).to_vec()));
    Spec { items, costs: vec![0; options.len()], options }
}

/// The sets of options that obey the rows of a formula, for some values of its colours.
fn models(formula: &str, options: usize) -> Vec<Vec<usize>> {
    let bit_of = |name: &str| {
        let index = name[1..].parse::<usize>().unwrap() - 1;
        if name.starts_with('x') { index } else { options + index }
    };
    let rows = formula.lines().filter(|line| !line.starts_with(['*', 'm']));
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split_whitespace())));
    let colors = rows.iter().flatten().filter(|word| word.starts_with('c'));
    let bits = colors.map(|color| bit_of(color) + 1).max().unwrap_or(options);
    let holds = |row: &[&str], values: u32| {
        let [terms @ .., relation, total, ";"] = row else { panic!("{row:?} is no row") };
        let is_true = |literal: &str| {
            (values >> bit_of(literal.trim_start_matches('~')) & 1 == 1) != literal.starts_with('~')
        };
        let true_terms = terms.chunks(2).filter(|term| is_true(term[1]));
        let sum: i64 = true_terms.map(|term| term[0].parse::<i64>().unwrap()).sum();
        let total: i64 = total.parse().unwrap();
        sum == total || (*relation == ">=" && sum > total)
    };
    let obeying = (0..1 << bits).filter(|&values| rows.iter().all(|row| holds(row, values)));
    let taken = |values: u32| (0..options).filter(|option| values >> option & 1 == 1).collect();
    let mut models: Vec<Vec<usize>> = obeying.map(taken).collect();
    models.sort();
    models.dedup();
    models
}

#[test]
fn a_formula_has_just_the_solutions_of_its_search() {
    let files = Files::new();
    for seed in 0..120 {
        let spec = Spec::random(seed, Features::of_seed(seed), 3, 8, 3);
        let (search, solutions) = scoped(&spec, seed);
        files.prove(&search, &true_claims(&solutions)[0]);
        let formula = fs::read_to_string(files.formula()).unwrap();
        let expected = Vec::from_iter(solutions.iter().map(crate::testing::indices));
        assert_eq!(models(&formula, spec.options.len()), expected, "seed {seed}");
    }
}

#[test]
fn every_method_refuses_a_false_claim() {
    let files = Files::new();
    let mut refused = 0;
    for seed in 0..200 {
        let (search, solutions) = scoped(&Spec::small(seed), seed);
        let Some(worst) = solutions.iter().max_by_key(|solution| solution.cost()) else { continue };
        let mut claims = vec![Claim::NoSolution, Claim::Maximum(None)];
        if solutions.iter().any(|solution| solution.cost() < worst.cost()) {
            claims.extend([Claim::Unique(worst.clone()), Claim::Minimum(Some(worst.clone()))]);
        }
        for claim in &claims {
            for &method in methods_for(claim) {
                let error = search.clone().only(method).prove(claim, files.prefix()).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::FalseClaim, "seed {seed}, {method:?}");
                refused += 1;
            }
        }
    }
    assert!(refused > 500, "{refused}");
    assert_eq!(files.count(), 0);
}

#[test]
fn a_solution_outside_the_scope_is_refused() {
    let search = Problem::from_options([[1], [1]]).unwrap().search();
    let found = search.first().unwrap().complete().unwrap().unwrap();
    let without = search.forbid(found.options()[0]);
    let error = without.prove(&Claim::Unique(found), Files::new().prefix()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotASolution);
}

#[test]
fn a_stop_leaves_no_proof_not_even_an_older_one() {
    let files = Files::new();
    let search = pigeons(7, 6).build().search().only(Dfs).node_by_node();
    files.prove(&search, &Claim::NoSolution);
    let outcome = search.stop_after(50).prove(&Claim::NoSolution, files.prefix()).unwrap();
    assert_eq!(outcome.stop(), Some(Stop::TimeLimit));
    assert!(files.formula().exists());
    assert_eq!(files.count(), 1);
}

#[test]
fn a_missing_folder_is_named() {
    let prefix = Files::new().prefix().join("v1.2");
    let error = pigeons(2, 1).build().search().prove(&Claim::NoSolution, prefix).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
    assert!(error.to_string().contains("v1.2.opb: cannot be written"), "{error}");
}

/// Has each method that suits a claim prove it, and returns those that did so themselves.
fn verify_by_each_method(search: &Search, claim: &Claim, seed: u64) -> Vec<MethodId> {
    let files = Files::new();
    let verify = |&method: &MethodId| {
        let finisher = files.prove(&search.clone().only(method), claim);
        assert_eq!(files.verdict(), expected_verdict(claim), "seed {seed}, {method:?}, {claim:?}");
        finisher == method
    };
    methods_for(claim).iter().copied().filter(verify).collect()
}

fn assert_each_proved(finishers: &[MethodId], times: usize) {
    for method in [Farkas, Parity, Learning, Dfs, Simplex, BranchAndBound] {
        let proofs = finishers.iter().filter(|&&finisher| finisher == method).count();
        assert!(proofs >= times, "{method:?} wrote only {proofs} proofs");
    }
}

#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_every_true_claim_on_small_problems() {
    let mut finishers = Vec::new();
    for seed in 0..300 {
        let (search, solutions) = scoped(&Spec::small(seed), seed);
        for claim in true_claims(&solutions) {
            finishers.extend(verify_by_each_method(&search.clone().node_by_node(), &claim, seed));
        }
    }
    assert_each_proved(&finishers, 20);
}

/// These are too large for brute force, and large enough to need branches, cuts and blockers.
#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_the_answers_of_larger_problems() {
    let mut finishers = Vec::new();
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let mut spec = Spec::random(seed, Features::of_seed(seed), 18, random.usize(50..140), 4);
        // Short options make nearly every problem easy.
        let priced = std::iter::zip(spec.options, spec.costs);
        (spec.options, spec.costs) = priced.filter(|(option, _)| option.len() > 2).unzip();
        let mut search = spec.build().search();
        if seed % 4 == 0 && spec.is_usable(0) {
            search = search.require(OptionId::new(0)).forbid(OptionId::new(1));
        }
        let few = search.clone().limit(2).solutions().unwrap().map(Result::unwrap);
        let claim = match &few.collect::<Vec<_>>()[..] {
            [] => Claim::NoSolution,
            [only] => Claim::Unique(only.clone()),
            _ if random.bool() => {
                Claim::Minimum(search.minimize().unwrap().so_far().solution().cloned())
            }
            _ => Claim::Maximum(search.maximize().unwrap().so_far().solution().cloned()),
        };
        finishers.extend(verify_by_each_method(&search, &claim, seed));
    }
    assert_each_proved(&finishers, 1);
}

/// Verifies the simplex method's proofs of the least cost of problems on random graphs, which have
/// three groups of five vertices. Returns how many of the proofs hold `sign_of_cut`.
fn verify_on_graphs(problem: impl Fn(&[[usize; 2]], &mut Rng) -> Spec, sign_of_cut: &str) -> usize {
    let files = Files::new();
    let has_cut = |&seed: &u64| {
        let mut random = Rng::with_seed(seed);
        let pairs = (0..15).flat_map(|a| (0..a).map(move |b| [a, b]));
        let is_edge = |&[a, b]: &[usize; 2]| random.f32() < if a / 5 == b / 5 { 0.8 } else { 0.2 };
        let edges: Vec<_> = pairs.filter(is_edge).collect();
        let search = problem(&edges, &mut random).build().search();
        let claim = Claim::Minimum(search.minimize().unwrap().so_far().solution().cloned());
        files.prove(&search.only(Simplex), &claim);
        assert_eq!(files.verdict(), expected_verdict(&claim), "seed {seed}");
        fs::read_to_string(files.proof()).unwrap().contains(sign_of_cut)
    };
    (0..60).filter(has_cut).count()
}

#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_the_odd_sets_of_matchings() {
    let matching = |edges: &[[usize; 2]], random: &mut Rng| {
        let items = (0..15).map(|_| Some(0..=random.choice([1, 1, 1, 3]).unwrap())).collect();
        let options = edges.iter().map(|edge| edge.map(|end| (end, None)).to_vec()).collect();
        let gain = |&[a, b]: &[usize; 2]| random.i64(if a / 5 == b / 5 { 20..24 } else { 0..9 });
        Spec { items, options, costs: edges.iter().map(gain).map(|gain| -gain).collect() }
    };
    assert!(verify_on_graphs(matching, " 2 d ") >= 10);
}

/// A triangle with a tail of two edges holds two edges at most. Only the odd set of all five
/// vertices shows that, and the tail's end is in it with no more edges than room.
#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_an_odd_set_with_a_spare_option() {
    let edges = [[0, 1], [0, 2], [1, 2], [2, 3], [3, 4]];
    let options = edges.iter().map(|edge| edge.map(|end| (end, None)).to_vec()).collect();
    let search = Spec { items: vec![Some(0..=1); 5], options, costs: vec![1; 5] }.build().search();
    let claim = Claim::Maximum(search.maximize().unwrap().so_far().solution().cloned());
    let task = search.task().unwrap();
    let odd_set = OddSet::of(&Matrix::new(&task.model, None), &[0, 1, 2, 3, 4]).unwrap();

    let files = Files::new();
    let new_draft = || NamedTempFile::new_in(files.0.path());
    let case = Case::new(&task, &claim, &new_draft);
    let mut log = Log::new(&case);
    let mut sum = Sum::default();
    sum.add(log.last(), 1);
    log.add_rows(&mut sum, &[(Row::OddSet(Box::new(odd_set)), 1)]);
    log.sum(&sum);
    let Next::Found(Ok(proof)) = log.conclude() else { panic!("the proof is not written") };
    proof.persist(files.proof()).unwrap();
    case.write_formula().unwrap().persist(files.formula()).unwrap();
    assert_eq!(files.verdict(), Ok("BOUNDS -2 <= obj <= -2".into()));
}

#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_the_cliques_of_packings_and_vertex_covers() {
    for (ends_taken, costs) in [(0..=1, -30..-20), (1..=2, 20..30)] {
        let of_vertices = |edges: &[[usize; 2]], random: &mut Rng| {
            let mut options = vec![Vec::new(); 15];
            for (edge, &[a, b]) in edges.iter().enumerate() {
                options[a].push((edge, None));
                options[b].push((edge, None));
            }
            options.retain(|option| !option.is_empty());
            let costs = options.iter().map(|_| random.i64(costs.clone())).collect();
            Spec { items: vec![Some(ends_taken.clone()); edges.len()], options, costs }
        };
        assert!(verify_on_graphs(of_vertices, " 2 d;") >= 10);
    }
}

#[test]
#[ignore = "needs veripb"]
fn veripb_follows_a_learner_that_forgets() {
    let files = Files::new();
    files.prove(&pigeons(9, 8).build().search().only(Learning), &Claim::NoSolution);
    assert!(fs::read_to_string(files.proof()).unwrap().contains("\ndel id "));
    assert_eq!(files.verdict(), expected_verdict(&Claim::NoSolution));
}

/// Six exams of which each two clash, and five slots. Only the cliques show the shortage.
#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_a_shortage_among_cliques() {
    let mut builder = crate::LabeledBuilder::new();
    let clash = |a: u32, b: u32, slot: u32| format!("{}-{}-{slot}", a.min(b), a.max(b));
    for slot in 0..5 {
        for (a, b) in (0..6).flat_map(|a| (0..a).map(move |b| (a, b))) {
            builder.secondary(clash(a, b, slot)).unwrap();
        }
        for exam in 0..6 {
            let clashes =
                (0..6).filter(|&other| other != exam).map(|other| clash(exam, other, slot));
            builder.option().item(exam.to_string()).items(clashes).add().unwrap();
        }
    }
    let search = builder.build().unwrap().search();
    assert!(verify_by_each_method(&search, &Claim::NoSolution, 0).contains(&Farkas));
}

#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_a_shortage_of_colors() {
    // Each guest gives a room a colour of their own.
    let mut spec = pigeons(5, 4);
    for option in &mut spec.options {
        option[1].1 = Some(option[0].0 as u32);
    }
    assert!(verify_by_each_method(&spec.build().search(), &Claim::NoSolution, 0).contains(&Farkas));
}

#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_a_coloring_beside_settled_options() {
    // The pairs of five items cover an even number, and so do the two settled options together.
    let pairs = (0..5).flat_map(|a| (0..a).map(move |b| vec![a, b]));
    let problem = Problem::from_options([vec![5], vec![0]].into_iter().chain(pairs)).unwrap();
    let search = problem.search().require(OptionId::new(0)).forbid(OptionId::new(1));
    assert!(verify_by_each_method(&search, &Claim::NoSolution, 0).contains(&Parity));
}

#[test]
#[ignore = "needs veripb"]
fn veripb_verifies_claims_about_whole_grids() {
    let files = Files::new();
    let grid = |text: &str| text.parse::<Grid>().unwrap();
    let weights = Weights::new((0..16).map(|cell| cell * cell % 7).collect()).unwrap();
    let clashing = grid("11..\n....\n....\n....");
    let open = grid("1...\n....\n....\n....");
    let ruled_out = open.clone().with_rule(Rule::AntiKing).unwrap();
    let unique = grid("12..\n..1.\n.1.3\n4...");
    let solved = Encoding::new(&unique);
    let solution = solved.problem().search().first().unwrap().complete().unwrap().unwrap();
    let marked = open.clone().with_marks(solved.marks(solution.options())).unwrap();
    for grid in [clashing, open, ruled_out, unique, marked] {
        let encoding = Encoding::weighted(&grid, &weights).unwrap();
        let solutions = encoding.problem().search().solutions().unwrap().map(Result::unwrap);
        for claim in true_claims(&solutions.collect::<Vec<_>>()) {
            encoding.prove(&claim, files.prefix(), |search| search).unwrap().complete().unwrap();
            assert_eq!(files.verdict(), expected_verdict(&claim), "{grid}");
            let formula = fs::read_to_string(files.formula()).unwrap();
            assert!(formula.contains("1 x61 1 x62 1 x63 1 x64 = 1 ;"), "the last cell is an item");
            assert!(formula.contains("\n1 x1 >= 1"), "the first clue is required");
        }
    }
}

fn edit(path: &Path, change: impl Fn(&str) -> String) {
    let before = fs::read_to_string(path).unwrap();
    let after = change(&before);
    assert_ne!(before, after);
    fs::write(path, after).unwrap();
}

#[test]
#[ignore = "needs veripb"]
fn veripb_rejects_a_tampered_proof_and_a_false_claim() {
    let files = Files::new();
    let crowded = pigeons(5, 4).build().search();
    let without_steps = |proof: &str| {
        let header: String = proof.split_inclusive('\n').take(2).collect();
        header + &proof[proof.find("rup >= 1;").unwrap()..]
    };
    for method in [Farkas, Learning, Dfs, Simplex] {
        let search = crowded.clone().only(method);
        files.prove(&search, &Claim::NoSolution);
        edit(&files.proof(), without_steps);
        assert!(files.verdict().is_err(), "{method:?} without its steps");

        files.prove(&search, &Claim::NoSolution);
        edit(&files.proof(), |proof| proof[..proof.len() / 2].into());
        assert!(files.verdict().is_err(), "{method:?} cut off");

        // With a room for two there is a solution.
        files.prove(&search, &Claim::NoSolution);
        edit(&files.formula(), |formula| formula.replacen(">= -1 ;", ">= -2 ;", 1));
        assert!(files.verdict().is_err(), "{method:?} for another problem");
    }

    let mut priced = pigeons(4, 4);
    priced.costs = (0..16).map(|option| option * option % 11 + 1).collect();
    let search = priced.build().search();
    let best = search.minimize().unwrap().so_far().solution().cloned().unwrap();
    let bounds = |cost: i64| format!("BOUNDS {cost} {cost}");
    for false_cost in [best.cost() - 1, best.cost() + 1] {
        files.prove(&search, &Claim::Minimum(Some(best.clone())));
        edit(&files.proof(), |proof| proof.replace(&bounds(best.cost()), &bounds(false_cost)));
        assert!(files.verdict().is_err(), "a cost of {false_cost}");
    }
}
