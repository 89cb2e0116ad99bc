//! The rules of a tick, and a search of the joint space. They share no code with the planner.

use std::collections::{HashSet, VecDeque};

use brushfire::{Corners, Fleet, Grid, Hex, Link, Moves, Pos, Schedule};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Four,
    Eight(Corners),
    /// Odd rows sit to the right.
    Hexes,
}

#[derive(Clone, Debug)]
pub struct Referee {
    pub open_cells: Grid<bool>,
    pub shape: Shape,
    pub links: Vec<(Pos, Pos)>,
}

impl Referee {
    pub fn four_ways(open_cells: Grid<bool>) -> Self {
        Self { open_cells, shape: Shape::Four, links: Vec::new() }
    }

    /// Makes a fleet with an agent for each pair of a start and a goal.
    pub fn fleet(&self, trips: &[(Pos, Pos)]) -> Fleet {
        let moves = match self.shape {
            Shape::Four => Moves::FOUR,
            Shape::Eight(corners) => Moves::eight(corners),
            Shape::Hexes => Moves::hex(Hex::OddRows),
        };
        let mut fleet = Fleet::new(&self.open_cells, |open| *open, moves).unwrap();
        fleet.add_links(self.links.iter().map(|&(a, b)| Link::new(a, b).both_ways())).unwrap();
        for &(start, goal) in trips {
            fleet.add(start, goal).unwrap();
        }
        fleet
    }

    fn is_move(&self, from: Pos, to: Pos) -> bool {
        let is_on_board = match (from.row.abs_diff(to.row), from.col.abs_diff(to.col), self.shape) {
            (0, 0, _) | (0, 1, _) | (1, 0, _) => true,
            (1, 1, Shape::Hexes) => (to.col > from.col) == (from.row % 2 == 1),
            (1, 1, Shape::Eight(corners)) => {
                let sides =
                    [(from.row, to.col), (to.row, from.col)].map(|side| self.open_cells[side]);
                match corners {
                    Corners::Avoid => sides[0] && sides[1],
                    Corners::Cut => sides[0] || sides[1],
                    _ => true,
                }
            }
            _ => false,
        };
        self.open_cells[to]
            && (is_on_board || self.links.contains(&(from, to)) || self.links.contains(&(to, from)))
    }

    pub fn is_tick(&self, before: &[Pos], after: &[Pos]) -> bool {
        let steps: HashSet<(Pos, Pos)> =
            before.iter().copied().zip(after.iter().copied()).collect();
        let is_clear = |&(from, to): &(Pos, Pos)| {
            let is_diagonal = from.row.abs_diff(to.row) == 1 && from.col.abs_diff(to.col) == 1;
            let (a, b) = (Pos::new(from.row, to.col), Pos::new(to.row, from.col));
            let crosses = is_diagonal && (steps.contains(&(a, b)) || steps.contains(&(b, a)));
            let swaps = from != to && steps.contains(&(to, from));
            self.is_move(from, to) && !swaps && !(crosses && matches!(self.shape, Shape::Eight(_)))
        };
        HashSet::<&Pos>::from_iter(after).len() == before.len() && steps.iter().all(is_clear)
    }

    pub fn step(&self, fleet: &mut Fleet) {
        let before = positions(fleet);
        fleet.step();
        let after = positions(fleet);
        assert!(self.is_tick(&before, &after), "{before:?} to {after:?}");
        assert!(fleet.agents().zip(after).all(|(agent, pos)| fleet.agent_at(pos) == Some(agent)));
    }

    pub fn check(&self, fleet: &Fleet, schedule: &Schedule) {
        let at = |tick| {
            Vec::from_iter(fleet.agents().map(|agent| schedule.position(agent, tick).unwrap()))
        };
        assert_eq!(at(0), positions(fleet));
        assert_eq!(at(schedule.makespan()), goals(fleet));
        let mut costs = vec![0; fleet.agents().count()];
        for tick in 1..=schedule.makespan() {
            let [before, after] = [at(tick - 1), at(tick)];
            assert!(self.is_tick(&before, &after), "at tick {tick}");
            (0..costs.len())
                .filter(|&nth| before[nth] != after[nth])
                .for_each(|nth| costs[nth] = tick);
        }
        assert_eq!(schedule.sum_of_costs(), costs.iter().sum::<usize>());
        assert_eq!(schedule.makespan(), costs.into_iter().max().unwrap_or(0));
    }

    /// The fewest ticks from one joint position to another, by trying every tick.
    pub fn fewest_ticks(&self, starts: &[Pos], goals: &[Pos]) -> Option<usize> {
        let mut seen = HashSet::from([starts.to_vec()]);
        let mut queue = VecDeque::from([(starts.to_vec(), 0)]);
        while let Some((before, ticks)) = queue.pop_front() {
            if before == goals {
                return Some(ticks);
            }
            let mut afters = vec![Vec::new()];
            for &from in &before {
                let moves =
                    self.open_cells.iter().map(|(to, _)| to).filter(|&to| self.is_move(from, to));
                afters = moves
                    .flat_map(|to| afters.iter().map(move |others| [&others[..], &[to]].concat()))
                    .collect();
            }
            for after in afters {
                if !seen.contains(&after) && self.is_tick(&before, &after) {
                    seen.insert(after.clone());
                    queue.push_back((after, ticks + 1));
                }
            }
        }
        None
    }
}

pub fn positions(fleet: &Fleet) -> Vec<Pos> {
    fleet.agents().map(|agent| fleet.position(agent).unwrap()).collect()
}

pub fn goals(fleet: &Fleet) -> Vec<Pos> {
    fleet.agents().map(|agent| fleet.goal(agent).unwrap()).collect()
}

#[test]
fn the_referee_sees_each_kind_of_collision() {
    let open_cells = Grid::from_elem((2, 3), true).unwrap();
    let referee = Referee { open_cells, shape: Shape::Eight(Corners::Avoid), links: Vec::new() };
    let before = [Pos::new(0, 0), Pos::new(0, 1)];
    let allows =
        |a: (usize, usize), b: (usize, usize)| referee.is_tick(&before, &[a.into(), b.into()]);
    assert!(allows((0, 1), (0, 2)));
    assert!(
        !allows((1, 0), (1, 0))
            && !allows((0, 1), (0, 0))
            && !allows((1, 1), (1, 0))
            && !allows((0, 2), (0, 1))
    );
}
