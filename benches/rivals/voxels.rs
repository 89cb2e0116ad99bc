//! Paths in three dimensions, against `pathfinding`. It gets small nodes, and successors that
//! allocate nothing.

use std::cell::RefCell;
use std::fs;
use std::time::Instant;

use brushfire::ndarray::Array3;
use brushfire::voxel::{AStar, Bfs, Moves, Step, movingai};
use brushfire::{ByStep, Passable, Uniform};
use pathfinding::prelude::astar;

use crate::common::contest::{Arena, times};
use crate::common::maps::data_folder;
use crate::common::terrain::hills;
use crate::common::volumes::{Voxel, middle, moves, pores};

/// `pathfinding` needs ordered costs, so it is given whole numbers: this many to 1.
const UNIT: f64 = (1_u64 << 30) as f64;

/// One in this many of the published queries is timed, since the rival takes minutes for them all.
const SAMPLING: usize = 10;

type Node = [i16; 3];

fn node(pos: Voxel) -> Node {
    pos.map(|at| at as i16)
}

pub fn run(arena: &mut Arena) {
    if let Some(data) = data_folder() {
        for name in ["Simple", "Complex", "A1"] {
            let read = |suffix| {
                fs::read_to_string(data.join(format!("voxels/{name}.3dmap{suffix}"))).unwrap()
            };
            let scenarios = movingai::parse_scenarios(&read(".3dscen")).unwrap();
            let queries: Vec<_> =
                scenarios.iter().step_by(SAMPLING).map(|query| (query.start, query.goal)).collect();
            drone(arena, name, &movingai::parse_map(&read("")).unwrap(), &queries);
        }
    } else {
        let volume = pores(48);
        let start = middle(&volume);
        let is_open = volume.mapv(f32::is_finite);
        let table = Bfs::new(Passable(|open: &bool| *open)).distances(&is_open, start).unwrap();
        let queries: Vec<_> = table.iter().step_by(3001).map(|(goal, _)| (start, goal)).collect();
        drone(arena, "pores", &is_open, &queries);
    }
    walker(arena);
}

/// Answers each query, and lowers its time in `least_seconds` if this run was its quickest.
fn timed(
    queries: &[(Voxel, Voxel)],
    least_seconds: &RefCell<Vec<f64>>,
    find: impl Fn(Voxel, Voxel) -> f64,
) -> Vec<f64> {
    let answer = |(&(from, to), least): (&(Voxel, Voxel), &mut f64)| {
        let start = Instant::now();
        let cost = find(from, to);
        *least = least.min(start.elapsed().as_secs_f64());
        cost
    };
    queries.iter().zip(least_seconds.borrow_mut().iter_mut()).map(answer).collect()
}

fn drone(arena: &mut Arena, name: &str, map: &Array3<bool>, queries: &[(Voxel, Voxel)]) {
    let engine = AStar::new(Uniform(Passable(|open: &bool| *open)), 1.0).moves(Moves::TWENTY_SIX);
    let ours = |from, to| engine.path(map, from, to).unwrap().unwrap().cost();

    let moves = moves::<26>();
    let [one, two, three] = [1.0, 2.0, 3.0].map(|axes: f64| (axes.sqrt() * UNIT) as u64);
    let successors = |&at: &Node| {
        let ends = moves.map(|step| [0, 1, 2].map(|axis| at[axis] + step.offset[axis] as i16));
        let is_open = |end: &Node| map.get(end.map(|at| at as usize)) == Some(&true);
        let open = ends.iter().rev().fold(0, |open, end| open << 1 | u32::from(is_open(end)));
        let legal = moves.iter().zip(ends).filter(move |(step, _)| step.needs & !open == 0);
        legal.map(|(step, end)| (end, (step.length * UNIT) as u64))
    };
    let rival = |from, to| {
        let goal = node(to);
        let open_space = |at: &Node| {
            let [a, b, c] = [0, 1, 2].map(|axis| u64::from(at[axis].abs_diff(goal[axis])));
            let [least, most] = [a.min(b).min(c), a.max(b).max(c)];
            most * one + (a + b + c - least - most) * (two - one) + least * (three - two)
        };
        astar(&node(from), successors, open_space, |&at| at == goal).unwrap().1 as f64 / UNIT
    };

    let [our_seconds, rival_seconds] =
        [(); 2].map(|()| RefCell::new(vec![f64::INFINITY; queries.len()]));
    arena
        .contest("crates: voxel A*", name, queries.len())
        .enter("AStar", || timed(queries, &our_seconds, ours), Vec::from)
        .enter("pathfinding::astar", || timed(queries, &rival_seconds, rival), Vec::from);
    let slowest = our_seconds.borrow().iter().copied().fold(0.0, f64::max);
    let ratios: Vec<f64> = rival_seconds
        .take()
        .iter()
        .zip(our_seconds.take())
        .map(|(rival, ours)| rival / ours)
        .collect();
    if ratios.iter().all(|ratio| ratio.is_normal()) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let least = ratios.into_iter().fold(f64::INFINITY, f64::min);
        println!("{name}, query by query: geometric mean {}, least {}", times(mean), times(least));
        println!("Our slowest query takes {:.1} ms.", slowest * 1e3);
    }
}

