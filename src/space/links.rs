//! A user's links as edges, found by the cell that they leave.

use std::ops::Range;

use super::Edge;
use crate::rules::Link;
use crate::storage::Bits;
use crate::values::{Error, Layout};

#[derive(Default)]
pub(crate) struct Links {
    /// In the order of their near ends.
    edges: Vec<Edge>,
    /// A set bit at each near end, modulo the length. So most cells are ruled out by one test.
    filter: Bits,
}

impl Links {
    /// The links whose ends are both open, followed forwards. With `counts_steps`, each costs 1.
    pub fn new(
        links: &[Link],
        layout: Layout,
        counts_steps: bool,
        is_open: &dyn Fn(usize) -> bool,
    ) -> Result<Self, Error> {
        let mut edges = Vec::new();
        for (number, &Link { from, to, is_two_way, cost }) in (0..).zip(links) {
            let (near, far) = (layout.checked_index(from)?, layout.checked_index(to)?);
            if cost.is_nan() || cost < 0.0 {
                return Err(Error::InvalidCost { from, to, cost });
            }
            let cost = if counts_steps { 1.0 } else { cost };
            if cost < f64::INFINITY && is_open(near) && is_open(far) {
                let edge = Edge { via: number, ..Edge::elsewhere(near as u32, far as u32, cost) };
                edges.extend([edge, edge.reversed()].into_iter().take(1 + usize::from(is_two_way)));
            }
        }
        Ok(Self::of(edges))
    }

    pub fn turned(&self, reverses: bool) -> Self {
        Self::of(
            self.edges.iter().map(|&edge| if reverses { edge.reversed() } else { edge }).collect(),
        )
    }

    fn of(mut edges: Vec<Edge>) -> Self {
        if edges.is_empty() {
            return Self::default();
        }
        edges.sort_by_key(|edge| edge.near);
        let mut links = Self { filter: Bits(vec![0; edges.len().next_power_of_two()]), edges };
        for nth in 0..links.edges.len() {
            let bit = links.filter_bit(links.edges[nth].near);
            links.filter.0[bit / 64] |= 1 << (bit % 64);
        }
        links
    }

    #[inline(always)]
    fn filter_bit(&self, cell: u32) -> usize {
        cell as usize & (64 * self.filter.0.len() - 1)
    }

    #[inline(always)]
    pub fn all(&self) -> &[Edge] {
        &self.edges
    }

    /// The edges that leave a cell.
    #[inline(always)]
    pub fn out_of(&self, cell: u32) -> &[Edge] {
        let may_have_any = !self.edges.is_empty() && self.filter.get(self.filter_bit(cell));
        if may_have_any { self.within(cell..cell + 1) } else { &[] }
    }

    /// The edges that leave a range of cells.
    #[inline(never)]
    pub fn within(&self, cells: Range<u32>) -> &[Edge] {
        let first = |cell| self.edges.partition_point(|edge| edge.near < cell);
        &self.edges[first(cells.start)..first(cells.end)]
    }
}
