//! Fast, exact shortest paths on grids, with the rules written as a closure.
//!
//! ```
//! use brushfire::{Bfs, Grid, shortest_path};
//!
//! // In a grid of `bool`, true is an open cell and false is a wall.
//! let maze = Grid::parse_with(".#.\n...", |cell| Some(cell != '#'))?;
//! assert_eq!(shortest_path(&maze, (0, 0), (0, 2))?.expect("there is a way round").steps(), 4);
//!
//! // Any other rule is a closure. This one climbs at most one letter with each step.
//! let hill: Grid<char> = "abz\nzcd".parse()?;
//! let climb = Bfs::new(|from: &char, to: &char| *to as u32 <= *from as u32 + 1);
//! let path = climb.path(&hill, (0, 0), (1, 2))?.expect("there is a way up");
//! assert_eq!(path.draw(&hill)?, "→↓z\nz→d");
//! # Ok::<(), brushfire::Error>(())
//! ```
//!
//! If you are new to the crate, start with the [`guide`]. The [`recipes`] solve common jobs in
//! games, terrain and robotics.
//!
//! # What to call
//!
//! | Job | Call |
//! |---|---|
//! | Make a grid | [`Grid::parse_with`], [`Grid::from_fn`], [`Grid::from_array`] |
//! | Say which steps are legal, or what they cost | [`MoveRule`], [`CostRule`] |
//! | Move diagonally, on hexes, as a knight, or on a board that wraps | [`Moves`] |
//! | Find the fewest steps | [`shortest_path`], [`Bfs::path`] |
//! | Find the cheapest path | [`AStar::path`], [`Dijkstra::path`] |
//! | Find many paths on a map whose doors open and shut | [`Router`], [`CostRouter`] |
//! | Search with extra state, such as keys held, a heading or the time | [`Bfs::with_state`], [`AStar::with_state`] |
//! | Serve units of every size and faction from one router | [`CostRouter::masked`] |
//! | Add portals and stairs | [`Link`], [`Links`], [`CostRouter::add_links`] |
//! | Spread a search over several frames | [`AStar::start`] |
//! | Flee a threat | [`Dijkstra::seeded_flow_field`] |
//! | Test a line of sight, or straighten a path | [`Grid::line_of_sight`], [`Path::smooth`], [`Path::smooth_by_cost`] |
//! | Find the shortest path at any angle | [`AnyAngleRouter`] |
//! | Measure travel cost in any direction, for round isochrones | [`Eikonal`] |
//! | Find the cells that a viewer can see | [`Grid::field_of_view`] |
//! | Move a unit that is larger than a cell | [`Grid::fits`], [`Grid::clearance`] |
//! | Find the distance to every cell | [`Bfs::distances`], [`Dijkstra::distances`] |
//! | Show where a unit can go this turn | [`Bfs::max_steps`], [`Dijkstra::max_cost`] |
//! | Lead a crowd to one goal | [`Bfs::flow_field`], [`Dijkstra::flow_field`] |
//! | Move many agents that never collide | [`Fleet`] |
//! | Update distances or a flow field after an edit | [`Bfs::repair_flow_field`], [`Dijkstra::repair_distances`] |
//! | Get as near as possible to a goal that cannot be reached | [`Bfs::path_toward`], [`AStar::path_toward`] |
//! | Count or list all shortest paths | [`Bfs::all_shortest`], [`Dijkstra::all_shortest`] |
//! | Label rooms and islands | [`Bfs::regions`] |
//! | Assign each cell to its nearest goal or source | [`Distances::zones`], [`FlowField::nearest_goals`] |
//! | Show a long search's progress, or cancel it | [`Dijkstra::distances_with_progress`] |
//! | Watch a search spread | [`Bfs::frontiers`] |
//! | Search in three dimensions | [`voxel`] |
//! | Print a route | [`Path::draw`] |
//! | Climb a heightmap, or run a benchmark map | [`hill`], [`movingai`] |
//!
//! # What every engine promises
//!
//! - Positions are `(row, col)`, counted from the top left. Sources and goals can be anything that
//!   implements [`Cells`].
//! - A path is optimal, and lists every cell from its source to its goal, including both. There are
//!   four exceptions to optimality. A [`CostSurface`] is approximate, a [`Fleet`] may make more
//!   moves than necessary, and [`Path::smooth`] may not find the shortest line. A [`PendingPath`]
//!   may miss a cheaper path if the grid is edited while it is paused.
//! - A search that finds no path returns `Ok(None)`, and bad input returns an [`Error`]. There are
//!   only two panics: `grid[pos]` with a position outside the grid, and calls such as [`Grid::map`]
//!   when there is no memory for the result.
//! - A search's time and memory depend on the area that it explores. Each thread keeps up to 64 MiB
//!   of scratch memory between searches.
//!
//! # Features
//!
//! The first five are on by default. Turning them off shortens a build.
//!
//! | Feature | Adds |
//! |---|---|
//! | `routers` | [`Router`] and [`CostRouter`] |
//! | `any-angle` | [`AnyAngleRouter`] |
//! | `eikonal` | [`Eikonal`] and [`CostSurface`] |
//! | `fleet` | [`Fleet`] and [`Schedule`] |
//! | `voxel` | The module [`voxel`] |
//! | `log` | A message at the debug level, with the target `brushfire`, whenever a search starts or abandons a kernel (one of its internal algorithms) |
#![cfg_attr(
    feature = "image",
    doc = "| `image` | [`Picture`], which draws grids, fields and paths |"
)]
#![cfg_attr(
    not(feature = "image"),
    doc = "| `image` | `Picture`, which draws grids, fields and paths |"
)]
//! | `rayon` | `par_paths` on the routers, for a batch of queries |
//! | `serde` | `Serialize` and `Deserialize` for [`Pos`], [`Grid`], [`Path`], [`Route`], [`Point`], [`Line`], [`Fleet`], [`Agent`], [`Schedule`] and the bundled cell types |

