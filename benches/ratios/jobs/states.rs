//! Searches with state, against the same by hand over dense arrays. Both sides list the route's
//! cells.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hint::black_box;
use std::iter::successors;

use brushfire::{Grid, Pos};

use crate::common::contest::Arena;
use crate::common::puzzles::solvers::{self, Valley};
use crate::common::puzzles::{AROUND, Bytes, Cell, cart_map, cell, cost, turns_map, valley_map};

const EAST: u8 = 3;

pub fn run(arena: &mut Arena) {
    let mut race = |name, ours: &dyn Fn() -> f64, by_hand: &dyn Fn() -> f64| {
        let one = |cost| vec![cost];
        arena
            .contest("state", name, 1)
            .enter("with_state", ours, one)
            .enter("by hand", by_hand, one);
    };
    let map = cart_map();
    race("cart", &|| cost(solvers::cart(&map, 4, 10)), &|| cart(&Bytes::of(&map)));
    let map = valley_map();
    race("valley", &|| cost(Valley(&map).cross_three_times()), &|| valley(&map));
    let map = turns_map();
    race("turns", &|| cost(solvers::turns(&map)), &|| turns(&Bytes::of(&map)));
}

/// A cell, a heading, and the steps taken on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cart {
    at: Cell,
    heading: u8,
    run: u8,
}

/// Dijkstra's search over nodes whose runs are below `RUNS`. `step` gives a legal move's node and
/// cost.
fn cheapest<const RUNS: usize>(
    map: &Bytes,
    start: Cart,
    step: impl Fn(Cart, u8) -> Option<(Cart, u32)>,
    is_goal: impl Fn(Cart) -> bool,
) -> f64 {
    let index = |node: Cart| {
        (4 * map.index(node.at) + usize::from(node.heading)) * RUNS + usize::from(node.run)
    };
    let mut costs = vec![u32::MAX; 4 * RUNS * map.cells.len()];
    let mut parents = vec![start; costs.len()];
    costs[index(start)] = 0;
    let mut heap = BinaryHeap::from([Reverse(packed(0, start))]);
    while let Some(Reverse(entry)) = heap.pop() {
        let (cost, node) = unpacked(entry);
        if cost > costs[index(node)] {
            continue;
        } else if is_goal(node) {
            let route = successors(Some(node), |&at| (at != start).then(|| parents[index(at)]));
            black_box(Vec::from_iter(route));
            return cost.into();
        }
        for heading in 0..4 {
            if let Some((next, price)) = step(node, heading)
                && cost + price < costs[index(next)]
            {
                costs[index(next)] = cost + price;
                parents[index(next)] = node;
                heap.push(Reverse(packed(cost + price, next)));
            }
        }
    }
    f64::INFINITY
}

/// One number, which a heap compares faster than a tuple.
fn packed(cost: u32, node: Cart) -> u64 {
    let node = u32::from_le_bytes([node.at.0, node.at.1, node.heading, node.run]);
    u64::from(cost) << 32 | u64::from(node)
}

fn unpacked(entry: u64) -> (u32, Cart) {
    let [row, col, heading, run] = (entry as u32).to_le_bytes();
    ((entry >> 32) as u32, Cart { at: (row, col), heading, run })
}

fn cart(map: &Bytes) -> f64 {
    let step = |from: Cart, heading: u8| {
        let is_straight = heading == from.heading;
        let may_turn = from.run == 0 || from.run >= 4 && heading != from.heading ^ 1;
        let is_legal = if is_straight { from.run < 10 } else { may_turn };
        let (at, heat) = is_legal.then(|| map.step(from.at, AROUND[usize::from(heading)]))??;
        let run = if is_straight { from.run + 1 } else { 1 };
        Some((Cart { at, heading, run }, u32::from(heat - b'0')))
    };
    let corner = (map.rows as u8 - 1, map.cols as u8 - 1);
    let start = Cart { at: (0, 0), heading: EAST, run: 0 };
    cheapest::<11>(map, start, step, |node| node.at == corner && node.run >= 4)
}

fn turns(map: &Bytes) -> f64 {
    let step = |from: Cart, heading: u8| {
        let (at, _) = map.step(from.at, AROUND[usize::from(heading)])?;
        let cost = [1, 2001, 1001, 1001][usize::from(heading ^ from.heading)];
        Some((Cart { at, heading, run: 0 }, cost))
    };
    let end = map.find(b'E');
    let start = Cart { at: map.find(b'S'), heading: EAST, run: 0 };
    cheapest::<1>(map, start, step, |node| node.at == end)
}

/// Breadth-first search over cells, the time until the storms repeat, and the crossings made.
fn valley(map: &Grid<char>) -> f64 {
    const MOVES: [(i8, i8); 5] = [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)];
    /// In an arrival, beside the move's number from 1.
    const HAS_CROSSED: u8 = 8;
    const START: u8 = u8::MAX;
    let valley = Valley(map);
    let map = Bytes::of(map);
    let gates = valley.gates().unwrap().map(cell);
    let height = map.rows - 2;
    let width = map.cols - 2;
    let period = (1..).map(|nth| nth * height).find(|time| time % width == 0).unwrap();
    let drifts: Vec<_> =
        (0..period).map(|time| [time % height, time % width].map(|by| by as u32)).collect();
    let index = |at: Cell, time: usize, crossings: u8| {
        (usize::from(crossings) * period + time) * map.cells.len() + map.index(at)
    };

    let mut arrivals = vec![0_u8; 4 * period * map.cells.len()];
    arrivals[index(gates[0], 0, 0)] = START;
    let mut queue = VecDeque::from([(gates[0], 0_u16, 0)]);
    while let Some((mut at, time, mut crossings)) = queue.pop_front() {
        let mut time = usize::from(time);
        if crossings == 3 {
            let mut route = vec![at];
            while let arrival = arrivals[index(at, time, crossings)]
                && arrival != START
            {
                let by = MOVES[usize::from(arrival % HAS_CROSSED) - 1];
                at = (at.0.wrapping_add_signed(-by.0), at.1.wrapping_add_signed(-by.1));
                time = (time + period - 1) % period;
                crossings -= arrival / HAS_CROSSED;
                route.push(at);
            }
            return (black_box(route).len() - 1) as f64;
        }
        let later = if time + 1 == period { 0 } else { time + 1 };
        for (number, by) in (1..).zip(MOVES) {
            let Some((to, _)) = map.step(at, by) else { continue };
            let has_crossed = u8::from(to == gates[usize::from(crossings % 2 == 0)]);
            let arrival = &mut arrivals[index(to, later, crossings + has_crossed)];
            if *arrival == 0
                && valley.tick(drifts[time], Pos::new(to.0.into(), to.1.into())).is_some()
            {
                *arrival = number + HAS_CROSSED * has_crossed;
                queue.push_back((to, later as u16, crossings + has_crossed));
            }
        }
    }
    f64::INFINITY
}
