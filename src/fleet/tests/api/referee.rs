//! The rules of a tick, and a search of the joint space. They share no code with the planner.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};

use brushfire::{Agent, Corners, Fleet, Grid, Hex, Link, Moves, Pos, Schedule};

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
    pub forbidden_steps: HashSet<(Pos, Pos)>,
    pub cell_layers: HashMap<Pos, u32>,
    pub agent_layers: HashMap<Agent, u32>,
    pub held: HashSet<Agent>,
    pub paces: HashMap<Agent, u32>,
    /// For each agent that has moved, the ticks since it last did.
    ticks_since_moves: RefCell<HashMap<Agent, u32>>,
}

impl Referee {
    pub fn four_ways(open_cells: Grid<bool>) -> Self {
        Self::new(open_cells, Shape::Four)
    }

    pub fn new(open_cells: Grid<bool>, shape: Shape) -> Self {
        Self {
            open_cells,
            shape,
            links: Vec::new(),
            forbidden_steps: HashSet::new(),
            cell_layers: HashMap::new(),
            agent_layers: HashMap::new(),
            held: HashSet::new(),
            paces: HashMap::new(),
            ticks_since_moves: RefCell::default(),
        }
    }

    pub fn moves(&self) -> Moves {
        match self.shape {
            Shape::Four => Moves::FOUR,
            Shape::Eight(corners) => Moves::eight(corners),
            Shape::Hexes => Moves::hex(Hex::OddRows),
        }
    }

    /// Makes a fleet with an agent for each pair of a start and a goal.
    pub fn fleet(&self, trips: &[(Pos, Pos)]) -> Fleet {
        let mut fleet = Fleet::new(&self.open_cells, |open| *open, self.moves()).unwrap();
        fleet.add_links(self.links.iter().map(|&(a, b)| Link::new(a, b).both_ways())).unwrap();
        for &(start, goal) in trips {
            fleet.add(start, goal).unwrap();
        }
        fleet
    }

    pub fn hold(&mut self, fleet: &mut Fleet, agent: Agent, is_held: bool) {
        fleet.hold(agent, is_held).unwrap();
        if is_held {
            self.held.insert(agent)
        } else {
            self.held.remove(&agent)
        };
    }

    pub fn are_adjacent(&self, from: Pos, to: Pos) -> bool {
        match (from.row.abs_diff(to.row), from.col.abs_diff(to.col), self.shape) {
            (0, 1, _) | (1, 0, _) | (1, 1, Shape::Eight(_)) => true,
            (1, 1, Shape::Hexes) => (to.col > from.col) == (from.row % 2 == 1),
            _ => false,
        }
    }

    fn is_move(&self, agent: Agent, from: Pos, to: Pos) -> bool {
        let layers = self.agent_layers.get(&agent).unwrap_or(&u32::MAX);
        let may_enter = |pos| {
            self.open_cells[pos] && self.cell_layers.get(&pos).unwrap_or(&u32::MAX) & layers != 0
        };
        let is_allowed = |from, to| may_enter(to) && !self.forbidden_steps.contains(&(from, to));
        let routes = || {
            let corners = [Pos::new(from.row, to.col), Pos::new(to.row, from.col)];
            corners.into_iter().filter(|&via| is_allowed(from, via) && is_allowed(via, to)).count()
        };
        let clears_corners = || match self.shape {
            _ if from.row == to.row || from.col == to.col => true,
            Shape::Eight(Corners::Avoid) => routes() == 2,
            Shape::Eight(Corners::Cut) => routes() >= 1,
            _ => true,
        };
        let is_step = self.are_adjacent(from, to) && is_allowed(from, to) && clears_corners();
        let is_link = self.links.contains(&(from, to)) || self.links.contains(&(to, from));
        from == to || !self.held.contains(&agent) && (is_step || is_link && may_enter(to))
    }

