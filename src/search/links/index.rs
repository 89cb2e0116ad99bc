//! An index of links by their tails, which finds the links out of a cell or a block.
//!
//! Links are sorted in the Z-order of their tails (Morton, 1966), in which the cells of any aligned
//! square are consecutive. So a block's links are one slice, and the whole list can be searched as
//! a quadtree.

use crate::grid::{BLOCK, Pos};
use crate::moves::{Board, Frame};
use crate::support::{Bits, sorted_places};

/// One way along a link, as a search follows it.
#[derive(Clone, Copy)]
pub(crate) struct DirectedLink {
    pub tail: Pos,
    pub head: Pos,
    pub cost: f64,
    /// The link's index in the user's list.
    pub number: u32,
}

/// The cells from one corner to another, both included.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub top_left: Pos,
    pub bottom_right: Pos,
}

/// The links that have a finite cost, for one direction of search. Their ends must be inside a
/// grid.
#[derive(Clone)]
pub(crate) struct LinkIndex {
    links: Vec<DirectedLink>,
    /// The [`z_order`] of each link's tail, ascending.
    keys: Vec<u64>,
    /// The index in `keys` at which each bucket starts. The last entry is the number of keys.
    starts: Vec<u32>,
    /// A key's bucket is `key >> low_bits`.
    low_bits: u32,
    /// A Bloom filter of the tails with one hash function, so that one test rules out most cells.
    filter: Bits,
    /// The least cost of any link.
    pub least_cost: f64,
    /// A rectangle that contains every tail.
    pub tails: Area,
    /// The greatest common divisor of the links' offsets in rows, and that of their offsets in
    /// columns. For example, if storeys are stacked down the grid, the stairs between them give
    /// `[storey height, 0]`.
    pub divisors: [usize; 2],
}

impl LinkIndex {
    pub const fn new() -> Self {
        Self {
            links: Vec::new(),
            keys: Vec::new(),
            starts: Vec::new(),
            low_bits: 0,
            filter: Bits(Vec::new()),
            least_cost: f64::INFINITY,
            tails: Area::NOWHERE,
            divisors: [0; 2],
        }
    }

