//! The stored form of a path, which docs/guide.md describes and tests/fixtures pins.

use std::collections::HashSet;

use serde::de::{Deserialize, Deserializer, Error as _};
use serde::ser::{Serialize, Serializer};

use super::Path;
use crate::grid::{Layout, Pos, Version};
use crate::moves::{Frame, Hex};

/// `C` is a slice for writing and a `Vec` for reading, so that writing need not copy the cells.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Path", deny_unknown_fields)]
struct StoredPath<C> {
    version: Version,
    steps: Steps,
    /// 0 where the board does not wrap. Unlike an `Option`, a number cannot go missing unnoticed.
    wrap_rows: u32,
    wrap_cols: u32,
    cost: f64,
    cells: C,
}

/// The board, and what the path's steps may do on it. Reading checks the cells against this. Binary
/// formats store the variants by number, so new variants must go last.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Steps {
    /// Each step is to a touching cell, and no cell comes twice. The four `Hex` variants promise
    /// the same for a path on hexes.
    Adjacent,
    /// A step may go anywhere, as a leap or a link does, but no cell comes twice.
    Leaps,
    HexOddRows,
    HexEvenRows,
    HexOddCols,
    HexEvenCols,
    /// In this and the later variants, a step may go anywhere and a cell may repeat, as on a route
    /// with state.
    Free,
    FreeHexOddRows,
    FreeHexEvenRows,
    FreeHexOddCols,
    FreeHexEvenCols,
}

impl Steps {
    /// For a path that neither jumps nor comes back to a cell.
    fn plain(hex: Option<Hex>) -> Self {
        match hex {
            None => Self::Adjacent,
            Some(Hex::OddRows) => Self::HexOddRows,
            Some(Hex::EvenRows) => Self::HexEvenRows,
            Some(Hex::OddCols) => Self::HexOddCols,
            Some(Hex::EvenCols) => Self::HexEvenCols,
        }
    }

    /// For a path that may jump, and may come back to a cell.
    fn free(hex: Option<Hex>) -> Self {
        match hex {
            None => Self::Free,
            Some(Hex::OddRows) => Self::FreeHexOddRows,
            Some(Hex::EvenRows) => Self::FreeHexEvenRows,
            Some(Hex::OddCols) => Self::FreeHexOddCols,
            Some(Hex::EvenCols) => Self::FreeHexEvenCols,
        }
    }

    fn hex(self) -> Option<Hex> {
        match self {
            Self::Adjacent | Self::Leaps | Self::Free => None,
            Self::HexOddRows | Self::FreeHexOddRows => Some(Hex::OddRows),
            Self::HexEvenRows | Self::FreeHexEvenRows => Some(Hex::EvenRows),
            Self::HexOddCols | Self::FreeHexOddCols => Some(Hex::OddCols),
            Self::HexEvenCols | Self::FreeHexEvenCols => Some(Hex::EvenCols),
        }
    }
}

fn repeats_a_cell(cells: &[Pos]) -> bool {
    cells.iter().collect::<HashSet<_>>().len() < cells.len()
}

/// Whether each step is to a cell that touches the last. In a frame's units, touching squares are
/// at most √2 apart and touching hexes 2.
fn is_unbroken(cells: &[Pos], frame: Frame) -> bool {
    let squared_reach = if frame.hex.is_some() { 4 } else { 2 };
    cells
        .windows(2)
        .all(|pair| frame.squared_gaps(pair[0], pair[1]).iter().sum::<u64>() <= squared_reach)
}

/// Whether some grid holds all the cells, and has the frame's size along each axis that wraps.
fn fits_on_board(cells: &[Pos], frame: Frame) -> bool {
    let size = |axis: usize, along: fn(&Pos) -> usize| {
        let spanned = cells.iter().map(along).max().unwrap_or(0).saturating_add(1);
        frame.wrap[axis].map_or(spanned, |size| size as usize)
    };
    let layout = Layout::new((size(0, |pos| pos.row), size(1, |pos| pos.col)));
    layout.is_ok_and(|layout| cells.iter().all(|&pos| layout.contains(pos)))
}

impl StoredPath<Vec<Pos>> {
    /// The path, or the reason that it is damaged.
    fn into_path(self) -> Result<Path, &'static str> {
        let Self { steps, wrap_rows, wrap_cols, cost, cells, .. } = self;
        let hex = steps.hex();
        let frame =
            Frame { hex, wrap: [wrap_rows, wrap_cols].map(|size| (size > 0).then_some(size)) };
        // Every second row or column of hexes is shifted, so only an even number of them can wrap.
        let staggered_wrap = hex.map(|hex| if hex.staggers_rows() { wrap_rows } else { wrap_cols });

        if cells.is_empty() {
            Err("it has no cells")
        } else if !fits_on_board(&cells, frame) {
            Err("its cells do not fit on its board")
        } else if staggered_wrap.is_some_and(|lines| lines % 2 == 1) {
            Err("its hexes wrap around an odd number of lines")
        } else if !(0.0..f64::INFINITY).contains(&cost) || cells.len() == 1 && cost != 0.0 {
            Err("its cost is impossible")
        } else if steps != Steps::free(hex) && repeats_a_cell(&cells) {
            Err("it visits a cell twice")
        } else if steps == Steps::plain(hex) && !is_unbroken(&cells, frame) {
            Err("it has a gap")
        } else {
            Ok(Path::new(cells, cost, frame))
        }
    }
}

/// Needs the `serde` feature. The stored form has the cells, the cost, and what
/// [`waypoints`](Path::waypoints) must know of the board.
impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = self.cells();
        let cost = self.cost();
        let frame = self.frame;
        let steps = if repeats_a_cell(cells) {
            Steps::free(frame.hex)
        } else if is_unbroken(cells, frame) {
            Steps::plain(frame.hex)
        } else if frame.hex.is_none() {
            Steps::Leaps
        } else {
            // The stored form has no name for leaps on hexes.
            Steps::free(frame.hex)
        };
        let [wrap_rows, wrap_cols] = frame.wrap.map(|size| size.unwrap_or(0));
        StoredPath { version: Version, steps, wrap_rows, wrap_cols, cost, cells }
            .serialize(serializer)
    }
}

/// Needs the `serde` feature. Deserialising fails for a path that no search could have found on any
/// grid.
impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let damaged = |cause| D::Error::custom(format_args!("a damaged path: {cause}"));
        StoredPath::deserialize(deserializer)?.into_path().map_err(damaged)
    }
}
