//! The steps to each goal. Members that share a goal share its field.

use std::mem::take;

use super::Roadmap;
use crate::engines::questions::Engine;
use crate::search::{Edit, Repaired, Tree, repair, repair_budget};
use crate::space::{Goals, Graph};
use crate::storage::{QuickMap, StepTable, Store};
use crate::values::Error;

#[derive(Clone, Default)]
pub(super) struct Fields {
    /// By number. Those that are `unused` have no table.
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

    /// The number of a goal's field, which now has one more user.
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
            // Each table is lent to this tree in turn.
            let mut tree = Tree::new(&graph.board, Store::Table(StepTable::default()));
            for field in self.fields.iter_mut().filter(|field| field.users > 0) {
                let goal = index(roadmap, field.goal);
                let edit = Edit {
                    changed: &changed,
                    roots: Goals::Listed(&[goal]),
                    limit: engine.max_distance,
                };
                tree.store = Store::Table(take(&mut field.table));
                let budget = repair_budget(&tree);
                field.table = match (repair(graph, &mut tree, edit, budget), &mut tree.store) {
                    (Ok(Repaired::InPlace), Store::Table(table)) => take(table),
                    _ => fresh_table(engine, graph, goal),
                };
            }
        });
    }
}

/// Fails unless there is memory for one search of the map, and for its table.
pub(super) fn check_memory_for_a_search(roadmap: &Roadmap) -> Result<(), Error> {
    roadmap.floors.layout().check_memory_per_cell(12)
}

/// The engines' number for a cell, which allows for the fringe.
fn index(roadmap: &Roadmap, cell: u32) -> u32 {
    roadmap.floors.layout().index(roadmap.pos(cell)) as u32
}

/// Steps can be taken back, so those from a goal are those to it.
fn fresh_table(engine: &Engine<'_>, graph: &Graph<'_>, goal: u32) -> StepTable {
    let roots = if graph.is_open(goal) { &[goal][..] } else { &[] };
    let tree = engine
        .field_from(graph, roots)
        .expect("steps have no bad costs, and the memory was checked");
    let table = StepTable::of(&tree.store, graph.board.layout);
    tree.store.recycle();
    table
}
