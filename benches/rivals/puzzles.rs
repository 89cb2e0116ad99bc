//! Five puzzles with state at their real sizes, solved by the `puzzles` example and by `pathfinding`
//! with the smallest nodes that fit.

#[path = "../../examples/puzzles/solvers.rs"]
mod solvers;

use brushfire::{Grid, Pos};
use fastrand::Rng;
use pathfinding::prelude::{bfs, dijkstra};
use solvers::{DEEPEST, Solution, Valley};

use crate::common::maps::maze;

type Cell = (u8, u8);

const AROUND: [(i8, i8); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// Gives `race` each puzzle's name and its two solvers, which return the best cost.
pub fn each(mut race: impl FnMut(&str, &dyn Fn() -> f64, &dyn Fn() -> f64)) {
    let cost = |solution: Solution| solution.unwrap().unwrap().cost();
    let map = vault_map();
    race("vault", &|| cost(solvers::vault(&map)), &|| vault(&Bytes::of(&map)));
    let mut rng = Rng::with_seed(1);
    let map = Grid::from_fn((141, 141), |_| rng.char('1'..='9')).unwrap();
    race("cart", &|| cost(solvers::cart(&map, 4, 10)), &|| cart(&Bytes::of(&map)));
    let map = turns_map();
    race("turns", &|| cost(solvers::turns(&map)), &|| turns(&Bytes::of(&map)));
    let map = valley_map();
    race("valley", &|| cost(Valley(&map).cross_three_times()), &|| valley(&map));
    let (map, pairs, ends) = portal_map();
    let ours = || cost(solvers::levels(&map, &solvers::stairs(&pairs), ends));
    race("portals", &ours, &|| levels(&Bytes::of(&map), &pairs, ends));
}

/// A map as a plain vector.
struct Bytes {
    cells: Vec<u8>,
    rows: usize,
    cols: usize,
}

impl Bytes {
    fn of(map: &Grid<char>) -> Self {
        let cells = map.view().iter().map(|&cell| cell as u8).collect();
        Self { cells, rows: map.nrows(), cols: map.ncols() }
    }

    fn index(&self, (row, col): Cell) -> usize {
        usize::from(row) * self.cols + usize::from(col)
    }

    fn find(&self, mark: u8) -> Cell {
        let at = self.cells.iter().position(|&cell| cell == mark).unwrap();
        ((at / self.cols) as u8, (at % self.cols) as u8)
    }

    /// Where a move leads and what is there, unless that is a wall or outside.
    #[inline]
    fn step(&self, from: Cell, by: (i8, i8)) -> Option<(Cell, u8)> {
        let to = (from.0.wrapping_add_signed(by.0), from.1.wrapping_add_signed(by.1));
        let is_inside = usize::from(to.0) < self.rows && usize::from(to.1) < self.cols;
        is_inside.then(|| (to, self.cells[self.index(to)])).filter(|&(_, cell)| cell != b'#')
    }
}

fn cell(pos: Pos) -> Cell {
    (pos.row as u8, pos.col as u8)
}

fn steps<N>(path: Option<Vec<N>>) -> f64 {
    (path.unwrap().len() - 1) as f64
}

fn vault(map: &Bytes) -> f64 {
    let bit = |letter: u8| 1_u32 << (letter % 32);
    let all: u32 = (b'a'..=b'z').map(bit).sum();
    let successors = |&(at, held): &(Cell, u32)| {
        AROUND.into_iter().filter_map(move |by| match map.step(at, by)? {
            (to, key @ b'a'..=b'z') => Some((to, held | bit(key))),
            (_, door @ b'A'..=b'Z') if held & bit(door) == 0 => None,
            (to, _) => Some((to, held)),
        })
    };
    steps(bfs(&(map.find(b'@'), 0), successors, |node| node.1 == all))
}

fn cart(map: &Bytes) -> f64 {
    let successors = |&(at, heading, run): &(Cell, u8, u8)| {
        (0..4).filter_map(move |next| {
            let is_legal = if next == heading {
                run < 10
            } else {
                run == 0 || run >= 4 && next != heading ^ 1
            };
            let (to, heat) = is_legal.then(|| map.step(at, AROUND[usize::from(next)]))??;
            Some(((to, next, if next == heading { run + 1 } else { 1 }), u32::from(heat - b'0')))
        })
    };
    let corner = (map.rows as u8 - 1, map.cols as u8 - 1);
    dijkstra(&((0, 0), 3, 0), successors, |node| node.0 == corner && node.2 >= 4).unwrap().1.into()
}

fn turns(map: &Bytes) -> f64 {
    let successors = |&(at, heading): &(Cell, u8)| {
        (0..4).filter_map(move |next| {
            let (to, _) = map.step(at, AROUND[usize::from(next)])?;
            Some(((to, next), [1_u32, 2001, 1001, 1001][usize::from(next ^ heading)]))
        })
    };
    let end = map.find(b'E');
    dijkstra(&(map.find(b'S'), 3), successors, |node| node.0 == end).unwrap().1.into()
}

fn valley(map: &Grid<char>) -> f64 {
    let (valley, bytes) = (&Valley(map), &Bytes::of(map));
    let gates = valley.gates().unwrap().map(cell);
    let successors = |&(at, drift, crossings): &(Cell, [u8; 2], u8)| {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)].into_iter().filter_map(move |by| {
            let (to, _) = bytes.step(at, by)?;
            let drift = valley.tick(drift.map(u32::from), Pos::new(to.0.into(), to.1.into()))?;
            let has_crossed = to == gates[usize::from(crossings % 2 == 0)];
            Some((to, drift.map(|part| part as u8), crossings + u8::from(has_crossed)))
        })
    };
    steps(bfs(&(gates[0], [0, 0], 0), successors, |node| node.2 == 3))
}

