//! Labels regions a run at a time (He, Chao and Suzuki, *A run-based two-scan labeling algorithm*,
//! 2008): a *run* is a stretch of a row that can be walked both ways, and each run is one node.
//!
//! The rule's answers become one bitmap for each move, so 64 cells are compared at once. Where
//! several parallel steps join the same two runs, only the first is examined.

use super::partition::Partition;
use super::{LabelledRuns, Runs};
use crate::Error;
use crate::kernels::entries;
use crate::moves::{Board, EAST, SOUTH, SOUTH_EAST, SOUTH_WEST, opposite};
use crate::search::{Graph, StepKind};
use crate::support::{Bits, ones};

/// The directions that lead to a later cell in reading order: east, south, and the two downward
/// diagonals. With their reverses they are all the king's moves.
const ONWARD: [usize; 4] = [EAST, SOUTH, SOUTH_WEST, SOUTH_EAST];

/// The runs of a graph's open cells, each labelled with its region.
pub(crate) fn regions(forward: &Graph<'_>) -> Result<LabelledRuns, Error> {
    let layout = forward.board.layout;
    // Each cell takes a byte in the table from `entries`, a bit in each of up to eight bitmaps, and
    // a few bits for the runs.
    layout.check_memory_per_cell(3)?;
    let open = forward.open_cells();
    let runs;
    let mut partition;
    if forward.board.moves.are_adjacent() {
        let bitmaps = StepBitmaps::new(&forward.board, &open, &entries(forward));
        runs = bitmaps.runs();
        partition = Partition::new(layout, runs.count())?;
        for &direction in &ONWARD[..forward.board.moves.count() / 2] {
            add_adjacent_steps(&bitmaps, direction, &runs, &mut partition);
        }
    } else {
        // Leaps need not join cells that follow each other, so every cell is a run of its own.
        runs = Runs::new(open.clone(), open);
        partition = Partition::new(layout, runs.count())?;
    }
    add_other_steps(forward, &runs, &mut partition);
    let regions = partition.into_labels()?;
    // The caller counts the cells of each region.
    layout.check_memory(size_of::<usize>().saturating_mul(regions.count))?;
    Ok(LabelledRuns { runs, regions })
}

/// Which steps between adjacent cells are allowed.
struct StepBitmaps<'a> {
    board: &'a Board,
    open: &'a Bits,
    /// For each direction, the cells that the move may enter.
    may_enter: Vec<Bits>,
}

/// For one direction and the 64 cells of one bitmap word, the steps between each cell and the cell
/// *behind* it, from which that move would enter it.
#[derive(Clone, Copy)]
struct WordSteps {
    /// The cells that can be entered from behind.
    forth: u64,
    /// The cells from which the reverse move can be made.
    back: u64,
}

impl<'a> StepBitmaps<'a> {
    fn new(board: &'a Board, open: &'a Bits, entries: &[u8]) -> Self {
        let directions = 0..board.moves.count();
        let may_enter = directions.map(|direction| Bits::of_bytes(entries, direction)).collect();
        Self { board, open, may_enter }
    }

    /// The index offset from a cell to the cell from which a move enters it.
    #[inline]
    fn behind(&self, direction: usize) -> isize {
        -self.board.layout.delta(self.board.heading_offset(direction))
    }

    #[inline]
    fn steps(&self, word: usize, direction: usize) -> WordSteps {
        let behind = self.behind(direction);
        // The fringe is not open, so this leaves out the steps across a joined edge.
        let both_open = self.open.0[word] & self.open.shifted(word, behind);
        WordSteps {
            forth: self.may_enter[direction].0[word] & both_open,
            back: self.may_enter[opposite(direction)].shifted(word, behind) & both_open,
        }
    }

    /// A run starts at each open cell that has no two-way step to the cell on its left.
    fn runs(&self) -> Runs {
        let starts = self.open.0.iter().enumerate().map(|(word, open)| {
            let WordSteps { forth, back } = self.steps(word, EAST);
            open & !(forth & back)
        });
        Runs::new(self.open.clone(), Bits(starts.collect()))
    }
}

/// Adds the edges between runs that one move and its reverse make.
fn add_adjacent_steps(
    bitmaps: &StepBitmaps<'_>,
    direction: usize,
    runs: &Runs,
    partition: &mut Partition,
) {
    let behind = bitmaps.behind(direction);
    let run_behind = |index: usize| runs.at(index.wrapping_add_signed(behind));
    for word in (0..runs.open.0.len()).filter(|&word| runs.open.0[word] != 0) {
        let WordSteps { forth, back } = bitmaps.steps(word, direction);
        let run_starts = runs.starts.0[word] | runs.starts.shifted(word, behind);
        let firsts = |steps: u64| ones(word, without_repeats(steps, run_starts));
        // A two-way step to the east stays inside its run.
        if direction != EAST {
            for index in firsts(forth & back) {
                partition.add_two_way(run_behind(index), runs.at(index));
            }
        }
        for index in firsts(forth & !back) {
            partition.add_one_way(run_behind(index), runs.at(index));
        }
        for index in firsts(back & !forth) {
            partition.add_one_way(runs.at(index), run_behind(index));
        }
    }
}

/// Drops each step that joins the same two runs as the step before it. `run_starts` marks the steps
/// whose head or tail starts a run. For example, steps `0b1111` and starts `0b0100` give `0b0101`.
#[inline(always)]
fn without_repeats(steps: u64, run_starts: u64) -> u64 {
    steps & !(steps << 1 & !run_starts)
}

/// Adds links, leaps and steps across a joined edge. The bitmaps lack these, so they are read a
/// cell at a time.
fn add_other_steps(forward: &Graph<'_>, runs: &Runs, partition: &mut Partition) {
    let Board { layout, ref moves, .. } = forward.board;
    let backward = forward.reversed();
    let mut predecessors = Vec::new();
    let mut add_steps_from = |index: usize| {
        predecessors.clear();
        // `predecessors` is scanned for each step, and a cell may have any number of links, so
        // links are left out of it. A two-way link is then added as two one-way edges, which form a
        // cycle.
        backward.for_each_step(index as u32, |edge| {
            predecessors.extend(matches!(edge.kind, StepKind::Move(_)).then_some(edge.head));
        });
        forward.for_each_step(index as u32, |edge| {
            let from = runs.at(index);
            let to = runs.at(edge.head as usize);
            if predecessors.contains(&edge.head) {
                partition.add_two_way(from, to);
            } else {
                partition.add_one_way(from, to);
            }
        });
    };
    for links_of_a_cell in forward.links().all().chunk_by(|a, b| a.tail == b.tail) {
        add_steps_from(layout.index(links_of_a_cell[0].tail));
    }
    if !moves.are_adjacent() {
        runs.open.for_each_one(add_steps_from);
    } else if moves.wrap.is_some() {
        layout.border().for_each(add_steps_from);
    }
}
