//! A shift roster, with the whole model at once: multiplicities, colours and costs.
//!
//! Each shift needs one or two people, and each person works two or three shifts, one a day at
//! most. Those who share a shift share its room. The three cheapest rosters are printed.
//!
//!     cargo run --release --example roster

use gavotte::{Color, LabeledBuilder};

const DAYS: [&str; 4] = ["Mon", "Tue", "Wed", "Thu"];
const SHIFTS: [&str; 2] = ["early", "late"];
/// Each room, and what it costs for each person in it.
const ROOMS: [(&str, i64); 2] = [("east", 0), ("west", 1)];
/// How much someone minds each shift of each day.
type Dislikes = [[i64; 2]; 4];
/// Each person, and the rooms that they have keys to.
const STAFF: [(&str, &[&str], Dislikes); 4] = [
    ("A", &["east", "west"], [[1, 5], [2, 6], [1, 9], [4, 4]]),
    ("B", &["west"], [[7, 1], [6, 2], [8, 8], [3, -2]]),
    ("C", &["east"], [[-1, 3], [9, 9], [2, 2], [1, 6]]),
    ("D", &["east", "west"], [[5, 5], [-3, 4], [6, 1], [2, 7]]),
];

#[derive(PartialEq, Eq, Hash)]
enum Item {
    Shift(usize, usize),
    RoomOfShift(usize, usize),
    Person(&'static str),
    DayOfPerson(usize, &'static str),
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let slots = || (0..DAYS.len()).flat_map(|day| (0..SHIFTS.len()).map(move |shift| (day, shift)));
    let mut builder = LabeledBuilder::new();
    for (day, shift) in slots() {
        builder.primary_between(Item::Shift(day, shift), 1..=2)?;
        builder.secondary(Item::RoomOfShift(day, shift))?;
    }
    for (person, ..) in STAFF {
        builder.primary_between(Item::Person(person), 2..=3)?;
        for day in 0..DAYS.len() {
            builder.secondary(Item::DayOfPerson(day, person))?;
        }
    }

    let mut duties = Vec::new();
    for (day, shift) in slots() {
        for (person, keys, dislikes) in STAFF {
            for (number, (room, rent)) in (0..).zip(ROOMS) {
                if !keys.contains(&room) {
                    continue;
                }
                builder
                    .option()
                    .items([
                        Item::Shift(day, shift),
                        Item::Person(person),
                        Item::DayOfPerson(day, person),
                    ])
                    .colored(Item::RoomOfShift(day, shift), Color::new(number))
                    .cost(dislikes[day][shift] + rent)
                    .add()?;
                duties
                    .push(format!("{} {:5} {person} in the {room} room", DAYS[day], SHIFTS[shift]));
            }
        }
    }

    let best = builder.build()?.search().top(3).minimize()?.complete()?;
    for roster in best.solutions() {
        println!("cost {}", roster.cost());
        for option in roster.options() {
            println!("  {}", duties[option.index()]);
        }
    }
    Ok(())
}
