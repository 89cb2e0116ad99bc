//! Maps for the `puzzles` example at their real sizes, and a plain form of them for its rivals.

#[path = "../../examples/puzzles/solvers.rs"]
pub mod solvers;

use brushfire::{Grid, Pos};
use fastrand::Rng;

use super::maps::maze;

pub type Cell = (u8, u8);

/// Opposite moves differ in their lowest bit.
pub const AROUND: [(i8, i8); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub fn cost(solution: solvers::Solution) -> f64 {
    solution.unwrap().unwrap().cost()
}

/// A map as a plain vector.
pub struct Bytes {
    pub cells: Vec<u8>,
    pub rows: usize,
    pub cols: usize,
}

impl Bytes {
    pub fn of(map: &Grid<char>) -> Self {
        let cells = map.view().iter().map(|&cell| cell as u8).collect();
        Self { cells, rows: map.nrows(), cols: map.ncols() }
    }

    pub fn index(&self, (row, col): Cell) -> usize {
        usize::from(row) * self.cols + usize::from(col)
    }

    pub fn find(&self, mark: u8) -> Cell {
        let at = self.cells.iter().position(|&cell| cell == mark).unwrap();
        ((at / self.cols) as u8, (at % self.cols) as u8)
    }

    /// Where a move leads and what is there, unless that is a wall or outside.
    #[inline]
    pub fn step(&self, from: Cell, by: (i8, i8)) -> Option<(Cell, u8)> {
        let to = (from.0.wrapping_add_signed(by.0), from.1.wrapping_add_signed(by.1));
        let is_inside = usize::from(to.0) < self.rows && usize::from(to.1) < self.cols;
        is_inside.then(|| (to, self.cells[self.index(to)])).filter(|&(_, cell)| cell != b'#')
    }
}

pub fn cell(pos: Pos) -> Cell {
    (pos.row as u8, pos.col as u8)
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
pub fn vault_map() -> Grid<char> {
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

pub fn cart_map() -> Grid<char> {
    let mut rng = Rng::with_seed(1);
    Grid::from_fn((141, 141), |_| rng.char('1'..='9')).unwrap()
}

/// Some walls are knocked through, so that there are routes to choose from.
pub fn turns_map() -> Grid<char> {
    let mut map = walled_maze(141);
    for wall in shuffled(&map, '#', 2, &mut Rng::with_seed(1)).into_iter().take(700) {
        map[wall] = '.';
    }
    (map[(139, 1)], map[(1, 139)]) = ('S', 'E');
    map
}

pub fn valley_map() -> Grid<char> {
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

/// A maze whose way from corner to corner is cut in 26 places, each bridged by a portal: the first
/// half lead down and the rest up. One more pair leads astray, through every level.
pub fn portal_map() -> (Grid<char>, Vec<[Pos; 2]>, [Pos; 2]) {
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
