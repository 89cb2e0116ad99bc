//! The public methods that update a field after its grid has been edited.

use super::{Edit, Recipe, Repaired, repair, repair_budget};
use crate::Error;
use crate::engines::{AsLinks, Bfs, Dijkstra, Distances, Engine, Field, FlowField, Travel};
use crate::grid::{Grid, Layout};
use crate::rules::{CellReader, CellSet, Cells, CostRule, MoveRule, Reader};
use crate::search::Selection;
use crate::support::event;

impl<R, L: AsLinks> Bfs<R, L> {
    /// Updates a field from [`distances`](Self::distances) after edits. The promises and the
    /// meaning of `changed` are those of [`repair_flow_field`](Self::repair_flow_field).
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut floor = Grid::from_elem((2, 3), true)?;
    /// let bfs = Bfs::new(ByTerrain);
    /// let mut steps = bfs.distances(&floor, (0, 0))?;
    /// floor[(0, 1)] = false;
    /// bfs.repair_distances(&mut steps, &floor, (0, 0), (0, 1))?;
    /// assert_eq!(steps.to_string(), "0 . 4\n1 2 3");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`repair_flow_field`](Self::repair_flow_field).
    pub fn repair_distances<T>(
        &self,
        distances: &mut Distances,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        changed: impl Cells<T>,
    ) -> Result<(), Error>
    where
        R: MoveRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        let changed = CellReader::new(grid, changed);
        self.engine().repair(distances.field_mut(), &self.reader(grid), &sources, &changed)
    }

    /// Updates a field from [`flow_field`](Self::flow_field) after edits. The field then has the
    /// same distances as a fresh one, though it may choose differently among equally short paths.
    ///
    /// The time depends on the number of cells whose paths have changed. At worst it is the time of
    /// two fresh fields, one from before the edit and one from after.
    ///
    /// Pass `grid` and `goals` as they are now. `changed` must include every cell whose contents
    /// have changed. If the rule reads anything besides a step's own two cells, `changed` must also
    /// include one end of every step for which the rule's answer has changed.
    ///
    /// Changes to the links are detected automatically. So are changes to the goals, if either the
    /// old or the new goals are a list. If closures pick both, `changed` must include every cell
    /// that has become a goal or stopped being one.
    ///
    /// A closure that picks the goals is asked only about cells that the repair touches. A closure
    /// that picks the changed cells is run over the whole grid.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut floor = Grid::from_elem((2, 3), true)?;
    /// let bfs = Bfs::new(ByTerrain);
    /// let mut flow = bfs.flow_field(&floor, (0, 0))?;
    /// floor[(0, 1)] = false;
    /// bfs.repair_flow_field(&mut flow, &floor, (0, 0), (0, 1))?;
    /// assert_eq!(flow.next((0, 2)), Some(Pos::new(1, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::WrongGrid`] if the field was made on a grid of another size;
    /// - [`Error::CannotRepair`] if it was made with other moves or another limit, from seeds, or
    ///   by a search with state;
    /// - those of [`Bfs`](Bfs#errors).
    ///
    /// After an error the field is unchanged.
    #[doc(alias = "incremental", alias = "dynamic", alias = "update")]
    pub fn repair_flow_field<T>(
        &self,
        flow: &mut FlowField,
        grid: &Grid<T>,
        goals: impl Cells<T>,
        changed: impl Cells<T>,
    ) -> Result<(), Error>
    where
        R: MoveRule<T>,
    {
        let goals = CellReader::new(grid, goals);
        let changed = CellReader::new(grid, changed);
        self.engine().repair(flow.field_mut(), &self.reader(grid), &goals, &changed)
    }
}

