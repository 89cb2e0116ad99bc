//! The stored forms of a fleet and of a schedule. docs/guide.md describes them, and the files in
//! tests/fixtures keep them from changing.
//!
//! This folder may import the core and the rest of `fleet`.

mod fleet;
mod map;
mod schedule;

use crate::fleet::Roadmap;

/// Why stored data cannot be loaded.
type Damage = Box<dyn std::error::Error>;

/// A cell's number in reading order, with no fringe.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
struct StoredCell(u32);

impl StoredCell {
    fn of(roadmap: &Roadmap, cell: u32) -> Self {
        Self(roadmap.layout().number(roadmap.pos(cell)))
    }

    fn load(self, roadmap: &Roadmap) -> Result<u32, Damage> {
        let (nth, cols) = (self.0 as usize, roadmap.layout().cols);
        Ok(roadmap.cell((nth / cols, nth % cols).into())?)
    }
}
