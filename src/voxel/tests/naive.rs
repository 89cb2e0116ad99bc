//! Random volumes, and a reference search that shares no code with the engines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use ndarray::{Array3, ShapeBuilder};
use proptest::prelude::*;
use proptest::sample::select;

use crate::voxel::{Moves, Voxel};

/// How a step's rate follows from its two voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pricing {
    Uniform,
    Entry,
    Mean,
    /// See [`directed_rate`].
    Directed,
}

/// A rate that differs with the direction, and forbids some steps between open voxels.
pub fn directed_rate(from: f64, to: f64, from_pos: Voxel, offset: [isize; 3]) -> Option<f64> {
    let hash = (from_pos[0] + 3 * from_pos[1] + 5 * from_pos[2]) as isize
        + offset[0]
        + 2 * offset[1]
        + 4 * offset[2];
    (hash % 7 != 0).then_some(if offset[2] < 0 { from } else { to })
}

#[derive(Clone, Debug)]
pub struct World {
    pub seed: u64,
    pub dim: [usize; 3],
    pub is_column_major: bool,
    pub walls_in_100: u32,
    pub costs: &'static [f64],
    pub pricing: Pricing,
    /// 6, 18 or 26, or any other number of random leaps.
    pub ways: usize,
    pub is_squeezing: bool,
    /// `None` for steps of length 1.
    pub size: Option<[f64; 3]>,
}

const COSTS: &[&[f64]] = &[
    &[1.0],
    &[0.0],
    &[0.0, 0.0, 1.0, 3.0],
    &[1.0, 2.0, 3.0, 9.0],
    &[0.25, 0.3, 0.7, 0.99],
    &[1.0, 1.0, 1.0, 1.01, 400.0, 5000.0],
    &[0.0, 1e-9, 1e-3, 1.0, 1e6, 1e15],
    &[1e-9, 1e-9, 2e-9, 1e15],
    &[5e-324, 1e-300, 1e280],
];

/// The sides fall around the boundaries of blocks, which are 8 and 16 voxels apart.
pub fn worlds() -> impl Strategy<Value = World> {
    let side = || select(&[1, 2, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33][..]);
    let dims = [side(), side(), side()]
        .prop_filter("too slow", |dim| dim.iter().product::<usize>() < 6000);
    let pricings = select(
        &[Pricing::Uniform, Pricing::Entry, Pricing::Entry, Pricing::Mean, Pricing::Directed][..],
    );
    let sizes = select(&[Some([1.0; 3]), Some([1.0; 3]), Some([2.5, 1.0, 0.3]), None][..]);
    let volumes = (
        any::<u64>(),
        dims,
        any::<bool>(),
        select(&[0, 0, 3, 25, 55][..]),
        select(COSTS),
        pricings,
    );
    let moves = (select(&[6, 6, 18, 26, 26, 5, 12][..]), any::<bool>(), sizes);
    (volumes, moves).prop_map(
        |(
            (seed, dim, is_column_major, walls_in_100, costs, pricing),
            (ways, is_squeezing, size),
        )| World {
            seed,
            dim,
            is_column_major,
            walls_in_100,
            costs,
            pricing,
            ways,
            is_squeezing,
            size,
        },
    )
}

impl World {
    /// Each voxel's cost, which is infinity for a wall.
    pub fn volume(&self) -> Array3<f64> {
        let mut rng = Rng::with_seed(self.seed);
        let mut volume = Array3::zeros(self.dim.set_f(self.is_column_major));
        for cost in &mut volume {
            let is_wall = rng.u32(..100) < self.walls_in_100;
            *cost = if is_wall { f64::INFINITY } else { self.costs[rng.usize(..self.costs.len())] };
        }
        volume
    }

    /// From one to three positions, which may be walls.
    pub fn positions(&self, salt: u64) -> Vec<Voxel> {
        let mut rng = Rng::with_seed(self.seed ^ salt);
        (0..rng.usize(1..=3)).map(|_| self.dim.map(|side| rng.usize(..side))).collect()
    }

    pub fn least_rate(&self) -> f64 {
        if self.pricing == Pricing::Uniform {
            1.0
        } else {
            self.costs.iter().copied().fold(f64::MAX, f64::min)
        }
    }

    fn has_leaps(&self) -> bool {
        ![6, 18, 26].contains(&self.ways)
    }

