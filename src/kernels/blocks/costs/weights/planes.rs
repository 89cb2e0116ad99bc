//! Weights for any rule. A *plane* has the weight of leaving each of a block's cells on one
//! heading.

use super::masks::ZERO_OR_FORBIDDEN;
use super::{Crossing, Weights};
use crate::grid::{BLOCK, Pos, Square};
use crate::kernels::blocks::MAX_COST;
use crate::kernels::blocks::costs::weights::GaveUp;
use crate::kernels::blocks::read::{apply_corner_rule, read_rates};
use crate::kernels::blocks::sides::{Slant, crosses_rows, diagonal_exit, heading_towards};
use crate::kernels::blocks::window::{LegalRows, exits_of, rows_of};
use crate::kernels::rows::lanes::{Lanes, with_lanes};
use crate::moves::{Corners, EAST, KING, WEST};
use crate::search::Graph;
use crate::support::Aligned;

pub(crate) type Plane = Aligned<Square<f64>>;

pub(crate) const FORBIDDEN: Plane = Aligned([[f64::INFINITY; BLOCK]; BLOCK]);

/// A plane for each straight heading. West's and east's are transposed.
pub(crate) const STRAIGHT_PLANES: usize = 4;

/// A plane for each diagonal heading, and then the plane of [`BORDER_COLUMNS`].
const DIAGONAL_PLANES: usize = 5;

/// The index of the plane that has a line for each diagonal heading. The line holds that heading's
/// weights in the column by which it leaves the block.
const BORDER_COLUMNS: usize = 4;

/// How many planes a block has on this graph.
pub(crate) fn planes_per_block(graph: &Graph<'_>) -> usize {
    STRAIGHT_PLANES + if graph.board.moves.count() > 4 { DIAGONAL_PLANES } else { 0 }
}

#[derive(Clone, Copy)]
pub(crate) struct PlaneWeights<'a> {
    straight: &'a [Plane; STRAIGHT_PLANES],
    diagonal: &'a [Plane; DIAGONAL_PLANES],
    has_diagonals: bool,
}

impl<'a> PlaneWeights<'a> {
    #[inline(always)]
    pub fn new(planes: &'a [Plane]) -> Self {
        static NO_DIAGONALS: [Plane; DIAGONAL_PLANES] = [FORBIDDEN; DIAGONAL_PLANES];
        let (straight, rest) = planes.split_first_chunk().expect("a block has its straight planes");
        let diagonal = rest.first_chunk().unwrap_or(&NO_DIAGONALS);
        Self { straight, diagonal, has_diagonals: !rest.is_empty() }
    }
}

impl Weights for PlaneWeights<'_> {
    #[inline(always)]
    fn leave<L: Lanes>(self, lanes: L, costs: L::Line, crossing: Crossing) -> L::Line {
        let Crossing { side, line, slant } = crossing;
        let heading = heading_towards(side, slant);
        let weights = match slant {
            Slant::Straight => &self.straight[heading].0[line],
            _ if crosses_rows(side) => &self.diagonal[heading - 4].0[line],
            _ => &self.diagonal[BORDER_COLUMNS].0[heading - 4],
        };
        lanes.add(costs, lanes.load(weights))
    }

    #[inline(always)]
    fn out_diagonally(self, heading: usize) -> f64 {
        let cell = diagonal_exit(heading);
        self.diagonal[heading - 4].0[cell.row][cell.col]
    }

    #[inline(always)]
    fn has_diagonals(self) -> bool {
        self.has_diagonals
    }
}

/// Fills all the planes of the block whose top left cell is `origin`.
pub(crate) fn read_planes(
    graph: &Graph<'_>,
    origin: Pos,
    planes: &mut [Plane],
) -> Result<(), GaveUp> {
    let has_corner_rule = graph.board.moves.corners() != Corners::Squeeze;
    let (straight, diagonal) = planes.split_at_mut(STRAIGHT_PLANES);
    let mut legal = [[u16::MAX; BLOCK]; STRAIGHT_PLANES];
    for (heading, Aligned(plane)) in straight.iter_mut().enumerate() {
        let is_all_legal = read_checked(graph, origin, heading, plane)?;
        if has_corner_rule && !is_all_legal {
            legal[heading] = finite_rows(plane);
        }
        if graph.length_on(heading) != 1.0 {
            scale(plane, graph.length_on(heading), &[u16::MAX; BLOCK]);
        }
        if let WEST | EAST = heading {
            let upright = Aligned(*plane);
            with_lanes!(lanes => lanes.transpose(&upright.0, plane));
        }
    }

    if diagonal.is_empty() {
        return Ok(());
    }
    // The corner rule forbids a diagonal by the straight steps around it, so those were read first.
    let mut exits = exits_of(&legal);
    apply_corner_rule(graph, origin, &mut exits);
    for (heading, Aligned(plane)) in (4..KING.len()).zip(&mut *diagonal) {
        read_checked(graph, origin, heading, plane)?;
        scale(plane, graph.length_on(heading), &rows_of(&exits, heading));
    }
    set_border_columns(diagonal);
    Ok(())
}

/// Copies the [`BORDER_COLUMNS`] from the other diagonal planes.
pub(crate) fn set_border_columns(diagonal: &mut [Plane]) {
    for nth in 0..4 {
        let col = diagonal_exit(4 + nth).col;
        for row in 0..BLOCK {
            diagonal[BORDER_COLUMNS].0[nth][row] = diagonal[nth].0[row][col];
        }
    }
}

/// Fills a plane with the rule's rates on a heading. Returns whether all its steps are legal.
#[inline(never)]
fn read_checked(
    graph: &Graph<'_>,
    origin: Pos,
    heading: usize,
    plane: &mut Square<f64>,
) -> Result<bool, GaveUp> {
    read_rates(graph, origin, heading, plane);
    let most = MAX_COST / graph.length_on(heading);
    with_lanes!(lanes => lanes.check_range(plane, graph.least_rate.valid, most))
}

fn finite_rows(plane: &Square<f64>) -> LegalRows {
    let mut rows = [0; BLOCK];
    with_lanes!(lanes => for (bits, rates) in rows.iter_mut().zip(plane) {
        *bits = lanes.finite(rates);
    });
    rows
}

/// Turns rates into weights, and forbids the steps that are not `kept`.
#[inline(never)]
fn scale(plane: &mut Square<f64>, length: f64, kept: &LegalRows) {
    with_lanes!(lanes => for (rates, &kept) in plane.iter_mut().zip(kept) {
        let weights = lanes.scale(lanes.load(rates), length);
        lanes.store(lanes.add(weights, ZERO_OR_FORBIDDEN.line(lanes, kept)), rates);
    });
}
