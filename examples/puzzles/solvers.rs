//! Five puzzles, each a rule and a state.

use brushfire::{Bfs, CellCost, Dijkstra, Error, Grid, Link, Passable, Path, Pos, Uniform};

pub type Solution = Result<Option<Path>, Error>;

fn is_floor(cell: &char) -> bool {
    !matches!(cell, '#' | ' ')
}

/// From `@`, collect every small letter. Each opens the door that is its capital.
pub fn vault(map: &Grid<char>) -> Solution {
    let bit = |letter: char| 1_u32 << (letter as u32 % 32);
    let keys = map.iter().map(|(_, &cell)| cell).filter(char::is_ascii_lowercase);
    let all = keys.fold(0, |all, key| all | bit(key));
    let looter = Bfs::new(Passable(is_floor)).with_state(0, |step, held| match *step.to {
        key @ 'a'..='z' => Some(held | bit(key)),
        door @ 'A'..='Z' if held & bit(door) == 0 => None,
        _ => Some(held),
    });
    let route =
        looter.ending(|held| held == all).path(map, |cell: &char| *cell == '@', is_floor)?;
    Ok(route.map(Path::from))
}

/// From corner to corner over digits, going straight for `least` to `most` steps at a time.
pub fn cart(map: &Grid<char>, least: u8, most: u8) -> Solution {
    let heat = CellCost(|cell: &char| cell.to_digit(10));
    let cart = Dijkstra::new(heat).with_state(([0, 0], 0), |step, (heading, run)| {
        let next = [step.offset.0 as i8, step.offset.1 as i8];
        let is_back = next == heading.map(|part: i8| -part);
        let (is_legal, run) = match next == heading {
            true => (run < most, run + 1),
            false => (!is_back && (run == 0 || run >= least), 1),
        };
        is_legal.then_some(((next, run), 0))
    });
    let corner = (map.nrows() - 1, map.ncols() - 1);
    Ok(cart.ending(|(_, run)| run == 0 || run >= least).path(map, (0, 0), corner)?.map(Path::from))
}

/// From `S`, facing east, to `E`. A step costs 1 and a quarter turn 1000.
pub fn turns(map: &Grid<char>) -> Solution {
    let racer = Dijkstra::new(Uniform(Passable(is_floor))).with_state([0, 1], |step, heading| {
        let next = [step.offset.0 as i8, step.offset.1 as i8];
        let quarter_turns = 1 - (next[0] * heading[0] + next[1] * heading[1]);
        Some((next, 1000 * i32::from(quarter_turns)))
    });
    Ok(racer.path(map, |cell: &char| *cell == 'S', |cell: &char| *cell == 'E')?.map(Path::from))
}

/// How far the storms have moved down and across, which is all that matters about the time.
pub type Drift = [u32; 2];

/// A walled valley whose storms `^v<>` each move one cell a tick, and wrap around.
pub struct Valley<'a>(pub &'a Grid<char>);

impl Valley<'_> {
    /// The gaps in the top wall and the bottom one.
    pub fn gates(&self) -> Option<[Pos; 2]> {
        let gate =
            |row| (0..self.0.ncols()).map(|col| Pos::new(row, col)).find(|&pos| self.0[pos] == '.');
        Some([gate(0)?, gate(self.0.nrows() - 1)?])
            .filter(|_| self.0.nrows().min(self.0.ncols()) > 2)
    }

    /// The drift one tick later, unless a storm is then at `pos`.
    #[inline]
    pub fn tick(&self, drift: Drift, pos: Pos) -> Option<Drift> {
        let sizes = [self.0.nrows() - 2, self.0.ncols() - 2];
        let wrap = |axis: usize, at: usize| if at > sizes[axis] { at - sizes[axis] } else { at };
        let [down, across] = [0, 1].map(|axis| wrap(axis, drift[axis] as usize + 1));
        let is_inside = (1..=sizes[0]).contains(&pos.row) && (1..=sizes[1]).contains(&pos.col);
        let is_stormy = is_inside
            && (self.0[(wrap(0, pos.row + down), pos.col)] == '^')
                | (self.0[(wrap(0, pos.row + sizes[0] - down), pos.col)] == 'v')
                | (self.0[(pos.row, wrap(1, pos.col + across))] == '<')
                | (self.0[(pos.row, wrap(1, pos.col + sizes[1] - across))] == '>');
        (!is_stormy).then_some([down as u32, across as u32])
    }

    /// Cross, come back and cross again, waiting where need be.
    pub fn cross_three_times(&self) -> Solution {
        let Some(gates) = self.gates() else { return Ok(None) };
        let walker =
            Bfs::new(Passable(is_floor)).with_state(([0, 0], 0_u8), |step, (drift, crossings)| {
                let has_crossed = step.to_pos == gates[usize::from(crossings % 2 == 0)];
                Some((self.tick(drift, step.to_pos)?, crossings + u8::from(has_crossed)))
            });
        let walker = walker.staying().ending(|(_, crossings)| crossings == 3);
        Ok(walker.path(self.0, gates[0], gates[1])?.map(Path::from))
    }
}

/// The most levels that a route goes down, so that a search with no route ends.
pub const DEEPEST: u8 = 100;

/// From `start` to `end` on the top level. The first half of `links` lead down and the rest up.
pub fn levels(map: &Grid<char>, links: &[Link], [start, end]: [Pos; 2]) -> Solution {
    let bfs = Bfs::new(Passable(|cell: &char| *cell == '.')).links(links);
    let diver = bfs.with_state(0_u8, |step, level| match step.link {
        Some(link) if link < links.len() / 2 => (level < DEEPEST).then_some(level + 1),
        Some(_) => level.checked_sub(1),
        None => Some(level),
    });
    Ok(diver.ending(|level| level == 0).path(map, start, end)?.map(Path::from))
}

/// A link down from the first cell of each pair to the second, and then each one's link up.
pub fn stairs(pairs: &[[Pos; 2]]) -> Vec<Link> {
    let down = pairs.iter().map(|&[inner, outer]| Link::new(inner, outer));
    down.chain(pairs.iter().map(|&[inner, outer]| Link::new(outer, inner))).collect()
}
