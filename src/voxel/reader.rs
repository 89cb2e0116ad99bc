//! The loops that call a user's closures. They are compiled in the user's crate, and the rest of
//! the folder calls them through trait objects.

use ndarray::{ArrayRef3, ArrayView3};

use super::moves::Move;
use super::{Cells, CostRule, Step, Voxel, is_inside, shifted};
use crate::grid::BLOCK;
use crate::kernels::rows::STRIDE;
use crate::moves::MAX_OFFSETS;
use crate::rules::{CostModel, Precision};
use crate::support::{Private, with_simd};

/// A volume and a rule, whatever their types.
pub(super) trait Reader {
    fn dim(&self) -> [usize; 3];

    fn cost_model(&self) -> CostModel;

    fn precision(&self) -> Precision;

    /// False for a wall, and outside the volume.
    fn is_open(&self, pos: Voxel) -> bool;

    /// Writes the cost of the voxel at each of some offsets from `pos`, and returns a bit for each
    /// of those that is open.
    fn costs_around(
        &self,
        pos: Voxel,
        around: &Neighborhood,
        costs: &mut [f64; MAX_OFFSETS],
    ) -> u64;

    /// Writes the rates of the `wanted` moves out of an open voxel, or in a backward search into
    /// it. Returns a bit for each of them that ends on an open voxel, and that the rule allows.
    fn rates(
        &self,
        pos: Voxel,
        moves: &[Move],
        is_backward: bool,
        wanted: u64,
        rates: &mut [f64; MAX_OFFSETS],
    ) -> u64;

    /// Writes the costs of some rows of voxels, which are infinity outside the volume. The rows
    /// start at `first`, run along `lane_axis`, and follow each other along `row_axis`. Below 0, a
    /// coordinate of `first` wraps round.
    fn voxel_costs(
        &self,
        first: Voxel,
        row_axis: usize,
        lane_axis: usize,
        rows: &mut [[f64; STRIDE]],
    );
}

/// Some offsets, prepared for one volume.
pub(super) struct Neighborhood {
    pub offsets: Vec<[isize; 3]>,
    /// Each offset as a difference of indices, in an array that is in standard order.
    strides: Vec<isize>,
    /// The longest offset along each axis.
    reach: [usize; 3],
}

impl Neighborhood {
    pub fn new(offsets: Vec<[isize; 3]>, dim: [usize; 3]) -> Self {
        let stride = |offset: &[isize; 3]| {
            (0..3).fold(0_isize, |stride, axis| {
                stride.wrapping_mul(dim[axis] as isize).wrapping_add(offset[axis])
            })
        };
        let reach = |axis: usize| {
            offsets.iter().map(|offset| offset[axis].unsigned_abs()).max().unwrap_or(0)
        };
        Self { strides: offsets.iter().map(stride).collect(), reach: [0, 1, 2].map(reach), offsets }
    }

    /// Whether every offset from `pos` stays in the volume.
    #[inline(always)]
    fn fits_at(&self, pos: Voxel, dim: [usize; 3]) -> bool {
        (0..3).all(|axis| self.reach[axis] <= pos[axis] && self.reach[axis] < dim[axis] - pos[axis])
    }
}

pub(super) struct RuleReader<'a, T, R> {
    volume: ArrayView3<'a, T>,
    rule: &'a R,
}

impl<'a, T, R: CostRule<T>> RuleReader<'a, T, R> {
    pub fn new(volume: &'a ArrayRef3<T>, rule: &'a R) -> Self {
        Self { volume: volume.view(), rule }
    }

    /// The body of [`Reader::rates`]. It is most of a search under a general rule, so each way has
    /// a copy.
    #[inline(never)]
    fn rates_along<const IS_BACKWARD: bool>(
        &self,
        pos: Voxel,
        moves: &[Move],
        wanted: u64,
        rates: &mut [f64; MAX_OFFSETS],
    ) -> u64 {
        let here = &self.volume[pos];
        let mut allowed = 0;
        for (nth, (&Move { offset, length }, rate)) in moves.iter().zip(rates).enumerate() {
            let other = other_end(pos, offset, IS_BACKWARD);
            let is_wanted = |there: &&T| {
                wanted >> nth & 1 == 1 && self.rule.voxel_cost(there, Private) != f64::INFINITY
            };
            let Some(there) = self.volume.get(other).filter(is_wanted) else { continue };
            let step = match IS_BACKWARD {
                true => {
                    Step { from: there, to: here, from_pos: other, to_pos: pos, offset, length }
                }
                false => {
                    Step { from: here, to: there, from_pos: pos, to_pos: other, offset, length }
                }
            };
            *rate = self.rule.rate(step, Private);
            allowed |= u64::from(*rate != f64::INFINITY) << nth;
        }
        allowed
    }

    #[inline(always)]
    fn voxel_cost(&self, pos: Voxel) -> f64 {
        match self.volume.get(pos) {
            Some(voxel) => self.rule.voxel_cost(voxel, Private),
            None => f64::INFINITY,
        }
    }
}

#[inline(always)]
fn other_end(pos: Voxel, offset: [isize; 3], is_backward: bool) -> Voxel {
    let [a, b, c] = offset;
    shifted(
        pos,
        if is_backward { [a.wrapping_neg(), b.wrapping_neg(), c.wrapping_neg()] } else { offset },
    )
}