    pub fn empty() -> &'static Self {
        static EMPTY: LinkIndex = LinkIndex::new();
        &EMPTY
    }

    /// Merges links into the list. Links with the same tail keep the order in which they were
    /// added.
    pub fn add(&mut self, added: &[DirectedLink]) {
        let added_keys: Vec<u64> = added.iter().map(|link| z_order(link.tail)).collect();
        // The list grows, and is then filled from its end, so that each old link moves only once.
        let mut unmoved = self.links.len();
        self.links.extend_from_slice(added);
        self.keys.extend_from_slice(&added_keys);
        for (added_before, &nth) in sorted_places(&added_keys).iter().enumerate().rev() {
            let first_moved = self.keys[..unmoved].partition_point(|&key| key <= added_keys[nth]);
            let position = first_moved + added_before;
            self.links.copy_within(first_moved..unmoved, position + 1);
            self.keys.copy_within(first_moved..unmoved, position + 1);
            self.links[position] = added[nth];
            self.keys[position] = added_keys[nth];
            unmoved = first_moved;
        }

        // The filter has a word for each link, so at most 1 bit in 64 is set.
        let is_filter_full = self.filter.0.len() < self.links.len();
        if is_filter_full {
            self.filter = Bits(vec![0; self.links.len().next_power_of_two()]);
        }
        for link in if is_filter_full { &self.links } else { added } {
            self.filter.set(filter_bit(&self.filter, link.tail));
        }
        for link in added {
            self.summarise(link);
        }
        self.find_starts();
    }

    /// Sorts the links out of each cell by their heads, so that their order no longer shows when
    /// they were added.
    pub fn sort_by_head(&mut self) {
        for links in self.links.chunk_by_mut(|a, b| a.tail == b.tail) {
            links.sort_unstable_by_key(|link| (link.head, link.cost.to_bits()));
        }
    }

    /// Splits the range of keys into equal buckets, about one for every two to four keys. A lookup
    /// then needs a binary search of only one bucket.
    fn find_starts(&mut self) {
        let greatest = self.keys.last().copied().unwrap_or(0);
        self.low_bits = (greatest / (self.keys.len() as u64 / 4 + 1) + 1).ilog2();
        self.starts.clear();
        for (nth, key) in (0..).zip(&self.keys) {
            self.starts.resize((key >> self.low_bits) as usize + 1, nth);
        }
        self.starts.push(self.keys.len() as u32);
    }

    /// Updates `least_cost`, `tails` and `divisors` to include one more link.
    fn summarise(&mut self, link: &DirectedLink) {
        self.least_cost = self.least_cost.min(link.cost);
        self.tails.extend_to(link.tail);
        self.divisors[0] = gcd(self.divisors[0], link.tail.row.abs_diff(link.head.row));
        self.divisors[1] = gcd(self.divisors[1], link.tail.col.abs_diff(link.head.col));
    }

    /// The periods of the *folded* board, on which rows and columns are taken modulo these periods.
    /// Both ends of every link are the same cell on that board. So the distance over open ground
    /// there is a lower bound for any path, whether or not it uses links.
    ///
    /// Returns `None` on hexes, since folding may not preserve which rows or columns are shifted.
    pub fn folded_periods(&self, board: &Board) -> Option<[Option<usize>; 2]> {
        let frame = Frame::new(board.layout, &board.moves);
        let period = |axis: usize| {
            let period = gcd(self.divisors[axis], frame.wrap[axis].unwrap_or(0) as usize);
            (period > 0).then_some(period)
        };
        frame.hex.is_none().then(|| [period(0), period(1)])
    }

    /// Removes the links that join any of the `pairs`, in either direction. Returns their tails.
    pub fn remove_between(&mut self, pairs: &[[Pos; 2]]) -> Vec<Pos> {
        let key = |tail, head| u128::from(z_order(tail)) << 64 | u128::from(z_order(head));
        let mut to_remove = Vec::with_capacity(2 * pairs.len());
        for &[a, b] in pairs {
            if !self.out_of_cell(a).is_empty() {
                to_remove.extend([key(a, b), key(b, a)]);
            }
        }
        let mut ends = Vec::new();
        if to_remove.is_empty() {
            return ends;
        }
        to_remove.sort_unstable();
        self.least_cost = f64::INFINITY;
        self.tails = Area::NOWHERE;
        self.divisors = [0; 2];
        // Both lists are sorted by tail, so most links need no search.
        let mut ahead = &to_remove[..];
        let mut kept = 0;
        for nth in 0..self.links.len() {
            let link = self.links[nth];
            let tail_key = self.keys[nth];
            let tail_of = |pair: &u128| (pair >> 64) as u64;
            while ahead.first().is_some_and(|next| tail_of(next) < tail_key) {
                ahead = &ahead[1..];
            }
            if ahead.first().map(tail_of) == Some(tail_key)
                && ahead.binary_search(&key(link.tail, link.head)).is_ok()
            {
                ends.push(link.tail);
            } else {
                self.links[kept] = link;
                self.keys[kept] = tail_key;
                kept += 1;
                self.summarise(&link);
            }
        }
        self.links.truncate(kept);
        self.keys.truncate(kept);
        self.find_starts();
        ends
    }

    #[inline(always)]
    pub fn all(&self) -> &[DirectedLink] {
        &self.links
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    #[inline(always)]
    pub fn out_of_cell(&self, pos: Pos) -> &[DirectedLink] {
        let may_have_any = !self.is_empty() && self.filter.get(filter_bit(&self.filter, pos));
        if may_have_any { self.out_of_square(pos, 1) } else { &[] }
    }

    /// The links that leave the block whose top left cell is `origin`.
    #[inline]
    pub fn out_of_block(&self, origin: Pos) -> &[DirectedLink] {
        if self.is_empty() { &[] } else { self.out_of_square(origin, BLOCK as u64) }
    }

    /// The links that leave an aligned square. `side` must be a power of two that divides both
    /// coordinates of `top_left`.
    #[inline(never)]
    fn out_of_square(&self, top_left: Pos, side: u64) -> &[DirectedLink] {
        let first_key = z_order(top_left);
        let bucket = usize::try_from(first_key >> self.low_bits).unwrap_or(usize::MAX);
        let Some(&[low, high, ..]) = self.starts.get(bucket..) else { return &[] };
        let start = low as usize
            + self.keys[low as usize..high as usize].partition_point(|&key| key < first_key);
        let is_within = |&&key: &&u64| key < first_key + side * side;
        &self.links[start..][..self.keys[start..].iter().take_while(is_within).count()]
    }

    /// The least `distance` of any link's tail. The `distance` of an area must not exceed that of
    /// any cell in the area.
    pub fn least_distance(&self, distance: &dyn Fn(Area) -> f64) -> f64 {
        let mut least = f64::INFINITY;
        if !self.is_empty() {
            Subtree { links: &self.links, keys: &self.keys }.search(distance, &mut least);
        }
        least
    }
}