    pub fn offsets(&self) -> Vec<[isize; 3]> {
        let mut rng = Rng::with_seed(!self.seed);
        if self.has_leaps() {
            // Half of the sets stay within a block's ring.
            let reach = rng.isize(1..=2);
            let leaps = std::iter::repeat_with(|| [(); 3].map(|()| rng.isize(-reach..=reach)));
            return leaps.filter(|&leap| leap != [0; 3]).take(self.ways).collect();
        }
        let most_axes = [6, 18, 26].iter().filter(|&&ways| ways <= self.ways).count() as isize;
        let all = (0..27).map(|nth| [nth / 9 - 1, nth / 3 % 3 - 1, nth % 3 - 1]);
        all.filter(|offset: &[isize; 3]| {
            (1..=most_axes).contains(&offset.iter().map(|part| part.abs()).sum())
        })
        .collect()
    }

    pub fn moves(&self) -> Moves {
        let moves = match self.ways {
            6 => Moves::SIX,
            18 => Moves::EIGHTEEN,
            26 => Moves::TWENTY_SIX,
            _ => Moves::offsets(self.offsets()).unwrap(),
        };
        let moves = if self.is_squeezing { moves.squeezing() } else { moves };
        self.size.map_or(moves.unit_lengths(), |size| moves.voxel_size(size).unwrap())
    }

    /// What the move by `offset` costs from `from`, if it is legal.
    pub fn step_cost(&self, volume: &Array3<f64>, from: Voxel, offset: [isize; 3]) -> Option<f64> {
        let open_cost = |axes: usize| {
            let pos = [0, 1, 2].map(|axis| {
                from[axis].wrapping_add_signed(offset[axis] * (axes >> axis & 1) as isize)
            });
            volume.get(pos).copied().filter(|cost| cost.is_finite())
        };
        let [here, there] = [open_cost(0)?, open_cost(7)?];
        if !self.is_squeezing && !self.has_leaps() && (1..7).any(|axes| open_cost(axes).is_none()) {
            return None;
        }
        let rate = match self.pricing {
            Pricing::Uniform => 1.0,
            Pricing::Entry => there,
            Pricing::Mean => here / 2.0 + there / 2.0,
            Pricing::Directed => directed_rate(here, there, from, offset)?,
        };
        let length = |size: [f64; 3]| {
            (0..3).map(|axis| (offset[axis] as f64 * size[axis]).powi(2)).sum::<f64>().sqrt()
        };
        Some(rate * self.size.map_or(1.0, length))
    }

    /// The cost from the nearest root to each voxel, or if `is_backward`, from each voxel to the
    /// nearest root.
    pub fn search(&self, volume: &Array3<f64>, roots: &[Voxel], is_backward: bool) -> Array3<f64> {
        let offsets = self.offsets();
        let mut costs = Array3::from_elem(self.dim, f64::INFINITY);
        let open_roots = roots.iter().filter(|&&root| volume[root].is_finite());
        let mut heap: BinaryHeap<_> = open_roots.map(|&root| (Reverse(0), root)).collect();
        while let Some((Reverse(bits), pos)) = heap.pop() {
            if costs[pos].is_finite() {
                continue;
            }
            costs[pos] = f64::from_bits(bits);
            for &offset in &offsets {
                let other = [0, 1, 2].map(|axis| {
                    pos[axis].wrapping_add_signed(if is_backward {
                        -offset[axis]
                    } else {
                        offset[axis]
                    })
                });
                if costs.get(other) == Some(&f64::INFINITY)
                    && let Some(step) =
                        self.step_cost(volume, if is_backward { other } else { pos }, offset)
                {
                    heap.push((Reverse((costs[pos] + step).to_bits()), other));
                }
            }
        }
        costs
    }

    /// The sum of a path's steps, which must all be legal.
    pub fn cost_of(&self, volume: &Array3<f64>, voxels: &[Voxel]) -> f64 {
        let offsets = self.offsets();
        let step = |pair: &[Voxel]| {
            let offset = [0, 1, 2].map(|axis| pair[1][axis] as isize - pair[0][axis] as isize);
            assert!(offsets.contains(&offset), "{pair:?} is not a move");
            self.step_cost(volume, pair[0], offset).expect("every step is legal")
        };
        voxels.windows(2).map(step).fold(0.0, |total, step| total + step)
    }
}
