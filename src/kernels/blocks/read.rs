//! Reads the rule's answers for one block, as exits or as *planes*. A plane holds the rate of
//! leaving each cell of a block on one heading.
//!
//! The reader compares a run of 16 cells with the run beside it, and does not check the grid's
//! borders. So for a block at the border, this module reads the nearest square whose steps all stay
//! in the grid, and shifts the answers to where they belong.

use super::GaveUp;
use super::ring::RINGED;
use super::window::Window;
use crate::grid::{BLOCK, Exits, Layout, Pos, Square, Tiling};
use crate::moves::{Board, Corners, EAST, KING, Offset, SOUTH, opposite};
use crate::rules::{CostModel, FourHeadings, IndexedStep};
use crate::search::{CellStep, Graph};

/// Blocks hold only costs and seeds below this, so that no sum of them overflows on the largest
/// grid.
pub(crate) const MAX_COST: f64 = 1e290;

/// Whether a board can be searched in blocks. Its moves must be adjacent, and the grid must be
/// taller and wider than a block.
pub(crate) fn fit(board: &Board) -> bool {
    board.moves.are_adjacent() && board.layout.rows > BLOCK && board.layout.cols > BLOCK
}

/// Sets the exits of the block whose top left cell is `origin`. `exits` must start empty.
pub(crate) fn read_exits(graph: &Graph<'_>, origin: Pos, exits: &mut Exits) {
    let board = &graph.board;
    let mut headings = 0..board.moves.count();
    let is_inner = is_inner(board.layout, origin);
    // Reading walls alone is quicker if it saves applying a corner rule, or working out costs.
    let saves_work = board.moves.corners() != Corners::Squeeze || graph.cost_model.has_cell_costs();
    if is_inner && graph.has_only_walls && saves_work {
        *exits =
            Window::read_open_cells(graph, origin).exits_between_open_cells(&board.moves, origin);
        return;
    }
    if is_inner && graph.cost_model == CostModel::Uniform {
        // Hexes lack some diagonals, which the rule must not be asked about.
        let end = if board.moves.hex_layout().is_some() { 4 } else { headings.end };
        while headings.start < end {
            let first = headings.start;
            let lengths = std::array::from_fn(|nth| graph.length_on(first + nth));
            let four =
                FourHeadings { are_diagonal: first > 0, is_backward: board.backward, lengths };
            graph.reader.mark_four_exits(origin, &four, exits);
            headings.start += 4;
        }
    }
    // The remaining headings are read one at a time. They include all those of a block at the
    // border, and the diagonals of hexes.
    for heading in headings {
        let readable = nearest_readable(board.layout, origin, heading);
        if readable == origin {
            mark_exits(graph, origin, heading, exits);
        } else {
            let mut read = Exits::default();
            mark_exits(graph, readable, heading, &mut read);
            slide_exits(&read, origin.offset_to(readable), exits);
        }
    }
    apply_corner_rule(graph, origin, exits);
}

/// Fills a plane with the rate of leaving each cell of a block on a heading, ignoring the corner
/// rule.
#[inline(never)]
pub(crate) fn read_rates(graph: &Graph<'_>, origin: Pos, heading: usize, plane: &mut Square<f64>) {
    let readable = nearest_readable(graph.board.layout, origin, heading);
    read_square_of_rates(graph, readable, heading, plane);
    if readable != origin {
        slide_rates(plane, origin.offset_to(readable));
    }
}

/// Fills `rows` with the entry costs of a block, and of the rows just above and below it. Returns
/// the entry costs of the columns just to its left and right, over the same rows. Cells off the
/// grid count as walls.
pub(crate) fn read_entry_costs(
    graph: &Graph<'_>,
    origin: Pos,
    rows: &mut [[f64; BLOCK]; RINGED],
) -> [[f64; RINGED]; 2] {
    let layout = graph.board.layout;
    if !is_inner(layout, origin) {
        *rows = [[f64::INFINITY; BLOCK]; RINGED];
    }
    // The rows that are in the grid, and their indices in `rows`.
    let in_grid = origin.row.saturating_sub(1)..layout.rows.min(origin.row + BLOCK + 1);
    let positions = in_grid.start + 1 - origin.row..in_grid.end + 1 - origin.row;
    let first = layout.index(Pos::new(in_grid.start, origin.col));
    let width = layout.cols - origin.col;
    if width >= BLOCK {
        graph.reader.cell_costs_in_rows(first, &mut rows[positions.clone()]);
    } else {
        for (nth, row) in rows[positions.clone()].iter_mut().enumerate() {
            graph.reader.cell_costs_in_line(first + nth * layout.stride(), 1, &mut row[..width]);
        }
    }
    let mut flanks = [[f64::INFINITY; RINGED]; 2];
    for (flank, right) in flanks.iter_mut().zip([-1, BLOCK as isize]) {
        if layout.contains(origin.shifted((0, right))) {
            let top = first.wrapping_add_signed(right);
            graph.reader.cell_costs_in_line(top, layout.stride(), &mut flank[positions.clone()]);
        }
    }
    flanks
}