/// The links out of one square of the quadtree, or out of half of one. There is at least one.
#[derive(Clone, Copy)]
struct Subtree<'a> {
    links: &'a [DirectedLink],
    keys: &'a [u64],
}

impl Subtree<'_> {
    /// Branch and bound: lowers `least` to the distance of the nearest link here.
    fn search(self, distance: &dyn Fn(Area) -> f64, least: &mut f64) {
        if self.varying_bits() == 0 {
            // They all leave one cell.
            *least = least.min(distance(Area::of_cell(self.links[0].tail)));
            return;
        }
        let mut halves = self.halves().map(|half| (distance(half.area()), half));
        if halves[1].0 < halves[0].0 {
            halves.reverse();
        }
        for (bound, half) in halves {
            if bound < *least {
                half.search(distance, least);
            }
        }
    }

    /// The number of low bits up to and including the highest bit in which the keys differ.
    fn varying_bits(self) -> u32 {
        u64::BITS - (self.keys[0] ^ self.keys[self.keys.len() - 1]).leading_zeros()
    }

    /// Splits the links by the highest bit that varies.
    fn halves(self) -> [Self; 2] {
        let bit = 1 << (self.varying_bits() - 1);
        let middle = self.keys.partition_point(|key| key & bit == 0);
        [0..middle, middle..self.keys.len()]
            .map(|half| Self { links: &self.links[half.clone()], keys: &self.keys[half] })
    }

    /// All the cells whose keys differ from these only in the bits that vary.
    fn area(self) -> Area {
        let Pos { row, col } = self.links[0].tail;
        let last_row = (1 << (self.varying_bits() / 2)) - 1;
        let last_col = (1 << self.varying_bits().div_ceil(2)) - 1;
        Area {
            top_left: Pos::new(row & !last_row, col & !last_col),
            bottom_right: Pos::new(row | last_row, col | last_col),
        }
    }
}

impl Area {
    const NOWHERE: Self =
        Self { top_left: Pos::new(usize::MAX, usize::MAX), bottom_right: Pos::new(0, 0) };

    pub fn of_cell(pos: Pos) -> Self {
        Self { top_left: pos, bottom_right: pos }
    }

    pub fn extend_to(&mut self, pos: Pos) {
        let Self { top_left, bottom_right } = self;
        *top_left = Pos::new(top_left.row.min(pos.row), top_left.col.min(pos.col));
        *bottom_right = Pos::new(bottom_right.row.max(pos.row), bottom_right.col.max(pos.col));
    }
}

/// The greatest common divisor. Every number divides 0.
fn gcd(mut a: usize, mut b: usize) -> usize {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Interleaves the bits of the row and the column: row `0b11` and column `0b00` give `0b1010`.
#[inline]
fn z_order(pos: Pos) -> u64 {
    spread_bits(pos.row as u32) << 1 | spread_bits(pos.col as u32)
}

/// Puts a 0 above each bit: `0b111` gives `0b01_0101`. Each round splits every group of bits in
/// two.
#[inline]
fn spread_bits(bits: u32) -> u64 {
    let mut spread = u64::from(bits);
    for width in [16, 8, 4, 2, 1] {
        // Groups of `width` ones and `width` zeros in turn.
        let mask = u64::MAX / ((1 << width) + 1);
        spread = (spread | spread << width) & mask;
    }
    spread
}

#[inline(always)]
fn filter_bit(filter: &Bits, pos: Pos) -> usize {
    // Any large odd number spreads the rows over the filter.
    const ROW_SPACING: usize = 0x9e37_79b9;
    let bit_count = 64 * filter.0.len();
    pos.row.wrapping_mul(ROW_SPACING).wrapping_add(pos.col) & (bit_count - 1)
}
