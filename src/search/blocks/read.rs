//! The rule's answers for one block.
//!
//! A run of 16 cells is compared with the run beside it with no test in between, which the compiler
//! vectorises for ordinary closures. At the grid's border, the nearest square whose steps all stay
//! in the grid is read, and slid into place; so there is one loop for every block.

use fearless_simd::Level;

use super::GaveUp;
use crate::geometry::{Board, Corners, EAST, KING, NORTH, Offset, Pattern, SOUTH, WEST};
use crate::rules::CostRule;
use crate::search::Bounds;
use crate::space::{Edge, Graph, Site};
use crate::storage::{BLOCK, CostPlane, Exits, Square, Tiling, ones, with_simd};
use crate::values::{Layout, Pos};

/// No sum of such costs overflows, on the largest grid.
pub(crate) const MAX_COST: f64 = 1e290;

/// Whether a board can be read in blocks: it needs adjacent moves, and room for a block and a step.
pub(crate) fn fit(board: &Board) -> bool {
    board.moves.are_adjacent() && board.layout.rows > BLOCK && board.layout.cols > BLOCK
}

/// Whether a block may hold a step. Any other is for the best-first loop, which knows whether the
/// search really meets it.
#[inline(always)]
pub(super) fn is_in_range(rate: f64, cost: f64, bounds: Bounds) -> bool {
    (rate >= bounds.min_rate) & (cost < MAX_COST)
}

macro_rules! for_each_heading {
    ($graph:ident, $heading:ident => $job:expr) => {
        for_each_heading!($heading => $job; 0 1 2 3);
        if $graph.board.moves.pattern != Pattern::Four {
            for_each_heading!($heading => $job; 4 5 6 7);
        }
    };
    ($heading:ident => $job:expr; $($value:literal)+) => {$({
        const $heading: usize = $value;
        $job;
    })+};
}

/// Sets the exits of the block whose top left cell is `corner`.
pub(crate) fn read_exits<T, R: CostRule<T>, const BACK: bool>(
    graph: &Graph<T, R, BACK>,
    corner: Pos,
    exits: &mut Exits,
) {
    for_each_heading!(graph, HEADING => {
        let origin = nearest_readable(graph.board.layout, corner, HEADING);
        if origin == corner {
            ask_exits::<T, R, BACK, HEADING>(graph, origin, exits);
        } else {
            let mut read = Exits::default();
            ask_exits::<T, R, BACK, HEADING>(graph, origin, &mut read);
            slide_exits(&read, corner.offset_to(origin), exits);
        }
    });
    if graph.board.moves.corners() != Corners::Squeeze {
        *exits = permitted(graph, corner, exits);
    }
}

/// Fills a plane for each heading with the cost of leaving each cell on it, or infinity.
pub(crate) fn read_costs<T, R: CostRule<T>, const BACK: bool>(
    (graph, level): (&Graph<T, R, BACK>, Level),
    (corner, bounds): (Pos, Bounds),
    planes: &mut [CostPlane],
) -> Result<(), GaveUp> {
    let (mut exits, mut is_sound) = (Exits::default(), true);
    for_each_heading!(graph, HEADING => {
        let origin = nearest_readable(graph.board.layout, corner, HEADING);
        let plane = &mut planes[HEADING].0;
        if origin == corner {
            is_sound &= ask_costs::<T, R, BACK, HEADING>((graph, level), origin, bounds, plane, &mut exits);
        } else {
            let mut read = Exits::default();
            is_sound &= ask_costs::<T, R, BACK, HEADING>((graph, level), origin, bounds, plane, &mut read);
            slide_exits(&read, corner.offset_to(origin), &mut exits);
            slide_costs(plane, corner.offset_to(origin));
        }
    });
    if graph.board.moves.corners() != Corners::Squeeze {
        forbid_others(&exits, &permitted(graph, corner, &exits), planes);
    }
    if is_sound { Ok(()) } else { Err(GaveUp::OutOfRange) }
}

/// Lists the edges out of a block that cross a seam.
pub(crate) fn read_far_edges<T, R: CostRule<T>, const BACK: bool>(
    graph: &Graph<T, R, BACK>,
    corner: Pos,
    edges: &mut Vec<Edge>,
) {
    let board @ &Board { layout, ref moves, .. } = &graph.board;
    let last = corner.shifted((BLOCK as isize - 1, BLOCK as isize - 1));
    if moves.wrap.is_none() || layout.surrounds(corner) && layout.surrounds(last) {
        return;
    }
    for pos in Tiling::border_cells(layout, corner) {
        if graph.is_open(&graph.cells[layout.index(pos)]) {
            let crosses = |&by: &usize| !layout.contains(pos.shifted(board.heading(by)));
            let candidates = (0..moves.count()).filter(crosses);
            let candidates = candidates.filter_map(|direction| graph.candidate(pos, direction));
            edges.extend(candidates.filter(|&edge| graph.rounds_corner(edge)));
        }
    }
}

