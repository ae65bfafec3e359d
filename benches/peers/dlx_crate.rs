//! Counts the solutions of a well-formed file in Knuth's format with the `dlx` crate, using the
//! simplest of its algorithms that can.

use std::collections::HashMap;

use dlx::choose::{mrv_chooser, no_tiebreak, prefer_any};
use dlx::{Int, OptOrder, Solver, Uint, c, m, x};

/// Each algorithm has a problem type of its own.
macro_rules! count {
    ($problem:expr) => {{
        let mut problem = $problem;
        let mut solver = Solver::new(&mut problem);
        let mut chooser = mrv_chooser(prefer_any(), no_tiebreak());
        std::iter::from_fn(|| solver.next_solution(&mut chooser).then_some(())).count()
    }};
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('|'));
    let header = lines.next().ok_or("no items")?;
    let (primary, secondary) = header.split_once(" | ").unwrap_or((header, ""));

    let (mut names, mut bounds) = (Vec::new(), Vec::<(Int, Int)>::new());
    for word in primary.split_whitespace() {
        let (range, name) = word.split_once('|').unwrap_or(("1", word));
        let (low, high) = range.split_once(':').unwrap_or((range, range));
        names.push(name);
        bounds.push((low.parse()?, high.parse()?));
    }
    names.extend(secondary.split_whitespace());
    let items: HashMap<&str, Uint> = names.iter().copied().zip(0..).collect();
    let (primaries, all) = (bounds.len() as Uint, names.len() as Uint);

    let mut colors = HashMap::from([("", 0)]);
    let mut entry = |word| {
        let (name, color) = str::split_once(word, ':').unwrap_or((word, ""));
        let unused = colors.len() as Int;
        (items[name], *colors.entry(color).or_insert(unused))
    };
    let colored: Vec<Vec<(Uint, Int)>> =
        lines.map(|line| line.split_whitespace().map(&mut entry).collect()).collect();
    let uncolor = |option: &Vec<(Uint, Int)>| option.iter().map(|entry| entry.0).collect();
    let plain: Vec<Vec<Uint>> = colored.iter().map(uncolor).collect();

    let solutions = match (bounds.iter().any(|&range| range != (1, 1)), colors.len() > 1) {
        (false, false) => {
            count!(x::make_problem(primaries, all - primaries, &plain, OptOrder::Seq))
        }
        (false, true) => {
            count!(c::make_problem(primaries, all - primaries, &colored, OptOrder::Seq))
        }
        (true, false) => count!(m::Problem::new(
            m::INodes::new(bounds, all - primaries),
            x::ONodes::new(all, primaries, &plain, OptOrder::Seq)
        )),
        (true, true) => return Err("colours together with multiplicities are not set up".into()),
    };
    println!("Altogether {solutions} solutions");
    Ok(())
}
