//! A user's list of links, with an index for each direction of search.

use std::sync::OnceLock;

use super::{DirectedLink, LinkIndex};
use crate::Error;
use crate::grid::{Layout, Pos};
use crate::rules::Link;

/// A list of links with its indexes. The table knows no grid, so the caller must check for walls.
pub(crate) struct LinkTable {
    pub listed: Vec<Link>,
    /// The greatest row and the greatest column of any end.
    bottom_right: Pos,
    has_bad_cost: bool,
    /// If all links are two-way, the forward index serves backward searches too.
    are_all_two_way: bool,
    /// Each index is built when it is first needed.
    forward: OnceLock<LinkIndex>,
    backward: OnceLock<LinkIndex>,
}

impl LinkTable {
    pub fn new(listed: Vec<Link>) -> Self {
        let ends = listed.iter().flat_map(|link| [link.from, link.to]);
        Self {
            bottom_right: ends.fold(Pos::default(), |most, end| {
                Pos::new(most.row.max(end.row), most.col.max(end.col))
            }),
            has_bad_cost: listed.iter().any(|link| !link.has_valid_cost()),
            are_all_two_way: listed.iter().all(|link| link.is_two_way),
            listed,
            forward: OnceLock::new(),
            backward: OnceLock::new(),
        }
    }

    /// Refuses a link that leaves the grid, or whose cost is negative or NaN.
    pub fn check(&self, layout: Layout) -> Result<(), Error> {
        if layout.contains(self.bottom_right) && !self.has_bad_cost {
            return Ok(());
        }
        self.listed.iter().try_for_each(|link| link.check(layout))
    }

    /// Builds the indexes for both directions now, so that no search has to.
    pub fn build_indexes(&self) {
        self.index(false);
        self.index(true);
    }

    /// The index for one direction of search, which is built on first use. A search may use it only
    /// if the links have passed [`check`](Self::check).
    pub fn index(&self, is_backward: bool) -> &LinkIndex {
        let is_backward = is_backward && !self.are_all_two_way;
        let index = if is_backward { &self.backward } else { &self.forward };
        index.get_or_init(|| {
            let mut index = LinkIndex::new();
            index.add(&directed(&self.listed, is_backward));
            index
        })
    }
}

/// Lists each direction in which a search may follow `links`. Links of infinite cost are left out.
pub(crate) fn directed(links: &[Link], is_backward: bool) -> Vec<DirectedLink> {
    let mut ways = Vec::with_capacity(links.len());
    for (number, link) in (0..).zip(links).filter(|(_, link)| link.cost < f64::INFINITY) {
        let way = |tail, head| DirectedLink { tail, head, cost: link.cost, number };
        if link.is_two_way || !is_backward {
            ways.push(way(link.from, link.to));
        }
        if link.is_two_way || is_backward {
            ways.push(way(link.to, link.from));
        }
    }
    ways
}
