//! Keeps a *field* for each goal: the steps from every cell to that goal. Members that share a goal
//! share its field.

use std::mem::take;

use super::{Roadmap, StepTable};
use crate::Error;
use crate::engines::{Arrival, Edit, Engine, Repairable, Repaired, repair};
use crate::grid::{Layout, Pos};
use crate::search::{Goals, Graph};
use crate::support::QuickMap;
use crate::tuning::{LEAST_REPAIR_BUDGET, STEP_BLOCK_CELLS_PER_REPAIR};

/// The bytes for each cell that must be free before a goal's table is computed.
///
/// The peak is in [`StepTable::of`], after a flood or a search cell by cell. It holds the search's
/// result (5 bytes: a `u32` and a byte of entries or a parent), a `u32` copy of the steps (4), and
/// the `u16` table made from that copy (2). That makes 11, which leaves 1 as a margin. A search in
/// blocks needs less: 3 for its result and 2 for the table.
const SEARCH_BYTES_PER_CELL: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Fields {
    /// Indexed by field number. The fields whose numbers are in `unused` have empty tables.
    fields: Vec<Field>,
    unused: Vec<u32>,
    numbers_by_goal: QuickMap<u32, u32>,
}

#[derive(Clone, Default)]
struct Field {
    goal: u32,
    users: u32,
    table: StepTable,
}

impl Fields {
    pub fn goal(&self, number: u32) -> u32 {
        self.fields[number as usize].goal
    }

    pub fn tables(&self, numbers: &[u32]) -> Vec<&StepTable> {
        numbers.iter().map(|&number| &self.fields[number as usize].table).collect()
    }

    pub fn is_any_shared(&self) -> bool {
        self.fields.iter().any(|field| field.users > 1)
    }

    /// Returns the number of a goal's field, and counts one more user of it. Searches the map if
    /// the goal is new.
    pub fn acquire(&mut self, roadmap: &Roadmap, goal: u32) -> Result<u32, Error> {
        if let Some(&number) = self.numbers_by_goal.get(&goal) {
            self.fields[number as usize].users += 1;
            return Ok(number);
        }
        check_memory_for_a_search(roadmap)?;
        let number = self.unused.pop().unwrap_or_else(|| {
            self.fields.push(Field::default());
            self.fields.len() as u32 - 1
        });
        self.numbers_by_goal.insert(goal, number);
        roadmap.search(&mut |engine, graph| {
            let table = fresh_table(engine, graph, index(roadmap, goal));
            self.fields[number as usize] = Field { goal, users: 1, table };
        });
        Ok(number)
    }

    /// Counts one user fewer of a field, and frees the field if that was the last.
    pub fn release(&mut self, number: u32) {
        let field = &mut self.fields[number as usize];
        field.users -= 1;
        if field.users == 0 {
            self.numbers_by_goal.remove(&take(field).goal);
            self.unused.push(number);
        }
    }

    /// Brings every field up to date after an edit to some cells, or to their links.
    pub fn repair(&mut self, roadmap: &Roadmap, cells: &[u32]) {
        let changed: Vec<u32> = cells.iter().map(|&cell| index(roadmap, cell)).collect();
        roadmap.search(&mut |engine, graph| {
            let layout = graph.board.layout;
            let budget = (layout.len() / STEP_BLOCK_CELLS_PER_REPAIR).max(LEAST_REPAIR_BUDGET);
            for field in self.fields.iter_mut().filter(|field| field.users > 0) {
                let goal = index(roadmap, field.goal);
                let edit = Edit {
                    changed: &changed,
                    roots: Goals::Listed(&[goal]),
                    limit: engine.bounds.limit,
                };
                let repaired = repair(
                    graph,
                    &mut TableOnGrid { layout, table: &mut field.table },
                    edit,
                    budget,
                );
                if repaired != Ok(Repaired::InPlace) {
                    field.table = fresh_table(engine, graph, goal);
                }
            }
        });
    }
}

/// Fails unless there is memory for one search of the map, and for its table.
pub(super) fn check_memory_for_a_search(roadmap: &Roadmap) -> Result<(), Error> {
    roadmap.open_cells.layout().check_memory_per_cell(SEARCH_BYTES_PER_CELL)
}

/// Converts a fleet's cell number to the engines' index, which counts the fringe.
fn index(roadmap: &Roadmap, cell: u32) -> u32 {
    roadmap.open_cells.layout().index(roadmap.pos(cell)) as u32
}

/// Computes a goal's table by searching from the goal. Every step is reversible, so the steps from
/// the goal equal the steps to it.
fn fresh_table(engine: &Engine<'_>, graph: &Graph<'_>, goal: u32) -> StepTable {
    let roots = if graph.is_open(goal) { &[goal][..] } else { &[] };
    let tree = engine
        .field_from(graph, roots)
        .expect("steps have no bad costs, and the memory was checked");
    let table = StepTable::of(&tree.store, graph.board.layout);
    tree.store.recycle();
    table
}

/// A table with the layout that a repair needs to read it.
struct TableOnGrid<'a> {
    layout: Layout,
    table: &'a mut StepTable,
}

impl Repairable for TableOnGrid<'_> {
    #[inline]
    fn get(&self, pos: Pos) -> Option<f64> {
        let steps = self.table.get(self.layout.cell_number(pos));
        (steps != StepTable::UNREACHED).then(|| steps.into())
    }

    /// A table has no parents, so any cell that is farther away may be a child.
    fn may_be_child(&self, child: Pos, parent: Pos) -> bool {
        self.get(child) > self.get(parent)
    }

    fn commit(&mut self, arrivals: &[Arrival]) -> Repaired {
        if matches!(self.table, StepTable::Narrow(_))
            && arrivals.iter().any(Arrival::is_past_16_bits)
        {
            return Repaired::GaveUp;
        }
        for arrival in arrivals {
            self.table.set(
                self.layout.cell_number(self.layout.pos(arrival.cell as usize)),
                arrival.distance,
            );
        }
        Repaired::InPlace
    }
}
