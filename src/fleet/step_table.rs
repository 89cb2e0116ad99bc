//! A compact table of distances in steps. It has no parents and no fringe, since a fleet may keep
//! thousands of tables.

use crate::grid::{BLOCK, Layout, Tiling};
use crate::kernels::{Store, UNREACHED_STEPS};

/// The steps to every cell, in reading order. A cell takes two bytes if every count fits in two,
/// and otherwise four.
#[derive(Clone)]
pub(crate) enum StepTable {
    Narrow(Box<[u16]>),
    Wide(Box<[u32]>),
}

impl StepTable {
    pub const UNREACHED: u32 = u32::MAX;

    /// Copies the distances from `store`, which must come from a search that counted steps and had
    /// no limit.
    pub fn of(store: &Store, layout: Layout) -> Self {
        let Store::StepBlocks { blocks, .. } = store else {
            let wide = store.to_steps(layout, Self::UNREACHED);
            let fits = |&steps: &u32| steps < UNREACHED_STEPS.into() || steps == Self::UNREACHED;
            return match wide.iter().all(fits) {
                true => Self::Narrow(wide.iter().map(|&steps| steps as u16).collect()),
                false => Self::Wide(wide.into()),
            };
        };
        let tiling = Tiling::of(layout);
        let mut narrow = vec![UNREACHED_STEPS; layout.rows * layout.cols];
        for block in blocks.indices() {
            let origin = tiling.origin(block);
            let rows = narrow[origin.row * layout.cols..].chunks_mut(layout.cols);
            for (row, steps) in rows.zip(&blocks.get(block).steps) {
                let rest = &mut row[origin.col..];
                match rest.first_chunk_mut::<BLOCK>() {
                    Some(whole) => *whole = *steps,
                    None => rest.copy_from_slice(&steps[..rest.len()]),
                }
            }
        }
        Self::Narrow(narrow.into())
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

    /// Sets a cell's count. A finite `steps` must fit the table's integer type. Infinity saturates
    /// to the value that means "not reached".
    pub fn set(&mut self, cell: u32, steps: f64) {
        match self {
            Self::Narrow(table) => table[cell as usize] = steps as u16,
            Self::Wide(table) => table[cell as usize] = steps as u32,
        }
    }
}

impl Default for StepTable {
    fn default() -> Self {
        Self::Narrow(Box::default())
    }
}
