//! The rule's answers for one block.
//!
//! A run of 16 cells is compared with the run beside it with no test in between, which the compiler
//! vectorises for ordinary closures. At the grid's border, the nearest square whose steps all stay
//! in the grid is read, and slid into place; so there is one loop for every block.

use fearless_simd::Level;

use super::GaveUp;
use super::gates::Tolls;
use super::planes::price;
use super::window::Window;
use crate::geometry::{Board, Corners, EAST, KING, NORTH, Offset, Pattern, SOUTH, WEST, opposite};
use crate::rules::CostRule;
use crate::space::{Edge, Graph};
use crate::storage::{BLOCK, CostPlane, Exits, Square, Tiling, with_simd};
use crate::values::{Layout, Pos};

/// No sum of such costs overflows, on the largest grid.
pub(crate) const MAX_COST: f64 = 1e290;

/// Whether a board can be read in blocks: it needs adjacent moves, and room for a block and a step.
pub(crate) fn fit(board: &Board) -> bool {
    board.moves.are_adjacent() && board.layout.rows > BLOCK && board.layout.cols > BLOCK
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
    (graph, level): (&Graph<T, R, BACK>, Level),
    corner: Pos,
    exits: &mut Exits,
) {
    let is_inner = is_inner(graph.board.layout, corner);
    if is_inner {
        ask_straight_exits(graph, corner, exits);
    }
    for_each_heading!(graph, HEADING => {
        let origin = nearest_readable(graph.board.layout, corner, HEADING);
        if origin != corner {
            let mut read = Exits::default();
            ask_exits::<T, R, BACK, HEADING>(graph, origin, &mut read);
            slide_exits(&read, corner.offset_to(origin), exits);
        } else if !(is_inner && matches!(HEADING, 0..4)) {
            ask_exits::<T, R, BACK, HEADING>(graph, origin, exits);
        }
    });
    round_corners((graph, level), corner, exits);
}

/// Fills a plane for each heading with the cost of leaving each cell on it, or infinity.
pub(crate) fn read_costs<T, R: CostRule<T>, const BACK: bool>(
    (graph, level): (&Graph<T, R, BACK>, Level),
    (corner, min_rate): (Pos, f64),
    planes: &mut [CostPlane],
) -> Result<(), GaveUp> {
    for_each_heading!(graph, HEADING => {
        let origin = nearest_readable(graph.board.layout, corner, HEADING);
        ask_rates::<T, R, BACK, HEADING>((graph, level), origin, &mut planes[HEADING].0);
        if origin != corner {
            slide_costs(&mut planes[HEADING].0, corner.offset_to(origin));
        }
    });
    let round_corners = |exits: &mut Exits| round_corners((graph, level), corner, exits);
    price(level, (&graph.board.moves, min_rate), planes, &round_corners)
}

/// Reads the tolls in and around a block.
pub(crate) fn read_tolls<T, R: CostRule<T>, const BACK: bool>(
    (graph, level): (&Graph<T, R, BACK>, Level),
    corner: Pos,
    tolls: &mut Tolls,
) {
    let (layout, cells) = (graph.board.layout, graph.cells);
    let toll_at = |down: isize, right: isize| match corner.shifted((down, right)) {
        pos if layout.contains(pos) => graph.toll(&cells[layout.index(pos)]),
        _ => f64::INFINITY,
    };
    let width = BLOCK.min(layout.cols - corner.col);
    with_simd!(level, _simd => for (down, row) in (-1..).zip(&mut tolls.rows) {
        let (first, mut read) = (corner.shifted((down, 0)), [f64::INFINITY; BLOCK]);
        if !layout.contains(first) {
            *row = read;
        } else if width == BLOCK {
            let cells = &cells[layout.index(first)..][..BLOCK];
            for col in 0..BLOCK {
                read[col] = graph.toll(&cells[col]);
            }
            *row = read;
        } else {
            *row = read;
            row.iter_mut().zip(&cells[layout.index(first)..][..width]).for_each(|(toll, cell)| *toll = graph.toll(cell));
        }
    });
    const PAST: isize = BLOCK as isize;
    for (col, right) in [(0, -1), (BLOCK + 1, PAST)] {
        (0..).zip(&mut tolls.cols[col]).for_each(|(down, toll)| *toll = toll_at(down, right));
    }
    tolls.corners = [toll_at(-1, -1), toll_at(-1, PAST), toll_at(PAST, -1), toll_at(PAST, PAST)];
}

