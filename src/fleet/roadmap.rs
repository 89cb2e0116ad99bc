//! The graph of cells that are one step apart. Every step is reversible.

use std::borrow::Cow;

use crate::Error;
use crate::engines::{Engine, Links, Travel};
use crate::grid::{Grid, Layout, Pos};
use crate::moves::{KING, Moves, Pattern};
use crate::rules::{ByTerrain, Link, RuleReader, Uniform};
use crate::search::Graph;
use crate::support::sorted_by;

/// A flag in a cell's exits, above the bits of the eight directions.
const HAS_LINKS: u16 = 1 << 8;

#[derive(Clone)]
pub(super) struct Roadmap {
    pub open_cells: Grid<bool>,
    moves: Moves,
    /// For each cell, a bit for each legal move, and [`HAS_LINKS`].
    exits: Vec<u16>,
    /// For each direction, what a move adds to a cell's number.
    deltas: [i32; 8],
    /// The tail and head of each link, in both directions. The list is sorted, and has no
    /// duplicates.
    link_ends: Vec<[u32; 2]>,
    /// The same links, in the form that the engines take.
    links: Links,
}

impl Roadmap {
    pub fn new(open_cells: Grid<bool>, moves: &Moves) -> Result<Self, Error> {
        if !moves.are_adjacent() || moves.wrap.is_some() {
            return Err(Error::UnsupportedMoves);
        }
        let layout = open_cells.layout();
        let mut roadmap = Self {
            open_cells,
            moves: *moves,
            exits: Vec::new(),
            deltas: KING.map(|(down, right)| (down * layout.cols as isize + right) as i32),
            link_ends: Vec::new(),
            links: Links::default(),
        };
        roadmap.exits = layout.positions().map(|pos| roadmap.legal_moves(pos)).collect();
        Ok(roadmap)
    }

    pub fn cell_count(&self) -> usize {
        self.exits.len()
    }

    pub fn cell(&self, pos: Pos) -> Result<u32, Error> {
        let layout = self.open_cells.layout();
        layout.checked_index(pos).map(|_| layout.cell_number(pos))
    }

    #[inline]
    pub fn pos(&self, cell: u32) -> Pos {
        let cols = self.open_cells.layout().cols as u32;
        Pos::new((cell / cols) as usize, (cell % cols) as usize)
    }