/// The top left cell of the square nearest a block's whose steps on a heading stay in the grid.
#[inline(always)]
fn nearest_readable(layout: Layout, corner: Pos, heading: usize) -> Pos {
    let inside = |at: usize, by: isize, size: usize| {
        at.max(usize::from(by < 0)).min(size - BLOCK - usize::from(by > 0))
    };
    let (down, right) = KING[heading];
    Pos::new(inside(corner.row, down, layout.rows), inside(corner.col, right, layout.cols))
}

/// Calls `record` with each cell of a square, and the rule's answer for leaving it on a heading.
/// `end_row` follows each row.
#[inline(always)]
fn ask<T, R: CostRule<T>, const BACK: bool, const HEADING: usize, Row>(
    graph: &Graph<T, R, BACK>,
    origin: Pos,
    new_row: impl Fn() -> Row,
    record: impl Fn(&mut Row, usize, Option<f64>),
    mut end_row: impl FnMut(usize, Row),
) {
    let Board { layout, ref moves, .. } = graph.board;
    let (heading, offset) = (KING[HEADING], KING[Graph::<T, R, BACK>::orient(HEADING)]);
    let length = moves.length(offset);
    let rows = |first: Pos| {
        let cells = &graph.cells[layout.index(first)..][..(BLOCK - 1) * layout.stride() + BLOCK];
        move |row: usize| &cells[row * layout.stride()..][..BLOCK]
    };
    let (near, far) = (rows(origin), rows(origin.shifted(heading)));
    // On hexes, a diagonal exists for all of a row, for none of it, or for every other cell.
    let exists = |row: isize, col: isize| {
        let pos = origin.shifted((row, col));
        HEADING < 4 || moves.exists(if BACK { pos.shifted(heading) } else { pos }, offset)
    };
    let exists = [[exists(0, 0), exists(0, 1)], [exists(1, 0), exists(1, 1)]];
    for row in 0..BLOCK {
        let (near, far, mut answers) = (near(row), far(row), new_row());
        let rate = |col: usize| {
            let pos = Pos::new(origin.row + row, origin.col + col);
            graph.rate((&near[col], pos), (&far[col], pos.shifted(heading)), offset, length)
        };
        match exists[row % 2] {
            [true, true] => {
                for col in 0..BLOCK {
                    record(&mut answers, col, rate(col));
                }
            }
            [false, false] => {}
            [_, starts_odd] => {
                for col in (0..BLOCK / 2).map(|pair| 2 * pair + usize::from(starts_odd)) {
                    record(&mut answers, col, rate(col));
                }
            }
        }
        end_row(row, answers);
    }
}

/// Sets bit `HEADING` for each cell of a square that may be left on it.
#[inline(never)]
fn ask_exits<T, R: CostRule<T>, const BACK: bool, const HEADING: usize>(
    graph: &Graph<T, R, BACK>,
    origin: Pos,
    exits: &mut Exits,
) {
    ask::<T, R, BACK, HEADING, _>(
        graph,
        origin,
        || [0; BLOCK],
        |bits, col, rate| bits[col] = u8::from(rate.is_some()) << HEADING,
        |row, bits| (0..BLOCK).for_each(|col| exits[row][col] |= bits[col]),
    );
}

/// Does that too, and fills a plane of costs. Returns whether all are in range.
#[inline(never)]
fn ask_costs<T, R: CostRule<T>, const BACK: bool, const HEADING: usize>(
    (graph, level): (&Graph<T, R, BACK>, Level),
    origin: Pos,
    bounds: Bounds,
    plane: &mut Square<f64>,
    exits: &mut Exits,
) -> bool {
    let length = graph.board.moves.length(KING[HEADING]);
    with_simd!(level, _ => {
            let mut is_sound = true;
            ask::<T, R, BACK, HEADING, _>(
                graph,
                origin,
                || [f64::INFINITY; BLOCK],
                |rates, col, rate| rates[col] = rate.unwrap_or(f64::INFINITY),
                #[inline(always)]
                |row, rates| {
                    for col in 0..BLOCK {
                        let (rate, cost) = (rates[col], rates[col] * length);
                        is_sound &= is_in_range(rate, cost, bounds) | (rate == f64::INFINITY);
                        plane[row][col] = cost;
                        exits[row][col] |= u8::from(rate != f64::INFINITY) << HEADING;
                    }
                },
            );
            is_sound
    })
}

