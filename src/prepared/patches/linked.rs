//! The graph of patches, with a router's links, as a [`Space`] to search.

use std::convert::Infallible;

use super::Patches;
use crate::search::{Edge, LinkIndex, Space};
use crate::support::check_invariant;

/// The nodes are the patches' numbers. The edges are the contacts between patches, and the links
/// that stay inside one region. So a search does not follow a new link until the regions at its
/// ends have been merged.
///
/// No block may be stale.
pub(crate) struct LinkedPatches<'a> {
    pub patches: &'a Patches,
    /// Every link goes both ways.
    links: &'a LinkIndex,
    /// How many links have been looked at. Expanding a patch looks at every link that leaves any
    /// cell of its block.
    pub links_scanned: usize,
}

impl<'a> LinkedPatches<'a> {
    pub fn new(patches: &'a Patches, links: &'a LinkIndex) -> Self {
        Self { patches, links, links_scanned: 0 }
    }
}

impl Space for LinkedPatches<'_> {
    type Error = Infallible;

    #[inline]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        let Self { patches, links, .. } = *self;
        check_invariant!(patches.stale.is_empty());
        let block = patches.numbering().block(node);
        for contact in &patches.blocks[block].contacts {
            if contact.tail == node {
                visit(self, Edge::elsewhere(contact.head, 1.0));
            }
        }
        if links.is_empty() {
            return Ok(());
        }
        for link in links.out_of_block(patches.tiling.origin(block)) {
            self.links_scanned = self.links_scanned.saturating_add(1);
            if patches.at(link.tail) == Some(node)
                && patches.region_at(link.head) == patches.region_at(link.tail)
                && let Some(head) = patches.at(link.head)
            {
                visit(self, Edge::elsewhere(head, 1.0));
            }
        }
        Ok(())
    }
}