    /// The cells that are one step from an open cell, without duplicates.
    #[inline]
    pub fn neighbors(&self, cell: u32) -> Neighbors<'_> {
        let exits = self.exits[cell as usize];
        let links = if exits & HAS_LINKS != 0 { self.links_from(cell) } else { &[] };
        Neighbors { roadmap: self, cell, moves: exits as u8, links }
    }

    /// Whether an open cell has only one neighbour. The cell must have at least one.
    #[inline]
    pub fn is_dead_end(&self, cell: u32) -> bool {
        let exits = self.exits[cell as usize];
        if exits & HAS_LINKS == 0 {
            exits.is_power_of_two()
        } else {
            self.neighbors(cell).nth(1).is_none()
        }
    }

    /// Whether a member on the open cell `from` may be on `to` after one tick, by stepping or by
    /// waiting.
    #[inline(never)]
    pub fn is_move(&self, from: u32, to: u32) -> bool {
        from == to || self.neighbors(from).any(|head| head == to)
    }

    /// For a diagonal step, returns the two other cells of its 2×2 square. A step between those two
    /// would cross it.
    #[inline]
    pub fn crossing(&self, from: u32, to: u32) -> Option<[u32; 2]> {
        let Pattern::Eight(_) = self.moves.pattern else { return None };
        let (down, right) = self.pos(from).offset_to(self.pos(to));
        let is_diagonal = down.abs() == 1 && right.abs() == 1;
        is_diagonal.then(|| {
            [from.wrapping_add_signed(right as i32), to.wrapping_add_signed(-right as i32)]
        })
    }

    /// Turns an open cell into a wall, or a wall into an open cell.
    pub fn flip(&mut self, pos: Pos) {
        self.open_cells[pos] ^= true;
        for offset in KING.into_iter().chain([(0, 0)]) {
            let tail = pos.shifted(offset);
            if let Ok(cell) = self.cell(tail) {
                self.exits[cell as usize] =
                    self.legal_moves(tail) | self.exits[cell as usize] & HAS_LINKS;
            }
        }
    }

    /// Adds or removes the link between each pair of cells.
    pub fn set_linked(&mut self, pairs: &[[u32; 2]], is_linked: bool) {
        let ascending = |ends: &[[u32; 2]]| {
            sorted_by(ends, |&[tail, head]| u64::from(tail) << 32 | u64::from(head))
        };
        let mut given = pairs.to_vec();
        for &[a, b] in pairs {
            given.push([b, a]);
        }
        if is_linked {
            given.append(&mut self.link_ends);
            self.link_ends = ascending(&given);
            self.link_ends.dedup();
        } else {
            let given = ascending(&given);
            self.link_ends.retain(|ends| given.binary_search(ends).is_err());
        }
        for &cell in pairs.as_flattened() {
            let flag = if self.links_from(cell).is_empty() { 0 } else { HAS_LINKS };
            self.exits[cell as usize] = self.exits[cell as usize] & !HAS_LINKS | flag;
        }
        let link = |&[tail, head]: &[u32; 2]| Link::new(self.pos(tail), self.pos(head));
        self.links = self.link_ends.iter().map(link).collect();
    }

    /// Calls `job` with an engine that counts steps, and with the map as that engine's graph.
    pub fn search(&self, job: &mut dyn FnMut(&Engine<'_>, &Graph<'_>)) {
        let reader = RuleReader::new(&self.open_cells, &Uniform(ByTerrain));
        let engine = Engine::for_steps(&self.moves, Cow::Borrowed(&self.links), u32::MAX);
        job(
            &engine,
            &engine.graph(&reader, Travel::FromRoots).expect("the moves and links are valid"),
        );
    }

    #[inline(never)]
    fn links_from(&self, cell: u32) -> &[[u32; 2]] {
        let first = self.link_ends.partition_point(|&[tail, _]| tail < cell);
        let rest = &self.link_ends[first..];
        &rest[..rest.partition_point(|&[tail, _]| tail == cell)]
    }

    #[inline(never)]
    fn legal_moves(&self, pos: Pos) -> u16 {
        let is_open = |offset| self.open_cells.get(pos.shifted(offset)) == Some(&true);
        let mut exits = 0;
        for (direction, &(down, right)) in KING[..self.moves.count()].iter().enumerate() {
            let is_straight = down == 0 || right == 0;
            let is_legal = is_open((down, right))
                && self.moves.exists(pos, (down, right))
                && (is_straight
                    || self.moves.corners().permit(is_open((down, 0)), is_open((0, right))));
            exits |= u16::from(is_legal) << direction;
        }
        exits
    }
}

pub(super) struct Neighbors<'a> {
    roadmap: &'a Roadmap,
    cell: u32,
    /// The moves and links that the iterator has not yet yielded.
    moves: u8,
    links: &'a [[u32; 2]],
}

impl Neighbors<'_> {
    /// The next neighbour by a link. It skips links to walls, and links to cells that a move also
    /// reaches.
    #[inline(never)]
    fn next_by_link(&mut self) -> Option<u32> {
        let roadmap = self.roadmap;
        while let Some(&[_, head]) = self.links.split_off_first() {
            let mut by_moves =
                Self { moves: roadmap.exits[self.cell as usize] as u8, links: &[], ..*self };
            if roadmap.open_cells[roadmap.pos(head)] && !by_moves.any(|cell| cell == head) {
                return Some(head);
            }
        }
        None
    }
}

impl Iterator for Neighbors<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.moves == 0 {
            return if self.links.is_empty() { None } else { self.next_by_link() };
        }
        let direction = self.moves.trailing_zeros() as usize;
        self.moves ^= 1 << direction;
        Some(self.cell.wrapping_add_signed(self.roadmap.deltas[direction]))
    }
}

impl Layout {
    /// A cell's number in reading order, with no fringe.
    #[inline]
    pub fn cell_number(self, pos: Pos) -> u32 {
        (pos.row * self.cols + pos.col) as u32
    }
}