#![deny(unsafe_code)]
// Some general helpers are used only by optional features. The default build still reports helpers
// that nothing uses.
#![cfg_attr(
    not(all(
        feature = "any-angle",
        feature = "eikonal",
        feature = "fleet",
        feature = "routers",
        feature = "voxel"
    )),
    allow(dead_code, unused_imports)
)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "any-angle")]
mod any_angle;
#[cfg(feature = "eikonal")]
mod eikonal;
mod engines;
mod error;
#[cfg(feature = "fleet")]
mod fleet;
mod grid;
pub mod hill;
mod kernels;
mod moves;
pub mod movingai;
#[cfg(feature = "image")]
mod picture;
#[cfg(any(feature = "routers", feature = "any-angle"))]
mod prepared;
#[cfg(feature = "routers")]
mod routers;
mod rules;
mod search;
mod sight;
mod state;
mod support;
#[cfg(test)]
mod testing;
mod tuning;
#[cfg(feature = "voxel")]
pub mod voxel;

#[cfg(feature = "any-angle")]
pub use any_angle::AnyAngleRouter;
#[cfg(feature = "eikonal")]
pub use eikonal::{CostSurface, Eikonal};
pub use engines::{
    AStar, AllShortest, AsLinks, Bfs, Dijkstra, Distances, FlowField, Frontiers, Links, Path,
    PendingPath, Reached, Regions, RegionsIter, shortest_path,
};
pub use error::Error;
#[cfg(feature = "fleet")]
pub use fleet::{Agent, Fleet, Schedule};
pub use grid::{Grid, GridIter, Point, Pos};
#[cfg(feature = "image")]
pub use image;
pub use moves::{Corners, Hex, Moves, Wrap};
pub use ndarray;
#[cfg(feature = "image")]
pub use picture::Picture;
#[cfg(feature = "routers")]
pub use routers::{CostRouter, MaskedRouter, Router};
pub use rules::{And, ByRef, ByStep, ByTerrain, Cells, Link, MoveRule, Passable, Step, Terrain};
pub use rules::{CellCost, CostRule, MeanCost, Uniform};
pub use search::Length;
pub use sight::{Line, Polyline};
pub use state::{Route, WithState};

/// Exposes individual kernels, so that the benchmark `kernels` can compare them. This is not part
/// of the public API.
#[cfg(feature = "kernel-races")]
#[doc(hidden)]
pub mod races {
    pub use crate::kernels::races::*;
    pub use crate::routers::races::*;
    pub use crate::state::races::*;
}

// This lets unit tests import from `brushfire`, as users do.
#[cfg(test)]
extern crate self as brushfire;

// The manual's pages link to each other as files. Markdown uses the first definition of a label, so
// those that are given here redirect the links within rustdoc.
/// [recipes]: recipes
/// [floors]: recipes#several-floors
/// [inflated]: recipes#a-robot-just-inside-its-inflated-zone
/// [masks]: recipes#one-router-for-every-unit
/// [occupied]: recipes#a-mover-that-stands-on-an-occupied-cell
/// [saving]: recipes#saving-a-game
/// [tower]: recipes#would-this-tower-shut-the-only-way
/// [walker]: recipes#a-walker-in-a-world-of-blocks
///
#[doc = include_str!("../docs/guide.md")]
#[cfg(doc)]
pub mod guide {}

/// [guide]: guide
///
#[doc = include_str!("../docs/recipes.md")]
#[cfg(doc)]
pub mod recipes {}

/// Runs the README's snippets as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
