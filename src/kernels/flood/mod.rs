//! The flood: a breadth-first search for cramped maps, with no branch that depends on the map
//! (after Green, Dukhan and Vuduc, *Branch-avoiding graph algorithms*, SPAA 2015). It first reads
//! the rule for the whole grid into [`entries`](mod@entries). It is separate from the FIFO loop
//! because that loop takes 4.0× as long in a maze whose corridors are one cell wide, by the
//! `kernels` benchmark.
//!
//! Each cell has one `u32`, its *word*, so that probing a neighbour takes a single read. Until the
//! cell is reached its word is [`unseen_word`], and after that its word is its count of steps.
//! Every probe writes both the word and the next front. Only the length of that front depends on
//! whether the neighbour was new.
//!
//! Invariant: the front holds exactly the reached cells with the greatest count of steps.

mod entries;

use std::hint::select_unpredictable;

use super::Store;
use crate::grid::Pos;
use crate::moves::Board;
use crate::search::{Goals, Graph, Query, UNSEEN};
use crate::support::check_invariant;
use crate::support::huge;
pub(crate) use entries::*;

/// How many neighbours are read together.
const PROBE_GROUP: usize = 4;

/// Whether the flood can search a board. Adjacent moves always suit it. There may be at most eight
/// leaps, so that a cell's entries fit in a byte, and the board must not wrap. Each leap must cross
/// less than half of a row, so that no two leaps probe the same index.
pub(crate) fn can_flood(board: &Board) -> bool {
    let Board { layout, moves, .. } = board;
    let is_short = |direction| {
        let (down, right) = moves.offset(direction);
        down.unsigned_abs() < layout.rows && right.unsigned_abs() < layout.cols / 2
    };
    moves.are_adjacent()
        || moves.count() <= 8 && moves.wrap.is_none() && (0..moves.count()).all(is_short)
}

/// Returns the steps to each cell that is no farther than the nearest goals, and those goals.
#[inline(never)]
pub(crate) fn flood(graph: &Graph<'_>, entries: Vec<u8>, query: Query<'_>) -> (Store, Vec<u32>) {
    let mut words = huge::with_capacity(entries.len());
    words.extend(entries.iter().map(|&entries| unseen_word(entries)));
    for &root in query.roots {
        words[root as usize] = 0;
    }
    let mut goals = match graph.board.moves.count() {
        ..=4 => spread::<4>(graph, &mut words, query),
        _ => spread::<8>(graph, &mut words, query),
    };
    goals.retain(|&cell| query.goals.contains(cell));
    goals.sort_unstable();
    (Store::Flooded { steps: words, entries }, goals)
}

/// The word of a cell that has not been reached: [`UNSEEN`] and its [entries](mod@entries). Entries
/// `0b0101` give `0x8000_0005`.
#[inline(always)]
fn unseen_word(entries: u8) -> u32 {
    UNSEEN | u32::from(entries)
}

#[inline(always)]
fn is_reached(word: u32) -> bool {
    word < UNSEEN
}

/// Whether a cell is unseen and may be entered in `direction`, in one test of both bits. For
/// `0x8000_0005` it holds in directions 0 and 2.
#[inline(always)]
fn is_newly_entered(word: u32, direction: usize) -> bool {
    let wanted = UNSEEN | (1 << direction);
    !word & wanted == 0
}

/// The cells at one distance.
struct FloodFront {
    /// The buffer has spare room after the cells, so that a cell can be written before it is known
    /// to be new.
    buffer: Vec<u32>,
    len: usize,
}

impl FloodFront {
    #[inline(always)]
    fn cells(&self) -> &[u32] {
        &self.buffer[..self.len]
    }

    /// Makes the buffer longer than `most` cells.
    #[inline(always)]
    fn make_room(&mut self, most: usize) {
        if self.buffer.len() <= most {
            self.buffer.resize(most + 1, 0);
        }
    }

    #[inline(always)]
    fn push(&mut self, cell: u32) {
        self.make_room(self.len);
        self.buffer[self.len] = cell;
        self.len += 1;
    }
}