/// A walker that is two blocks tall, climbs one and drops up to three, among hills and pillars.
/// Height is the first axis.
fn walker(arena: &mut Arena) {
    const SIDE: usize = 256;
    let mut rng = fastrand::Rng::with_seed(9);
    let hills = hills(SIDE);
    let ground =
        hills.map(|&metres| usize::from(metres) / 18 + if rng.u8(..10) == 0 { 4 } else { 1 });
    let solid = Array3::from_shape_fn((48, SIDE, SIDE), |(height, y, x)| height < ground[(y, x)]);
    let is_air = |pos: Voxel| solid.get(pos) == Some(&false);
    let can_stride = |from: Voxel, [height, y, x]: Voxel| {
        let has_floor = solid.get([height.wrapping_sub(1), y, x]) == Some(&true);
        has_floor
            && (height..height.max(from[0]) + 2).all(|height| is_air([height, y, x]))
            && (height <= from[0] || is_air([from[0] + 2, from[1], from[2]]))
    };
    let strides: Vec<[isize; 3]> =
        (-3..=1).flat_map(|up| [[up, 0, 1], [up, 0, -1], [up, 1, 0], [up, -1, 0]]).collect();

    let rule = ByStep(|step: Step<bool>| can_stride(step.from_pos, step.to_pos).then_some(1.0));
    let engine = AStar::new(rule, 1.0)
        .moves(Moves::offsets(strides.iter().copied()).unwrap().unit_lengths());
    let ours = |&(from, to): &(Voxel, Voxel)| {
        engine.path(&solid, from, to).unwrap().map(|path| path.cost())
    };
    let rival = |&(from, to): &(Voxel, Voxel)| {
        let goal = node(to);
        let successors = |at: &Node| {
            let from = at.map(|at| at as usize);
            let ends = strides
                .iter()
                .map(move |by| [0, 1, 2].map(|axis| from[axis].wrapping_add_signed(by[axis])));
            ends.filter(move |&end| can_stride(from, end)).map(|end| (node(end), 1))
        };
        let manhattan = |at: &Node| u32::from(at[1].abs_diff(goal[1]) + at[2].abs_diff(goal[2]));
        f64::from(astar(&node(from), successors, manhattan, |&at| at == goal).unwrap().1)
    };
    let mut spot = || {
        let [y, x] = [(); 2].map(|()| rng.usize(..SIDE));
        [ground[(y, x)], y, x]
    };
    let queries: Vec<_> =
        (0..60).map(|_| (spot(), spot())).filter(|query| ours(query).is_some()).collect();
    arena
        .contest("crates: voxel walker", "256×256×48", queries.len())
        .enter("AStar", || queries.iter().filter_map(ours).collect(), |costs| costs)
        .enter("pathfinding::astar", || queries.iter().map(rival).collect(), |costs| costs);
}