impl<T, R: CostRule<T>> Reader for RuleReader<'_, T, R> {
    fn dim(&self) -> [usize; 3] {
        self.volume.dim().into()
    }

    fn cost_model(&self) -> CostModel {
        self.rule.cost_model(Private)
    }

    fn precision(&self) -> Precision {
        self.rule.precision(Private)
    }

    fn is_open(&self, pos: Voxel) -> bool {
        self.voxel_cost(pos) != f64::INFINITY
    }

    fn costs_around(
        &self,
        pos: Voxel,
        around: &Neighborhood,
        costs: &mut [f64; MAX_OFFSETS],
    ) -> u64 {
        let dim = self.dim();
        let costs = &mut costs[..around.offsets.len()];
        if let Some(all) = self.volume.as_slice().filter(|_| around.fits_at(pos, dim)) {
            let index = (pos[0] * dim[1] + pos[1]) * dim[2] + pos[2];
            for (cost, &stride) in costs.iter_mut().zip(&around.strides) {
                *cost = self.rule.voxel_cost(&all[index.wrapping_add_signed(stride)], Private);
            }
        } else {
            for (cost, &offset) in costs.iter_mut().zip(&around.offsets) {
                *cost = self.voxel_cost(shifted(pos, offset));
            }
        }
        costs.iter().rev().fold(0, |open, &cost| open << 1 | u64::from(cost != f64::INFINITY))
    }

    fn rates(
        &self,
        pos: Voxel,
        moves: &[Move],
        is_backward: bool,
        wanted: u64,
        rates: &mut [f64; MAX_OFFSETS],
    ) -> u64 {
        match is_backward {
            true => self.rates_along::<true>(pos, moves, wanted, rates),
            false => self.rates_along::<false>(pos, moves, wanted, rates),
        }
    }

    fn voxel_costs(
        &self,
        first: Voxel,
        row_axis: usize,
        lane_axis: usize,
        rows: &mut [[f64; STRIDE]],
    ) {
        let dim = self.dim();
        // Only a row whose voxels lie side by side in memory can be read with vector instructions.
        let in_order = self.volume.as_slice().filter(|_| lane_axis == 2);
        // After the first `skipped` lanes of such a row, `count` lanes are in the volume.
        let skipped = if first[2] < dim[2] { 0 } else { first[2].wrapping_neg() };
        let count = dim[2]
            .saturating_sub(first[2].wrapping_add(skipped))
            .min(STRIDE.saturating_sub(skipped));
        let mut start = first;
        let cost_of = |voxel: &T| self.rule.voxel_cost(voxel, Private);
        with_simd!(_simd => for row in rows {
            let inside = [start[0], start[1], start[2].wrapping_add(skipped)];
            if let Some(all) = in_order {
                *row = [f64::INFINITY; STRIDE];
                if is_inside(inside, dim) {
                    let voxels = &all[(inside[0] * dim[1] + inside[1]) * dim[2] + inside[2]..];
                    // Two runs of fixed lengths, which may overlap, are quicker than one of any
                    // length.
                    if count >= BLOCK {
                        read_run::<_, BLOCK>(&mut row[skipped..], voxels, cost_of);
                        read_run::<_, { STRIDE - BLOCK }>(
                            &mut row[skipped + count - (STRIDE - BLOCK)..],
                            &voxels[count - (STRIDE - BLOCK)..],
                            cost_of
                        );
                    } else {
                        row[skipped..][..count]
                            .iter_mut()
                            .zip(voxels)
                            .for_each(|(cost, voxel)| *cost = cost_of(voxel));
                    }
                }
            } else {
                let mut pos = start;
                for cost in row {
                    *cost = self.voxel_cost(pos);
                    pos[lane_axis] = pos[lane_axis].wrapping_add(1);
                }
            }
            start[row_axis] = start[row_axis].wrapping_add(1);
        });
    }
}

#[inline(always)]
fn read_run<T, const N: usize>(costs: &mut [f64], voxels: &[T], cost_of: impl Fn(&T) -> f64) {
    let mut run = [0.0; N];
    run.iter_mut().zip(&voxels[..N]).for_each(|(cost, voxel)| *cost = cost_of(voxel));
    costs[..N].copy_from_slice(&run);
}

/// Any [`Cells`] in one volume: a list of positions, or a closure that picks voxels.
pub(super) trait VoxelSet {
    /// The list as it was given. `None` for a closure.
    fn listed(&self) -> Option<Vec<Voxel>>;

    /// Whether the closure picks the voxel at `pos`.
    fn picks(&self, pos: Voxel) -> bool;

    /// Calls `visit` with each voxel that the closure picks, in the order of their positions.
    fn for_each_picked(&self, visit: &mut dyn FnMut(Voxel));
}

pub(super) struct SetReader<'a, T, C>(pub &'a ArrayRef3<T>, pub C);

impl<T, C: Cells<T>> VoxelSet for SetReader<'_, T, C> {
    fn listed(&self) -> Option<Vec<Voxel>> {
        self.1.listed(Private)
    }

    fn picks(&self, pos: Voxel) -> bool {
        self.1.matches(&self.0[pos], Private)
    }

    fn for_each_picked(&self, visit: &mut dyn FnMut(Voxel)) {
        let (planes, rows, lanes) = self.0.dim();
        for plane in 0..planes {
            for row in 0..rows {
                (0..lanes)
                    .map(|lane| [plane, row, lane])
                    .filter(|&pos| self.picks(pos))
                    .for_each(&mut *visit);
            }
        }
    }
}