/// Appends the non-local edges out of a block to `steps`. Fails if one has an invalid rate, or a
/// cost that blocks cannot hold.
pub(crate) fn read_nonlocal_edges(
    graph: &Graph<'_>,
    origin: Pos,
    steps: &mut Vec<CellStep>,
) -> Result<(), GaveUp> {
    let board = &graph.board;
    let known = steps.len();
    for link in graph.links().out_of_block(origin) {
        steps.extend(graph.step_by_link(link));
    }
    if board.moves.wrap.is_some() && !is_inner(board.layout, origin) {
        read_joined_edges(graph, origin, steps);
    }
    let is_in_range = |step: &CellStep| graph.has_valid_rate(step) && step.cost < MAX_COST;
    if steps[known..].iter().all(is_in_range) { Ok(()) } else { Err(GaveUp::OutOfRange) }
}

#[inline(never)]
fn read_joined_edges(graph: &Graph<'_>, origin: Pos, steps: &mut Vec<CellStep>) {
    let board = &graph.board;
    for pos in Tiling::border_cells(board.layout, origin) {
        if graph.is_open(board.layout.index(pos) as u32) {
            let crosses_joined_edge = |&direction: &usize| {
                !board.layout.contains(pos.shifted(board.heading_offset(direction)))
            };
            let directions = (0..board.moves.count()).filter(crosses_joined_edge);
            steps.extend(directions.filter_map(|direction| graph.step_by_move(pos, direction)));
        }
    }
}

/// Whether every step out of a block stays in the grid.
#[inline(always)]
fn is_inner(layout: Layout, origin: Pos) -> bool {
    layout.surrounds(origin) && layout.contains(origin.shifted((BLOCK as isize, BLOCK as isize)))
}

/// The top left cell of the square that is nearest to the block at `origin`, among those whose
/// steps on `heading` all stay in the grid.
#[inline(always)]
fn nearest_readable(layout: Layout, origin: Pos, heading: usize) -> Pos {
    let inside = |at: usize, by: isize, size: usize| {
        at.max(usize::from(by < 0)).min(size - BLOCK - usize::from(by > 0))
    };
    let (down, right) = KING[heading];
    Pos::new(inside(origin.row, down, layout.rows), inside(origin.col, right, layout.cols))
}

/// The cells of a square that have a move on some heading.
enum Coverage {
    /// All the cells in every `step`th row, from the row `first` on.
    Rows { first: usize, step: usize },
    /// All the cells in every other column, from the column `first` on.
    AlternateCols { first: usize },
}

/// Which cells of the square at `origin` have a move on `heading`. Only hexes lack any: some of
/// their cells lack some diagonals, and the rule is never asked about those.
#[inline(always)]
fn coverage(board: &Board, origin: Pos, heading: usize) -> Coverage {
    let Some(hex) = board.moves.hex_layout().filter(|_| heading >= 4) else {
        return Coverage::Rows { first: 0, step: 1 };
    };
    let first = usize::from(!board.moves.exists(origin, KING[heading]));
    match hex.staggers_rows() {
        true => Coverage::Rows { first, step: 2 },
        false => Coverage::AlternateCols { first },
    }
}

/// Sets the bit of a heading in each cell of a square that may be left on it, ignoring the corner
/// rule.
#[inline(always)]
fn mark_exits(graph: &Graph<'_>, origin: Pos, heading: usize, exits: &mut Exits) {
    match coverage(&graph.board, origin, heading) {
        Coverage::Rows { first, step } => {
            let steps = graph.parallel_steps(Pos::new(origin.row + first, origin.col), heading);
            graph.reader.mark_legal_in_rows(&steps, step, heading, &mut exits[first..]);
        }
        Coverage::AlternateCols { .. } => {
            for (row, exits) in (origin.row..).zip(exits) {
                graph.mark_exits_in_row(Pos::new(row, origin.col), heading, heading, exits);
            }
        }
    }
}

