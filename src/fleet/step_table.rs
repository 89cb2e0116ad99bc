//! A compact table of the steps from every cell to one goal. It has no parents, since a plan may
//! need thousands of tables.

use std::borrow::Cow;

use super::{Access, Roadmap};
use crate::Error;
use crate::engines::{Engine, Travel};
use crate::grid::{BLOCK, Tiling};
use crate::kernels::{Store, UNREACHED_STEPS};
use crate::rules::{ByTerrain, RuleReader, Uniform};

/// The bytes for each cell that must be free before a table is computed.
///
/// The peak is in [`StepTable::round_walls`], after a flood or a search cell by cell. It holds the
/// search's result (5 bytes: a `u32` and a byte of entries or a parent), and two `u32` copies of
/// the steps (8). A search in blocks needs less: 3 for its result and 2 for the table.
const SEARCH_BYTES_PER_CELL: usize = 13;

/// A cell takes two bytes if every count fits in two, and otherwise four.
pub(super) enum StepTable {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

impl StepTable {
    pub const UNREACHED: u32 = u32::MAX;

    /// The steps of a member that only walls can stop. The core's engine finds these several times
    /// as fast as [`with_access`](Self::with_access) would. Every such step is reversible, so the
    /// engine searches forwards from the goal.
    pub fn round_walls(roadmap: &Roadmap, goal: u32) -> Result<Self, Error> {
        let layout = roadmap.layout();
        layout.check_memory_per_cell(SEARCH_BYTES_PER_CELL)?;
        let reader = RuleReader::new(&roadmap.open_cells, &Uniform(ByTerrain));
        let engine = Engine::for_steps(&roadmap.moves, Cow::Borrowed(&roadmap.links), u32::MAX);
        let roots = if roadmap.is_open(goal) { &[goal][..] } else { &[] };
        let store = engine.field_from(&engine.graph(&reader, Travel::FromRoots)?, roots)?.store;
        let table = if let Store::StepBlocks { blocks, .. } = &store {
            let mut narrow = vec![UNREACHED_STEPS; layout.len()];
            for block in blocks.indices() {
                let origin = Tiling::of(layout).origin(block);
                for (row, steps) in (origin.row..layout.rows).zip(&blocks.get(block).steps) {
                    let rest = &mut narrow[layout.row(row)][origin.col..];
                    match rest.first_chunk_mut::<BLOCK>() {
                        Some(whole) => *whole = *steps,
                        None => rest.copy_from_slice(&steps[..rest.len()]),
                    }
                }
            }
            Self::Narrow(narrow)
        } else {
            let mut wide = vec![Self::UNREACHED; layout.len()];
            let in_reading_order = store.to_steps(layout, Self::UNREACHED);
            for (row, steps) in in_reading_order.chunks(layout.cols).enumerate() {
                wide[layout.row(row)].copy_from_slice(steps);
            }
            Self::narrowest(wide)
        };
        store.recycle();
        Ok(table)
    }

    /// The steps of a member that keeps to the forbidden steps, the layers and the holds.
    pub fn with_access(roadmap: &Roadmap, goal: u32, access: Access) -> Result<Self, Error> {
        roadmap.layout().check_memory_per_cell(SEARCH_BYTES_PER_CELL)?;
        let mut wide = vec![Self::UNREACHED; roadmap.cell_count()];
        let mut frontier = vec![goal];
        let mut next = Vec::new();
        let mut steps = 0;
        while !frontier.is_empty() {
            for &cell in &frontier {
                if wide[cell as usize] == Self::UNREACHED {
                    wide[cell as usize] = steps;
                    roadmap.list_predecessors(cell, access, &mut next);
                }
            }
            frontier.clear();
            std::mem::swap(&mut frontier, &mut next);
            steps += 1;
        }
        Ok(Self::narrowest(wide))
    }

    fn narrowest(wide: Vec<u32>) -> Self {
        let fits = |&steps: &u32| steps < UNREACHED_STEPS.into() || steps == Self::UNREACHED;
        match wide.iter().all(fits) {
            true => Self::Narrow(wide.iter().map(|&steps| steps as u16).collect()),
            false => Self::Wide(wide),
        }
    }

    /// A bit for each direction in which there are fewer steps than from `cell`.
    #[inline(always)]
    pub fn gaining_directions(&self, roadmap: &Roadmap, cell: u32) -> u8 {
        #[inline(always)]
        fn in_table<S: Ord>(table: &[S], roadmap: &Roadmap, cell: u32) -> u8 {
            let gain = |to| {
                u8::from(table[roadmap.beside(cell, to) as usize] < table[cell as usize]) << to
            };
            let straight = gain(0) | gain(1) | gain(2) | gain(3);
            if roadmap.directions == 4 {
                straight
            } else {
                straight | gain(4) | gain(5) | gain(6) | gain(7)
            }
        }
        match self {
            Self::Narrow(table) => in_table(table, roadmap, cell),
            Self::Wide(table) => in_table(table, roadmap, cell),
        }
    }

    #[inline(always)]
    pub fn get(&self, cell: u32) -> u32 {
        match self {
            Self::Narrow(table) => match table[cell as usize] {
                UNREACHED_STEPS => Self::UNREACHED,
                steps => steps.into(),
            },
            Self::Wide(table) => table[cell as usize],
        }
    }
}
