//! Volumes to search, and the searches of them that people write by hand.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use brushfire::ndarray::Array3;
use fastrand::Rng;

pub type Voxel = [usize; 3];

/// Values from -1 to 1 that rise and fall over about `period` voxels.
fn waves(side: usize, period: f32) -> Array3<f32> {
    let mut rng = Rng::with_seed(3);
    let mut random = |scale: f32| (rng.f32() - 0.5) * scale;
    let waves = [(); 8]
        .map(|()| ([(); 3].map(|()| random(4.0 * std::f32::consts::PI / period)), random(7.0)));
    Array3::from_shape_fn([side; 3], |(a, b, c)| {
        let wave = |(k, phase): &([f32; 3], f32)| {
            (k[0] * a as f32 + k[1] * b as f32 + k[2] * c as f32 + phase).sin()
        };
        waves.iter().map(wave).sum::<f32>() / 8.0
    })
}

/// Costs from 1 to 9 that vary slowly.
pub fn smooth(side: usize) -> Array3<f32> {
    waves(side, 40.0).mapv(|wave| (5.0 + 8.0 * wave).clamp(1.0, 9.0))
}

/// Independent costs from 1 to 9.
pub fn noise(side: usize) -> Array3<f32> {
    let mut rng = Rng::with_seed(4);
    Array3::from_shape_simple_fn([side; 3], || 1.0 + 8.0 * rng.f32())
}

/// A sponge whose open voxels cost 1. About 40% are walls, which cost infinity.
pub fn pores(side: usize) -> Array3<f32> {
    waves(side, 14.0).mapv(|wave| if wave < 0.065 { 1.0 } else { f32::INFINITY })
}

/// The first open voxel from the middle on.
pub fn middle(volume: &Array3<f32>) -> Voxel {
    let half = volume.dim().0 / 2;
    let open =
        volume.indexed_iter().find(|&(pos, cost)| pos >= (half, half, half) && cost.is_finite());
    open.unwrap().0.into()
}

/// One of the 26 moves.
#[derive(Clone, Copy)]
pub struct Move {
    pub offset: [i32; 3],
    pub length: f64,
    /// A bit for each move whose end must be open for this one to be legal.
    pub needs: u32,
}

/// The first `N` moves, in order of length.
pub fn moves<const N: usize>() -> [Move; N] {
    let mut offsets: Vec<[i32; 3]> =
        (0..27).map(|nth| [nth / 9 - 1, nth / 3 % 3 - 1, nth % 3 - 1]).collect();
    let axes = |offset: &[i32; 3]| offset.iter().map(|part| part.abs()).sum::<i32>();
    offsets.sort_by_key(axes);
    let offsets = &offsets[1..=N];
    std::array::from_fn(|nth| {
        let offset = offsets[nth];
        let is_in_box =
            |inner: &[i32; 3]| (0..3).all(|axis| inner[axis] == 0 || inner[axis] == offset[axis]);
        let needs =
            offsets.iter().rev().fold(0, |needs, inner| needs << 1 | u32::from(is_in_box(inner)));
        Move { offset, length: f64::from(axes(&offset)).sqrt(), needs }
    })
}

/// A cube as a flat array, and `N` moves through it.
struct Cube<const N: usize> {
    side: usize,
    moves: [Move; N],
    strides: [isize; N],
}

impl<const N: usize> Cube<N> {
    fn new(side: usize) -> Self {
        let moves = moves();
        let stride = |step: Move| {
            step.offset.iter().fold(0, |stride, &part| stride * side as isize + part as isize)
        };
        Self { side, moves, strides: moves.map(stride) }
    }

    fn index(&self, pos: Voxel) -> usize {
        (pos[0] * self.side + pos[1]) * self.side + pos[2]
    }

    /// A bit for each move that stays in the cube.
    #[inline]
    fn moves_from(&self, index: u32) -> u32 {
        let side = self.side as u32;
        let pos = [index / side / side, index / side % side, index % side];
        if pos.iter().all(|&at| at > 0 && at + 1 < side) {
            return (1 << N) - 1;
        }
        let stays = |step: &Move| {
            (0..3).all(|axis| pos[axis].wrapping_add_signed(step.offset[axis]) < side)
        };
        self.moves.iter().rev().fold(0, |moves, step| moves << 1 | u32::from(stays(step)))
    }
}

/// Dijkstra's search with a binary heap, where a voxel's value is the cost of entering it. Only
/// with `HAS_WALLS` does it check the box that a diagonal crosses.
pub fn heap_search<const N: usize, const HAS_WALLS: bool>(
    volume: &Array3<f32>,
    source: Voxel,
) -> Vec<f64> {
    let cube = Cube::<N>::new(volume.dim().0);
    let tolls = volume.as_slice().unwrap();
    let mut costs = vec![f64::INFINITY; tolls.len()];
    costs[cube.index(source)] = 0.0;
    let mut heap = BinaryHeap::from([(Reverse(0), cube.index(source) as u32)]);
    while let Some((Reverse(bits), index)) = heap.pop() {
        let cost = f64::from_bits(bits);
        if cost > costs[index as usize] {
            continue;
        }
        let inside = cube.moves_from(index);
        let mut open = 0;
        // A diagonal comes after the other moves in its box.
        for (nth, step) in cube.moves.iter().enumerate().filter(|(nth, _)| inside >> nth & 1 == 1) {
            let to = (index as usize).wrapping_add_signed(cube.strides[nth]);
            open |= u32::from(tolls[to] < f32::INFINITY) << nth;
            let cost = cost + f64::from(tolls[to]) * step.length;
            if cost < costs[to] && (!HAS_WALLS || step.needs & !open == 0) {
                costs[to] = cost;
                heap.push((Reverse(cost.to_bits()), to as u32));
            }
        }
    }
    costs
}

/// Breadth-first search, six ways.
pub fn queue_search(volume: &Array3<bool>, source: Voxel) -> Vec<u32> {
    let cube = Cube::<6>::new(volume.dim().0);
    let is_open = volume.as_slice().unwrap();
    let mut steps = vec![u32::MAX; is_open.len()];
    steps[cube.index(source)] = 0;
    let mut queue = VecDeque::from([cube.index(source) as u32]);
    while let Some(index) = queue.pop_front() {
        let inside = cube.moves_from(index);
        for nth in (0..6).filter(|nth| inside >> nth & 1 == 1) {
            let to = (index as usize).wrapping_add_signed(cube.strides[nth]);
            if is_open[to] && steps[to] == u32::MAX {
                steps[to] = steps[index as usize] + 1;
                queue.push_back(to as u32);
            }
        }
    }
    steps
}
