//! The cheapest paths, when steps differ in cost.

mod astar;
mod calendar;
mod dijkstra;
mod estimate;
mod search;
#[cfg(test)]
mod tests;

pub use astar::AStar;
pub use dijkstra::Dijkstra;
