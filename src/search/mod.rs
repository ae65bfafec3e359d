//! The driver, which knows no question: the tree walk, frontiers, threads, limits and the
//! portfolio.

mod forecast;
mod frontier;
mod limits;
mod method;
mod observed;
mod pool;
mod portfolio;
mod probe;
mod reducing;
mod settings;
mod split;
mod stats;
mod stream;
mod task;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use forecast::Pace;
pub(crate) use frontier::Frontier;
pub use limits::{CancelToken, Stop};
pub(crate) use limits::{Limits, Ticker};
pub(crate) use method::{Method, MethodId, Next, Switches};
pub(crate) use observed::{Observed, Observer};
pub(crate) use pool::{Explored, SOLO_SLICES, WATCH_INTERVAL, Watcher, Worker, explore};
pub(crate) use portfolio::{Outlook, Portfolio, Schedule, Share};
pub(crate) use probe::probe;
pub(crate) use reducing::{Reducing, SmallerModel};
pub(crate) use settings::Settings;
pub(crate) use split::split;
pub use stats::Stats;
pub(crate) use stream::Stream;
pub(crate) use task::{ShortTry, Task};
pub(crate) use walk::{Pause, Visitor, Walk};