/// Fills a plane with the rate of leaving each cell of a square on a heading, ignoring the corner
/// rule.
#[inline(never)]
fn read_square_of_rates(graph: &Graph<'_>, origin: Pos, heading: usize, plane: &mut Square<f64>) {
    let layout = graph.board.layout;
    match coverage(&graph.board, origin, heading) {
        Coverage::Rows { first, step } => {
            if step > 1 {
                *plane = [[f64::INFINITY; BLOCK]; BLOCK];
            }
            let steps = graph.parallel_steps(Pos::new(origin.row + first, origin.col), heading);
            graph.reader.rates_in_rows(&steps, step, &mut plane[first..]);
        }
        Coverage::AlternateCols { first } => {
            *plane = [[f64::INFINITY; BLOCK]; BLOCK];
            let steps = graph.parallel_steps(origin, heading);
            for (row, rates) in plane.iter_mut().enumerate() {
                for col in (first..BLOCK).step_by(2) {
                    let from = layout.index(steps.first) + row * layout.stride() + col;
                    rates[col] = graph.reader.rate(&IndexedStep {
                        from,
                        to: from.wrapping_add_signed(layout.delta(steps.offset)),
                        offset: steps.offset,
                        length: steps.length,
                    });
                }
            }
        }
    }
}

/// Shifts `read` by `offset`, and adds its bits to `exits`.
#[inline(never)]
fn slide_exits(read: &Exits, offset: Offset, exits: &mut Exits) {
    let (down, right) = offset;
    // A row is 16 bytes, so it slides as one number.
    let bits = 8 * right.unsigned_abs() as u32;
    for (row, read) in (down..).zip(read) {
        if let Some(exits) = exits.get_mut(row as usize) {
            let read = u128::from_le_bytes(*read);
            // A block that has one column in the grid may slide by all 16, which would overflow
            // `>>`.
            let moved = if right < 0 { read.unbounded_shr(bits) } else { read << bits };
            *exits = (u128::from_le_bytes(*exits) | moved).to_le_bytes();
        }
    }
}

/// Shifts a plane by `offset`. The cells that are shifted in get an infinite rate, which forbids
/// their steps.
#[inline(never)]
fn slide_rates(plane: &mut Square<f64>, offset: Offset) {
    let (down, right) = offset;
    let read = *plane;
    // A row with room to slide on both sides.
    let mut padded = [[f64::INFINITY; BLOCK]; 3];
    for (row, rates) in (-down..).zip(plane) {
        padded[1] = read.get(row as usize).copied().unwrap_or(padded[0]);
        rates.copy_from_slice(&padded.as_flattened()[(BLOCK as isize - right) as usize..][..BLOCK]);
    }
}

/// Clears the diagonals among a block's `exits` that break the corner rule.
#[inline(never)]
pub(crate) fn apply_corner_rule(graph: &Graph<'_>, origin: Pos, exits: &mut Exits) {
    let corners = graph.board.moves.corners();
    if corners == Corners::Squeeze {
        return;
    }
    // The two straight steps around a diagonal at the block's border may pass through a cell
    // outside the block, and then run along its side. So the exits of those outside cells are read
    // too.
    let mut window = Window::default();
    for (nth, beyond) in [-1, BLOCK as isize].into_iter().enumerate() {
        let row = &mut window.rows[nth * (BLOCK + 1)];
        mark_exits_along(graph, origin.shifted((beyond, 0)), EAST, row);
        let col = &mut window.flanks[nth][1..=BLOCK];
        mark_exits_along(graph, origin.shifted((0, beyond)), SOUTH, col);
    }
    window.apply_corner_rule(corners, exits);
}

/// Sets the exits of the 16 cells of a row or column that starts at `first`, on the heading `along`
/// and on its opposite.
fn mark_exits_along(graph: &Graph<'_>, first: Pos, along: usize, exits: &mut [u8]) {
    let layout = graph.board.layout;
    if !layout.contains(first) {
        return;
    }
    let start = if along == EAST { first.col } else { first.row };
    let cells_left = if along == EAST { layout.cols } else { layout.rows } - start;
    let mut mark = |heading: usize, skipped: usize, end: usize| {
        let first = if skipped == 0 { first } else { first.shifted(KING[along]) };
        let steps = graph.parallel_steps(first, heading);
        graph.reader.mark_legal_in_line(&steps, KING[along], heading, &mut exits[skipped..end]);
    };
    // The grid's last cell has no step onwards, and its first has none back.
    mark(along, 0, BLOCK.min(cells_left - 1));
    mark(opposite(along), usize::from(start == 0), BLOCK.min(cells_left));
}