/// Adds `read`, moved down and right, to `exits`.
fn slide_exits(read: &Exits, (down, right): Offset, exits: &mut Exits) {
    let bits = 8 * right.unsigned_abs() as u32;
    for (row, read) in (down..).zip(read) {
        if let Some(exits) = exits.get_mut(row as usize) {
            let read = u128::from_le_bytes(*read);
            let moved = if right < 0 { read.unbounded_shr(bits) } else { read << bits };
            *exits = (u128::from_le_bytes(*exits) | moved).to_le_bytes();
        }
    }
}

/// Moves a plane down and right. What comes into it is forbidden.
fn slide_costs(plane: &mut Square<f64>, (down, right): Offset) {
    let read = *plane;
    // A row with room to slide on both sides.
    let mut padded = [[f64::INFINITY; BLOCK]; 3];
    for (row, costs) in (-down..).zip(plane) {
        padded[1] = read.get(row as usize).copied().unwrap_or(padded[0]);
        costs.copy_from_slice(&padded.as_flattened()[(BLOCK as isize - right) as usize..][..BLOCK]);
    }
}

/// A block's exits and those of the cells around it.
type Window = [[u8; 2 * BLOCK]; BLOCK + 2];

/// `exits` without the diagonals that break the corner rule.
fn permitted<T, R: CostRule<T>, const BACK: bool>(
    graph: &Graph<T, R, BACK>,
    corner: Pos,
    exits: &Exits,
) -> Exits {
    let Board { layout, ref moves, .. } = graph.board;
    let site = |pos: Pos| -> Site<T> { (&graph.cells[layout.index(pos)], pos) };
    let exit = |pos: Pos, heading: usize| {
        let (far, offset) =
            (pos.shifted(KING[heading]), KING[Graph::<T, R, BACK>::orient(heading)]);
        let is_legal = layout.contains(pos)
            && layout.contains(far)
            && graph.rate(site(pos), site(far), offset, moves.length(offset)).is_some();
        u8::from(is_legal) << heading
    };
    // A route around a diagonal at the block's border bends outside it, and goes on along the side.
    let mut window: Window = [[0; 2 * BLOCK]; BLOCK + 2];
    for outside in [0, BLOCK + 1] {
        for along in 1..=BLOCK {
            let pos = corner.shifted((outside as isize - 1, along as isize - 1));
            window[outside][along] = exit(pos, WEST) | exit(pos, EAST);
            let pos = corner.shifted((along as isize - 1, outside as isize - 1));
            window[along][outside] = exit(pos, NORTH) | exit(pos, SOUTH);
        }
    }
    restrict(moves.corners(), exits, &mut window)
}

fn restrict(corners: Corners, exits: &Exits, window: &mut Window) -> Exits {
    for (row, exits) in window[1..].iter_mut().zip(exits) {
        row[1..=BLOCK].copy_from_slice(exits);
    }
    let mut kept = *exits;
    for (row, kept) in kept.iter_mut().enumerate() {
        for (diagonal, &(down, right)) in KING.iter().enumerate().skip(4) {
            let same_column = &window[(row + 1).wrapping_add_signed(down)][1..][..BLOCK];
            let same_row = &window[row + 1][1_usize.wrapping_add_signed(right)..][..BLOCK];
            for col in 0..BLOCK {
                kept[col] =
                    corners.restrict(kept[col], diagonal, [same_column[col], same_row[col]]);
            }
        }
    }
    kept
}

/// Forbids each of `exits` that is not `kept`.
fn forbid_others(exits: &Exits, kept: &Exits, planes: &mut [CostPlane]) {
    let words = |exits| Exits::as_slice(exits).as_flattened().as_chunks::<8>().0.iter();
    for (word, (&exits, &kept)) in words(exits).zip(words(kept)).enumerate() {
        for bit in ones(word, u64::from_le_bytes(exits) ^ u64::from_le_bytes(kept)) {
            let (cell, heading) = (bit / 8, bit % 8);
            planes[heading].0.as_flattened_mut()[cell] = f64::INFINITY;
        }
    }
}
