//! The graph of patches as a space, with a router's links.

use super::Patches;
use crate::search::{Edge, LinkIndex, Space};
use crate::support::check_invariant;
use std::convert::Infallible;

/// Its nodes are the patches' numbers. Its edges are their contacts, and the links that stay inside a
/// region. So a new link is not followed until the regions at its ends have been made one.
///
/// No block may be stale.
pub(crate) struct LinkedPatches<'a> {
    pub patches: &'a Patches,
    /// They all go both ways.
    links: &'a LinkIndex,
    /// How many links have been looked at. A patch looks at all those of its block.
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