/// Lists the edges out of a block that are links or cross a seam.
pub(crate) fn read_far_edges<T, R: CostRule<T>, const BACK: bool>(
    graph: &Graph<T, R, BACK>,
    corner: Pos,
    edges: &mut Vec<Edge>,
) {
    let board @ &Board { layout, ref moves, .. } = &graph.board;
    if !graph.links.all().is_empty() {
        let band = [corner.row, corner.row + BLOCK]
            .map(|row| layout.row(row.min(layout.rows)).start as u32);
        let is_here =
            |edge: &&Edge| layout.pos(edge.near as usize).col / BLOCK == corner.col / BLOCK;
        edges.extend(graph.links.within(band[0]..band[1]).iter().filter(is_here));
    }
    if moves.wrap.is_none() || is_inner(layout, corner) {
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

/// Whether every step out of a block stays in the grid.
#[inline(always)]
fn is_inner(layout: Layout, corner: Pos) -> bool {
    layout.surrounds(corner) && layout.contains(corner.shifted((BLOCK as isize, BLOCK as isize)))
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

/// Calls `record` with each cell of a square that has a move on a heading, and the rule's answer.
#[inline(always)]
fn ask<T, R: CostRule<T>, const BACK: bool, const HEADING: usize>(
    graph: &Graph<T, R, BACK>,
    origin: Pos,
    mut record: impl FnMut(usize, usize, Option<f64>, bool),
) {
    let Board { layout, ref moves, .. } = graph.board;
    let (heading, offset) = (KING[HEADING], KING[Graph::<T, R, BACK>::orient(HEADING)]);
    let length = moves.length(offset);
    let rows = |first: Pos| {
        let cells = &graph.cells[layout.index(first)..][..(BLOCK - 1) * layout.stride() + BLOCK];
        move |row: usize| &cells[row * layout.stride()..][..BLOCK]
    };
    let (near, far) = (rows(origin), rows(origin.shifted(heading)));
    let rate = |[near, far]: [&[T]; 2], row: usize, col: usize| {
        let pos = Pos::new(origin.row + row, origin.col + col);
        graph.rate((&near[col], pos), (&far[col], pos.shifted(heading)), offset, length)
    };
    // On hexes, a diagonal exists in every other row or every other column.
    let from = if BACK { origin.shifted(heading) } else { origin };
    let first = usize::from(HEADING >= 4 && !moves.exists(from, offset));
    match moves.hex_layout().filter(|_| HEADING >= 4) {
        Some(hex) if !hex.staggers_rows() => {
            for row in 0..BLOCK {
                let cells = [near(row), far(row)];
                for col in (0..BLOCK / 2).map(|pair| 2 * pair + first) {
                    record(row, col, rate(cells, row, col), col >= BLOCK - 2);
                }
            }
        }
        hex => {
            let mut row = first;
            while row < BLOCK {
                let cells = [near(row), far(row)];
                for col in 0..BLOCK {
                    record(row, col, rate(cells, row, col), col == BLOCK - 1);
                }
                row += 1 + usize::from(hex.is_some());
            }
        }
    }
}

/// Sets bit `HEADING` for each cell of a square that may be left on it. Inlined, it would lose the
/// knowledge that `exits` is not the grid, and with it the vector code.
#[inline(never)]
fn ask_exits<T, R: CostRule<T>, const BACK: bool, const HEADING: usize>(
    graph: &Graph<T, R, BACK>,
    origin: Pos,
    exits: &mut Exits,
) {
    ask::<T, R, BACK, HEADING>(graph, origin, |row, col, rate, _| {
        exits[row][col] |= u8::from(rate.is_some()) << HEADING;
    });
}

/// The same for all four straight headings of an inner block, which reads each cell only once.
#[inline(never)]
fn ask_straight_exits<T, R: CostRule<T>, const BACK: bool>(
    graph: &Graph<T, R, BACK>,
    corner: Pos,
    exits: &mut Exits,
) {
    let (layout, first) = (graph.board.layout, corner.shifted((-1, -1)));
    let cells = &graph.cells[layout.index(first)..][..(BLOCK + 1) * layout.stride() + BLOCK + 2];
    let run = |row: usize| &cells[row * layout.stride()..][..BLOCK + 2];
    for (row, exits) in exits.iter_mut().enumerate() {
        let (above, level, below) = (run(row), run(row + 1), run(row + 2));
        for col in 0..BLOCK {
            let pos = Pos::new(corner.row + row, corner.col + col);
            let exit = |heading: usize, far| {
                graph.exit((&level[col + 1], pos), (far, pos.shifted(KING[heading])), heading)
            };
            exits[col] = exit(NORTH, &above[col + 1])
                | exit(SOUTH, &below[col + 1])
                | exit(WEST, &level[col])
                | exit(EAST, &level[col + 2]);
        }
    }
}

/// Fills a plane with the rate of leaving each cell of a square on a heading, or infinity.
#[inline(never)]
fn ask_rates<T, R: CostRule<T>, const BACK: bool, const HEADING: usize>(
    (graph, level): (&Graph<T, R, BACK>, Level),
    origin: Pos,
    plane: &mut Square<f64>,
) {
    if HEADING >= 4 && graph.board.moves.hex_layout().is_some() {
        *plane = CostPlane::FORBIDDEN.0;
    }
    with_simd!(level, _simd => fill::<T, R, BACK, HEADING>(graph, origin, plane));
}

#[inline(always)]
fn fill<T, R: CostRule<T>, const BACK: bool, const HEADING: usize>(
    graph: &Graph<T, R, BACK>,
    origin: Pos,
    plane: &mut Square<f64>,
) {
    let mut rates = [f64::INFINITY; BLOCK];
    ask::<T, R, BACK, HEADING>(
        graph,
        origin,
        #[inline(always)]
        |row, col, rate, ends_row| {
            rates[col] = rate.unwrap_or(f64::INFINITY);
            if ends_row {
                plane[row] = rates;
            }
        },
    );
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

/// Clears the diagonals among a block's `exits` that break the corner rule.
fn round_corners<T, R: CostRule<T>, const BACK: bool>(
    (graph, level): (&Graph<T, R, BACK>, Level),
    corner: Pos,
    exits: &mut Exits,
) {
    let moves = &graph.board.moves;
    if moves.corners() == Corners::Squeeze {
        return;
    }
    // A route around a diagonal at the block's border bends outside it, and goes on along the side.
    let mut window = Window::default();
    for (nth, beyond) in [-1, BLOCK as isize].into_iter().enumerate() {
        let (row, col) = (&mut window.rows[nth * (BLOCK + 1)], &mut window.sides[nth][1..=BLOCK]);
        ask_line::<T, R, BACK, EAST>(graph, corner.shifted((beyond, 0)), row);
        ask_line::<T, R, BACK, SOUTH>(graph, corner.shifted((0, beyond)), col);
    }
    window.round_corners(level, moves.corners(), exits);
}

/// Sets the exits of 16 cells in a line, on the heading `ALONG` it and its opposite.
#[inline(never)]
fn ask_line<T, R: CostRule<T>, const BACK: bool, const ALONG: usize>(
    graph: &Graph<T, R, BACK>,
    first: Pos,
    exits: &mut [u8],
) {
    let (layout, exits) = (graph.board.layout, &mut exits[..BLOCK]);
    let pos = |nth: isize| first.shifted((KING[ALONG].0 * nth, KING[ALONG].1 * nth));
    let exit = |near, far, heading| graph.exit(near, far, heading);
    if layout.contains(pos(-1)) && layout.contains(pos(BLOCK as isize)) {
        let stride = if ALONG == EAST { 1 } else { layout.stride() };
        let cells = &graph.cells[layout.index(pos(-1))..][..=(BLOCK + 1) * stride];
        let site = |nth: usize| (&cells[nth * stride], pos(nth as isize - 1));
        for (nth, exits) in exits.iter_mut().enumerate() {
            let here = site(nth + 1);
            *exits = exit(here, site(nth + 2), ALONG) | exit(here, site(nth), opposite(ALONG));
        }
    } else if layout.contains(first) {
        let site = |pos: Pos| layout.contains(pos).then(|| (&graph.cells[layout.index(pos)], pos));
        for (nth, exits) in (0..).zip(exits) {
            let towards = |far, heading| Some(exit(site(pos(nth))?, site(pos(far))?, heading));
            *exits = towards(nth + 1, ALONG).unwrap_or(0)
                | towards(nth - 1, opposite(ALONG)).unwrap_or(0);
        }
    }
}