impl<R, L: AsLinks> Dijkstra<R, L> {
    /// Updates a field from [`distances`](Self::distances) after edits. The promises and the
    /// meaning of `changed` are those of [`repair_flow_field`](Self::repair_flow_field).
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut land = Grid::from_vec((1, 3), vec![1, 1, 1])?;
    /// let dijkstra = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    /// let mut costs = dijkstra.distances(&land, (0, 0))?;
    /// land[(0, 1)] = 5;
    /// dijkstra.repair_distances(&mut costs, &land, (0, 0), (0, 1))?;
    /// assert_eq!(costs.to_string(), "0 5 6");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`repair_flow_field`](Self::repair_flow_field).
    pub fn repair_distances<T>(
        &self,
        distances: &mut Distances<f64>,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        changed: impl Cells<T>,
    ) -> Result<(), Error>
    where
        R: CostRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        let changed = CellReader::new(grid, changed);
        self.engine().repair(distances.field_mut(), &self.reader(grid), &sources, &changed)
    }

    /// Updates a field from [`flow_field`](Self::flow_field) after edits. The field then has the
    /// same costs as a fresh one, to within 1 part in 10¹². [`Bfs::repair_flow_field`] says which
    /// cells `changed` must include.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut land = Grid::from_vec((1, 3), vec![1, 1, 1])?;
    /// let dijkstra = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    /// let mut flow = dijkstra.flow_field(&land, (0, 0))?;
    /// // The goal moves to the other end.
    /// dijkstra.repair_flow_field(&mut flow, &land, (0, 2), [(0, 0); 0])?;
    /// assert_eq!(flow.to_string(), "2 1 0");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::WrongGrid`] if the field was made on a grid of another size;
    /// - [`Error::CannotRepair`] if it was made with other moves or another limit, from seeds, or
    ///   by a search with state;
    /// - those of [`Dijkstra`](Dijkstra#errors).
    ///
    /// After an error the field is unchanged.
    #[doc(alias = "incremental", alias = "dynamic", alias = "update")]
    pub fn repair_flow_field<T>(
        &self,
        flow: &mut FlowField<f64>,
        grid: &Grid<T>,
        goals: impl Cells<T>,
        changed: impl Cells<T>,
    ) -> Result<(), Error>
    where
        R: CostRule<T>,
    {
        let goals = CellReader::new(grid, goals);
        let changed = CellReader::new(grid, changed);
        self.engine().repair(flow.field_mut(), &self.reader(grid), &goals, &changed)
    }
}

impl Engine<'_> {
    fn repair(
        &self,
        field: &mut Field,
        reader: &dyn Reader,
        roots: &dyn CellSet,
        changed: &dyn CellSet,
    ) -> Result<(), Error> {
        self.repair_within(repair_budget(&field.tree), field, reader, roots, changed).map(drop)
    }

    /// Repairs a field, or replaces it if that means looking at more than `budget` cells.
    pub fn repair_within(
        &self,
        budget: usize,
        field: &mut Field,
        reader: &dyn Reader,
        roots: &dyn CellSet,
        changed: &dyn CellSet,
    ) -> Result<Repaired, Error> {
        let layout = reader.layout();
        let travel = if field.tree.board.backward { Travel::ToRoots } else { Travel::FromRoots };
        let recipe = self.own_recipe(field, layout)?;
        let graph = &self.graph(reader, travel)?;
        let roots = Selection::new(roots)?;
        let mut changed = Selection::new(changed)?.into_all_indices(layout);
        changed.extend(recipe.changed_roots(&field.tree, &roots));
        changed.extend(recipe.ends_of_changed_links(layout, self.links.table()));
        let recipe = self.recipe(&roots);
        let edit = Edit { changed: &changed, roots: roots.as_goals(), limit: self.limit(graph) };
        let tree = &mut field.tree;
        let repaired = repair(graph, tree, edit, budget)?;
        if repaired == Repaired::GaveUp {
            event!("repair: making a fresh field, past a budget of {budget} cells");
            let mut roots = match roots {
                Selection::Listed(cells) => cells,
                // Only an old root or a changed cell can be a root now, so the closure need not be
                // run over the whole grid.
                Selection::Picked(set) => {
                    let mut cells = tree.roots();
                    cells.extend(changed);
                    cells.sort_unstable();
                    cells.dedup();
                    cells.retain(|&cell| set.picks(cell as usize));
                    cells
                }
            };
            roots.retain(|&cell| graph.is_open(cell));
            *tree = self.field_from(graph, &roots)?;
        }
        field.recipe = Some(recipe);
        Ok(repaired)
    }

    /// What a later repair must know of a field that this engine makes from `roots`.
    pub(crate) fn recipe(&self, roots: &Selection<'_>) -> Recipe {
        Recipe {
            max_distance: self.bounds.limit,
            listed_roots: roots.as_goals().listed().map(Vec::from),
            links: self.links.table().cloned(),
        }
    }

    /// Returns a field's recipe, or an error if the field was made with other settings. The rule
    /// cannot be checked.
    fn own_recipe<'t>(&self, field: &'t Field, layout: Layout) -> Result<&'t Recipe, Error> {
        let Field { tree, recipe } = field;
        let reason = match recipe {
            _ if tree.board.layout != layout => {
                return Err(Error::WrongGrid {
                    expected: tree.board.layout.dim(),
                    found: layout.dim(),
                });
            }
            _ if self.bounds.limit.is_nan() => return Err(Error::InvalidMaxCost),
            None => "it was made from seeds, or by a search with state",
            Some(_) if tree.board.moves != *self.moves => "it was made with other moves",
            Some(recipe) if recipe.max_distance != self.bounds.limit => {
                "it was made with another limit"
            }
            Some(recipe) => return Ok(recipe),
        };
        Err(Error::CannotRepair { reason })
    }
}
