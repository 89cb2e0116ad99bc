//! The members as `plan` and `improve` see them: without gaps, and each with a table of steps.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Error;
use crate::fleet::problem::{Compass, Traveller};
use crate::fleet::{Access, Agent, Fleet, Problem, Roadmap, StepTable};

/// The bytes for each cell in a search's scratch tables: 4 for its occupant and 1 for its claim.
const SCRATCH_BYTES_PER_CELL: usize = 5;

#[derive(Default)]
pub(in crate::fleet) struct Lineup {
    pub agents: Vec<Agent>,
    pub cells: Vec<u32>,
    tables: Vec<Arc<GoalTable>>,
}

struct GoalTable {
    goal: u32,
    layers: u32,
    is_held: bool,
    steps: StepTable,
}

/// The last lineup, whose tables stay valid until the map or a hold changes. `improve` is often
/// called many times for a few rounds, and would otherwise spend most of its time on tables.
#[derive(Default)]
pub(in crate::fleet) struct Tables(Mutex<Option<Arc<Lineup>>>);

impl Tables {
    pub fn clear(&mut self) {
        *self.0.get_mut().unwrap_or_else(PoisonError::into_inner) = None;
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<Lineup>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Tables {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Lineup {
    pub fn of(fleet: &Fleet) -> Result<Arc<Self>, Error> {
        let Fleet { roadmap, roster, .. } = fleet;
        let last = fleet.tables.lock().clone().unwrap_or_default();
        let mut has_only_walls = None;
        let mut lineup = Self::default();
        for number in roster.present() {
            let (agent, member) = (roster.agents[number], &roster.members[number]);
            let (goal, layers, is_held) = (member.goal, member.layers, member.is_held);
            let known = last.agents.binary_search(&agent).ok().map(|nth| &last.tables[nth]);
            let table = match known.filter(|table| (table.goal, table.layers) == (goal, layers)) {
                Some(table) => table.clone(),
                None => {
                    let steps = if *has_only_walls.get_or_insert_with(|| roadmap.has_only_walls())
                        && layers != 0
                    {
                        StepTable::round_walls(roadmap, goal)?
                    } else {
                        StepTable::with_access(roadmap, goal, access(layers, is_held))?
                    };
                    Arc::new(GoalTable { goal, layers, is_held, steps })
                }
            };
            lineup.agents.push(agent);
            lineup.cells.push(roster.cells[number]);
            lineup.tables.push(table);
        }
        roadmap.layout().check_memory_per_cell(SCRATCH_BYTES_PER_CELL)?;
        Ok(fleet.tables.lock().insert(Arc::new(lineup)).clone())
    }

    pub fn problem<'a>(&'a self, roadmap: &'a Roadmap) -> Problem<'a> {
        let traveller = |table: &'a Arc<GoalTable>| Traveller {
            compass: Compass::Table(&table.steps),
            access: access(table.layers, table.is_held),
            goal: table.goal,
            means_to_stay: true,
            takes_turns: false,
            area: None,
        };
        Problem { roadmap, travellers: self.tables.iter().map(traveller).collect() }
    }
}

fn access(layers: u32, is_held: bool) -> Access {
    if is_held { Access::NONE } else { Access::round_holds(layers) }
}
