//! Five puzzles with state at their real sizes, solved by the `puzzles` example and by
//! `pathfinding` with the smallest nodes that fit.

use brushfire::{Grid, Pos};
use pathfinding::prelude::{bfs, dijkstra};

use crate::common::puzzles::solvers::{self, DEEPEST, Valley};
use crate::common::puzzles::{AROUND, Bytes, Cell, cell, cost};
use crate::common::puzzles::{cart_map, portal_map, turns_map, valley_map, vault_map};

/// Gives `race` each puzzle's name and its two solvers, which return the best cost.
pub fn each(mut race: impl FnMut(&str, &dyn Fn() -> f64, &dyn Fn() -> f64)) {
    let map = vault_map();
    race("vault", &|| cost(solvers::vault(&map)), &|| vault(&Bytes::of(&map)));
    let map = cart_map();
    race("cart", &|| cost(solvers::cart(&map, 4, 10)), &|| cart(&Bytes::of(&map)));
    let map = turns_map();
    race("turns", &|| cost(solvers::turns(&map)), &|| turns(&Bytes::of(&map)));
    let map = valley_map();
    race("valley", &|| cost(Valley(&map).cross_three_times()), &|| valley(&map));
    let (map, pairs, ends) = portal_map();
    let ours = || cost(solvers::levels(&map, &solvers::stairs(&pairs), ends));
    race("portals", &ours, &|| levels(&Bytes::of(&map), &pairs, ends));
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