fn levels(map: &Bytes, pairs: &[[Pos; 2]], ends: [Pos; 2]) -> f64 {
    let mut portals = vec![None; map.cells.len()];
    for [inner, outer] in pairs.iter().map(|pair| pair.map(cell)) {
        (portals[map.index(inner)], portals[map.index(outer)]) =
            (Some((outer, 1)), Some((inner, -1)));
    }
    let successors = |&(at, level): &(Cell, u8)| {
        let jump =
            portals[map.index(at)].and_then(|(to, by)| Some((to, level.checked_add_signed(by)?)));
        let walks = AROUND.into_iter().filter_map(move |by| Some((map.step(at, by)?.0, level)));
        walks.chain(jump.filter(|node| node.1 <= DEEPEST))
    };
    steps(bfs(&(cell(ends[0]), 0), successors, |&node| node == (cell(ends[1]), 0)))
}

/// A maze of one-cell corridors with a wall around it.
fn walled_maze(side: usize) -> Grid<char> {
    let inside = maze(side / 2, 1);
    let is_open = |pos: Pos| pos.offset((-1, -1)).and_then(|pos| inside.get(pos)) == Some(&true);
    Grid::from_fn((side, side), |pos| if is_open(pos) { '.' } else { '#' }).unwrap()
}

fn floors_beside(map: &Grid<char>, pos: Pos) -> Vec<Pos> {
    let around = AROUND.iter().filter_map(|by| pos.offset((by.0.into(), by.1.into())));
    around.filter(|&pos| map.get(pos) == Some(&'.')).collect()
}

/// The cells that have so many floors beside them, in a random order.
fn shuffled(map: &Grid<char>, kind: char, floors: usize, rng: &mut Rng) -> Vec<Pos> {
    let fits =
        |&(pos, &cell): &(Pos, &char)| cell == kind && floors_beside(map, pos).len() == floors;
    let mut cells: Vec<Pos> = map.iter().filter(fits).map(|(pos, _)| pos).collect();
    rng.shuffle(&mut cells);
    cells
}

/// The keys lie in dead ends, each behind the door of the key three letters before it.
fn vault_map() -> Grid<char> {
    let mut map = walled_maze(81);
    for (nth, end) in (0..27).zip(shuffled(&map, '.', 1, &mut Rng::with_seed(1))) {
        let doorway = floors_beside(&map, end)[0];
        map[end] = if nth == 26 { '@' } else { char::from(b'a' + nth) };
        if (3..26).contains(&nth) {
            map[doorway] = char::from(b'A' + nth - 3);
        }
    }
    map
}

/// Some walls are knocked through, so that there are routes to choose from.
fn turns_map() -> Grid<char> {
    let mut map = walled_maze(141);
    for wall in shuffled(&map, '#', 2, &mut Rng::with_seed(1)).into_iter().take(700) {
        map[wall] = '.';
    }
    (map[(139, 1)], map[(1, 139)]) = ('S', 'E');
    map
}

fn valley_map() -> Grid<char> {
    let mut rng = Rng::with_seed(1);
    let cell = |pos: Pos| match (pos.row, pos.col) {
        (0, 1) | (26, 120) => '.',
        (0 | 26, _) | (_, 0 | 121) => '#',
        _ if rng.u8(..10) == 0 => '.',
        (_, 1 | 120) => ['<', '>'][rng.usize(..2)],
        _ => ['<', '>', '^', 'v'][rng.usize(..4)],
    };
    Grid::from_fn((27, 122), cell).unwrap()
}

/// A maze whose way from corner to corner is cut in 26 places, each bridged by a portal: the first half
/// lead down and the rest up. One more pair leads astray, through every level.
fn portal_map() -> (Grid<char>, Vec<[Pos; 2]>, [Pos; 2]) {
    let (mut map, ends) = (walled_maze(125), [Pos::new(1, 1), Pos::new(123, 123)]);
    let path = solvers::levels(&map, &[], ends).unwrap().unwrap();
    let is_corridor = |cells: &&[Pos]| floors_beside(&map, cells[1]).len() == 2;
    let places: Vec<&[Pos]> = path.cells().windows(3).filter(is_corridor).collect();
    let mut pairs = vec![[path.cells()[2], ends[0]]];
    for nth in 1..=26 {
        let &[before, cut, after] = places[nth * places.len() / 27] else { unreachable!() };
        map[cut] = '#';
        pairs.push(if nth <= 13 { [before, after] } else { [after, before] });
    }
    (map, pairs, ends)
}