/// Advances the front until it holds a goal, is empty or is at the limit. Returns the last front.
fn spread<const MOVES: usize>(graph: &Graph<'_>, words: &mut [u32], query: Query<'_>) -> Vec<u32> {
    let board = &graph.board;
    // A move that the board lacks probes the cell that it leaves, and so finds nothing new.
    let mut deltas = [0; MOVES];
    for (direction, delta) in deltas.iter_mut().enumerate().take(board.moves.count()) {
        *delta = board.layout.delta(board.heading_offset(direction));
    }
    let mut front = FloodFront { buffer: query.roots.to_vec(), len: query.roots.len() };
    let mut next = FloodFront { buffer: Vec::new(), len: 0 };
    for steps in 1..=query.limit as u32 {
        check_invariant!(front.cells().iter().all(|&cell| words[cell as usize] == steps - 1));
        if holds_a_goal(front.cells(), words, query.goals) || front.len == 0 {
            break;
        }
        next.make_room(MOVES * front.len);
        next.len = advance(words, deltas, steps, front.cells(), &mut next.buffer);
        if board.moves.wrap.is_some() {
            next.len = cross_joined_edges(board, words, steps, &mut next.buffer[..next.len]);
        }
        if !graph.links().is_empty() {
            follow_links(graph, words, steps, front.cells(), &mut next);
        }
        std::mem::swap(&mut front, &mut next);
    }
    front.buffer.truncate(front.len);
    front.buffer
}

/// Whether the front holds a goal. It reads the front or the list of goals, whichever is shorter. A
/// goal that has been reached must be in the front, since the search stops at the first.
#[inline(always)]
fn holds_a_goal(front: &[u32], words: &[u32], goals: Goals<'_>) -> bool {
    match goals.listed() {
        Some(listed) if listed.len() <= front.len() => {
            listed.iter().any(|&goal| is_reached(words[goal as usize]))
        }
        _ => front.iter().any(|&cell| goals.contains(cell)),
    }
}

/// Gives `steps` to each new neighbour of the front, and lists it in `next`. Returns how many there
/// are.
#[inline(always)]
fn advance<const MOVES: usize>(
    words: &mut [u32],
    deltas: [isize; MOVES],
    steps: u32,
    front: &[u32],
    next: &mut [u32],
) -> usize {
    let mut count = 0;
    // A leap off the array probes its last cell instead, which is in the fringe and has no entries.
    let Some(last) = words.len().checked_sub(1) else { return 0 };
    for &from in front {
        for (group, deltas) in deltas.as_chunks::<PROBE_GROUP>().0.iter().enumerate() {
            // The reads come first, since a read may have to wait for any earlier write's address.
            let neighbors =
                deltas.map(|delta| (from as usize).wrapping_add_signed(delta).min(last));
            let old_words = neighbors.map(|neighbor| words[neighbor]);
            let room = &mut next[count..count + PROBE_GROUP];
            let mut found = 0;
            for (nth, (neighbor, word)) in neighbors.into_iter().zip(old_words).enumerate() {
                let is_new = is_newly_entered(word, PROBE_GROUP * group + nth);
                words[neighbor] = select_unpredictable(is_new, steps, word);
                // Unless the neighbour is new, the next probe overwrites it.
                room[found] = neighbor as u32;
                found += usize::from(is_new);
            }
            count += found;
        }
    }
    count
}

/// Replaces each fringe cell in `front` by the cell on the opposite edge that it stands for, or
/// drops it if that cell has been reached already. Returns how many cells are left.
fn cross_joined_edges(board: &Board, words: &mut [u32], steps: u32, front: &mut [u32]) -> usize {
    let layout = board.layout;
    let mut count = front.len();
    let mut at = 0;
    while let Some(ahead) =
        front[at..count].iter().position(|&cell| layout.is_fringe(cell as usize))
    {
        at += ahead;
        // A shift from the top left cell wraps round, to the cell that the fringe stands for.
        let offset = Pos::default().offset_to(layout.pos(front[at] as usize));
        let wrapped =
            board.shift(Pos::default(), offset).expect("only a wrapping edge leads to the fringe");
        let cell = layout.index(wrapped);
        if is_reached(words[cell]) {
            count -= 1;
            front[at] = front[count];
        } else {
            words[cell] = steps;
            front[at] = cell as u32;
        }
    }
    count
}

/// Gives `steps` to each new cell that a link leads to from the front, and adds it to `next`.
#[inline(always)]
fn follow_links(
    graph: &Graph<'_>,
    words: &mut [u32],
    steps: u32,
    front: &[u32],
    next: &mut FloodFront,
) {
    let links_from = |&cell: &u32| graph.links().out_of_cell(graph.board.layout.pos(cell as usize));
    for link in front.iter().flat_map(links_from).filter_map(|link| graph.step_by_link(link)) {
        if !is_reached(words[link.head as usize]) {
            words[link.head as usize] = steps;
            next.push(link.head);
        }
    }
}