    pub fn is_tick(&self, fleet: &Fleet, before: &[Pos], after: &[Pos]) -> bool {
        let steps: HashSet<(Pos, Pos)> =
            before.iter().copied().zip(after.iter().copied()).collect();
        let is_clear = |&(from, to): &(Pos, Pos)| {
            let is_diagonal = from.row.abs_diff(to.row) == 1 && from.col.abs_diff(to.col) == 1;
            let (a, b) = (Pos::new(from.row, to.col), Pos::new(to.row, from.col));
            let crosses = is_diagonal && (steps.contains(&(a, b)) || steps.contains(&(b, a)));
            let swaps = from != to && steps.contains(&(to, from));
            !(swaps || crosses && matches!(self.shape, Shape::Eight(_)))
        };
        let mut moves = fleet.agents().zip(before).zip(after);
        HashSet::<&Pos>::from_iter(after).len() == before.len()
            && steps.iter().all(is_clear)
            && moves.all(|((agent, &from), &to)| self.is_move(agent, from, to))
    }

    pub fn step(&self, fleet: &mut Fleet) {
        let before = positions(fleet);
        fleet.step();
        let after = positions(fleet);
        assert!(self.is_tick(fleet, &before, &after), "{before:?} to {after:?}");
        let mut ticks_since_moves = self.ticks_since_moves.borrow_mut();
        ticks_since_moves.values_mut().for_each(|ticks| *ticks += 1);
        for (nth, agent) in fleet.agents().enumerate().filter(|&(nth, _)| before[nth] != after[nth])
        {
            let ticks = ticks_since_moves.insert(agent, 0).unwrap_or(u32::MAX);
            assert!(
                ticks >= *self.paces.get(&agent).unwrap_or(&1),
                "{agent} is too fast at {}",
                after[nth]
            );
        }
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
            assert!(self.is_tick(fleet, &before, &after), "at tick {tick}");
            (0..costs.len())
                .filter(|&nth| before[nth] != after[nth])
                .for_each(|nth| costs[nth] = tick);
        }
        assert_eq!(schedule.sum_of_costs(), costs.iter().sum::<usize>());
        assert_eq!(schedule.makespan(), costs.into_iter().max().unwrap_or(0));
    }

    /// The fewest ticks in which all the agents can be at their goals, by trying every tick.
    pub fn fewest_ticks(&self, fleet: &Fleet) -> Option<usize> {
        let (starts, goals) = (positions(fleet), goals(fleet));
        let mut seen = HashSet::from([starts.to_vec()]);
        let mut queue = VecDeque::from([(starts.to_vec(), 0)]);
        while let Some((before, ticks)) = queue.pop_front() {
            if before == goals {
                return Some(ticks);
            }
            let mut afters = vec![Vec::new()];
            for (agent, &from) in fleet.agents().zip(&before) {
                let moves = self
                    .open_cells
                    .iter()
                    .map(|(to, _)| to)
                    .filter(|&to| self.is_move(agent, from, to));
                afters = moves
                    .flat_map(|to| afters.iter().map(move |others| [&others[..], &[to]].concat()))
                    .collect();
            }
            for after in afters {
                if !seen.contains(&after) && self.is_tick(fleet, &before, &after) {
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
fn the_referee_sees_each_kind_of_foul() {
    let open_cells = Grid::from_elem((2, 3), true).unwrap();
    let mut referee = Referee::new(open_cells, Shape::Eight(Corners::Avoid));
    let before = [Pos::new(0, 0), Pos::new(0, 1)];
    let fleet = referee.fleet(&before.map(|pos| (pos, pos)));
    let second = fleet.agents().last().unwrap();
    let allows = |referee: &Referee, a: (usize, usize), b: (usize, usize)| {
        referee.is_tick(&fleet, &before, &[a.into(), b.into()])
    };
    assert!(allows(&referee, (0, 1), (0, 2)) && allows(&referee, (0, 0), (1, 2)));
    for (a, b) in [((1, 0), (1, 0)), ((0, 1), (0, 0)), ((1, 1), (1, 0)), ((0, 2), (0, 1))] {
        assert!(!allows(&referee, a, b));
    }
    referee.forbidden_steps.insert((before[1], Pos::new(0, 2)));
    assert!(!allows(&referee, (0, 1), (0, 2)) && !allows(&referee, (0, 0), (1, 2)));
    referee.cell_layers.insert(Pos::new(1, 0), 0);
    assert!(!allows(&referee, (1, 0), (0, 1)) && allows(&referee, (0, 0), (1, 1)));
    referee.held.insert(second);
    assert!(!allows(&referee, (0, 0), (1, 1)));
}
