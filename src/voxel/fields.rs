//! The distances of every reached voxel, searched forwards from sources or backwards from goals.

use std::fmt;
use std::hint::select_unpredictable;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use ndarray::Array3;

use super::graph::Graph;
use super::store::{Store, TouchedBlock};
use super::{Path, Voxel, shifted};
use crate::grid::BLOCK;
use crate::search::{Labels, Length};
use crate::support::{Private, huge, sorted_by, trace, with_simd};

/// What [`Distances`] and [`FlowField`] both hold.
#[derive(Clone)]
pub(super) struct Field {
    dim: [usize; 3],
    store: Store,
    /// A distance above this was not settled, and counts as not reached. It is finite.
    limit: f64,
    /// By direction, the offset from a voxel to its parent.
    to_parent: Vec<[isize; 3]>,
}

impl Field {
    pub fn new(graph: &Graph<'_>, store: Store, limit: f64) -> Self {
        let to_parent = (0..graph.moves.len())
            .map(|direction| graph.heading(direction).map(isize::wrapping_neg))
            .collect();
        Self { dim: graph.dim, store, limit: limit.min(f64::MAX), to_parent }
    }

    fn get(&self, pos: Voxel) -> Option<f64> {
        Some(self.store.value(pos)).filter(|&distance| distance <= self.limit)
    }

    fn parent(&self, pos: Voxel) -> Option<Voxel> {
        let label = Some(self.store.get(self.store.node(pos)))
            .filter(|label| label.distance <= self.limit)?;
        Some(shifted(pos, self.to_parent[label.parent().direction()?]))
    }

    /// The voxels from `end` to its root, and their cost.
    fn trace(&self, end: Voxel) -> Option<(Vec<Voxel>, f64)> {
        let cost = self.get(end)?;
        Some((trace(end, 0, |pos| self.parent(pos)), cost))
    }

    /// The touched voxels as runs along the array's last axis, in the order of their positions.
    fn runs(&self) -> Vec<Run> {
        let tiling = self.store.tiling;
        let [_, rows, lanes] = self.dim;
        let origin = |block: &TouchedBlock| tiling.voxel(block.origin);
        let extent = |block: &TouchedBlock| tiling.voxel(tiling.extent_at(block.origin));
        let index = |pos: Voxel| ((pos[0] * rows + pos[1]) * lanes + pos[2]) as u64;
        let blocks = sorted_by(&self.store.blocks.touched, |block| index(origin(block)));
        let mut runs = Vec::new();
        for slab in blocks.chunk_by(|a, b| origin(a)[0] == origin(b)[0]) {
            for plane in (origin(&slab[0])[0]..).take(extent(&slab[0])[0]) {
                for bar in slab.chunk_by(|a, b| origin(a)[1] == origin(b)[1]) {
                    for row in (origin(&bar[0])[1]..).take(extent(&bar[0])[1]) {
                        let run = |block: &TouchedBlock| Run {
                            first: index([plane, row, origin(block)[2]]) as u32,
                            len: extent(block)[2] as u32,
                        };
                        runs.extend(bar.iter().map(run));
                    }
                }
            }
        }
        runs
    }

    fn iter(&self) -> impl FusedIterator<Item = (Voxel, f64)> + Clone {
        let [_, rows, lanes] = self.dim;
        self.runs().into_iter().flat_map(move |Run { first, len }| {
            let first = first as usize;
            let [plane, row, lane] = [first / lanes / rows, first / lanes % rows, first % lanes];
            (lane..lane + len as usize)
                .filter_map(move |lane| Some(([plane, row, lane], self.get([plane, row, lane])?)))
        })
    }

    /// Every voxel's distance, converted, in the order of their positions.
    fn to_vec<V: Copy>(&self, unreached: V, convert: impl Fn(f64) -> V) -> Vec<V> {
        let [planes, rows, lanes] = self.dim;
        let tiling = self.store.tiling;
        let [plane_stride, row_stride, lane_stride] = tiling.local([rows * lanes, lanes, 1]);
        let mut all = huge::with_capacity(planes * rows * lanes);
        all.resize(planes * rows * lanes, unreached);
        let limit = self.limit;
        let convert =
            move |value: f64| select_unpredictable(value <= limit, convert(value), unreached);
        with_simd!(_simd => for block in &self.store.blocks.touched {
            let origin = block.origin;
            let len = tiling.extent_at(origin)[2];
            for (plane, row, slot) in block.all_rows() {
                let start = (origin[0] + plane) * plane_stride
                    + (origin[1] + row) * row_stride
                    + origin[2] * lane_stride;
                let values = self.store.blocks.rows[slot].values;
                match all[start..]
                    .first_chunk_mut()
                    .filter(|_| lane_stride == 1 && len == values.len())
                {
                    Some::<&mut [V; BLOCK]>(whole) =>
                        *whole = std::array::from_fn(|lane| convert(values[lane])),
                    None => (0..len)
                        .for_each(|lane| all[start + lane * lane_stride] = convert(values[lane])),
                }
            }
        });
        all
    }

    fn to_steps(&self, unreached: u32) -> Vec<u32> {
        // Adding 2⁵² leaves a whole number in the low bits. Unlike a cast, that can be vectorised.
        self.to_vec(unreached, |steps| (steps + (1_u64 << 52) as f64).to_bits() as u32)
    }

    fn to_costs(&self, unreached: f64) -> Vec<f64> {
        self.to_vec(unreached, |cost| cost)
    }
}

/// Voxels that follow each other along the last axis. `first` counts voxels in the order of their
/// positions.
#[derive(Clone, Copy)]
struct Run {
    first: u32,
    len: u32,
}

/// How far every voxel is from its nearest source: in `u32` steps from [`Bfs`](super::Bfs), or as
/// an `f64` cost from [`Dijkstra`](super::Dijkstra).
#[derive(Clone)]
pub struct Distances<D: Length = u32> {
    field: Field,
    length: PhantomData<D>,
}

/// How far every voxel is from its nearest goal, and which way to go. Any number of units can
/// follow one field.
#[derive(Clone)]
pub struct FlowField<D: Length = u32> {
    field: Field,
    length: PhantomData<D>,
}

/// The hidden lines that make `field` in a doc example, by the method `$search`.
macro_rules! example {
    ($search:literal) => {
        concat!(
            "# use brushfire::{Passable, ndarray::array, voxel::*};\n",
            "let hall = array![[[true, true, false]]];\n",
            "let field = Bfs::new(Passable(|open: &bool| *open)).",
            $search,
            "(&hall, [0, 0, 0]).unwrap();"
        )
    };
}

/// Writes the methods that the two kinds of field share. `$search` names the method that makes
/// each.
macro_rules! field_methods {
    ($($face:ident from $search:literal),+) => {$(
        impl<D: Length> $face<D> {
            pub(super) fn of(field: Field) -> Self {
                Self { field, length: PhantomData }
            }

            /// The size of the volume that was searched.
            ///
            /// ```
            #[doc = example!($search)]
            /// assert_eq!(field.dim(), (1, 1, 3));
            /// ```
            pub fn dim(&self) -> (usize, usize, usize) {
                self.field.dim.into()
            }

            /// The distance at `pos`, or `None` if it was not reached or is outside the volume.
            ///
            /// ```
            #[doc = example!($search)]
            /// assert_eq!((field.get([0, 0, 1]), field.get([0, 0, 2])), (Some(1), None));
            /// ```
            pub fn get(&self, pos: [usize; 3]) -> Option<D> {
                self.field.get(pos).map(|distance| D::from_cost(distance, Private))
            }

            /// The reached voxels with their distances, in the order of their positions.
            ///
            /// ```
            #[doc = example!($search)]
            /// assert!(field.iter().eq([([0, 0, 0], 0), ([0, 0, 1], 1)]));
            /// ```
            pub fn iter(&self) -> impl FusedIterator<Item = ([usize; 3], D)> + Clone {
                self.field.iter().map(|(pos, distance)| (pos, D::from_cost(distance, Private)))
            }

            /// The distances as an array, with `unreached` where there is none.
            ///
            /// ```
            #[doc = example!($search)]
            /// assert_eq!(field.to_array(99), array![[[0, 1, 99]]]);
            /// ```
            pub fn to_array(&self, unreached: D) -> Array3<D> {
                let all = unreached.select(
                    |steps| self.field.to_steps(steps),
                    |cost| self.field.to_costs(cost),
                    Private
                );
                Array3::from_shape_vec(self.dim(), all)
                    .expect("there is a distance for every voxel")
            }

            /// An array of what `convert` makes of each voxel's distance. It gets `None` for a
            /// voxel that was not reached. No array of the distances themselves is made.
            ///
            /// ```
            #[doc = example!($search)]
            /// assert_eq!(field.map_to_array(|steps| steps.is_some()), array![[[true, true, false]]]);
            /// ```
            pub fn map_to_array<U>(&self, mut convert: impl FnMut(Option<D>) -> U) -> Array3<U> {
                Array3::from_shape_fn(self.dim(), |pos| convert(self.get(pos.into())))
            }
        }

        /// Fields are equal if their sizes and distances are. Their choices among equal paths may
        /// differ.
        impl<D: Length> PartialEq for $face<D> {
            fn eq(&self, other: &Self) -> bool {
                self.dim() == other.dim() && self.iter().eq(other.iter())
            }
        }

        impl<D: Length> fmt::Debug for $face<D> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(concat!(stringify!($face), " "))?;
                f.debug_map().entries(self.iter()).finish()
            }
        }
    )+};
}

field_methods!(Distances from "distances", FlowField from "flow_field");

impl<D: Length> Distances<D> {
    /// The voxel before `pos` on [`path_to`](Self::path_to). `None` at a source, and where no
    /// source reaches.
    ///
    /// ```
    #[doc = example!("distances")]
    /// assert_eq!(field.previous([0, 0, 1]), Some([0, 0, 0]));
    /// ```
    pub fn previous(&self, pos: [usize; 3]) -> Option<[usize; 3]> {
        self.field.parent(pos)
    }

    /// A shortest path from the nearest source to `pos`, if it was reached.
    ///
    /// ```
    #[doc = example!("distances")]
    /// assert_eq!(field.path_to([0, 0, 1]).unwrap().start(), [0, 0, 0]);
    /// ```
    pub fn path_to(&self, pos: [usize; 3]) -> Option<Path> {
        let (mut voxels, cost) = self.field.trace(pos)?;
        voxels.reverse();
        Some(Path::new(voxels, cost))
    }
}

impl<D: Length> FlowField<D> {
    /// The voxel to step to from `pos`. `None` at a goal, and where no goal can be reached.
    ///
    /// ```
    #[doc = example!("flow_field")]
    /// assert_eq!(field.next([0, 0, 1]), Some([0, 0, 0]));
    /// ```
    pub fn next(&self, pos: [usize; 3]) -> Option<[usize; 3]> {
        self.field.parent(pos)
    }

    /// The path that [`next`](Self::next) follows from `pos` to its nearest goal, if it has one.
    ///
    /// ```
    #[doc = example!("flow_field")]
    /// assert_eq!(field.path_from([0, 0, 1]).unwrap().end(), [0, 0, 0]);
    /// ```
    pub fn path_from(&self, pos: [usize; 3]) -> Option<Path> {
        self.field.trace(pos).map(|(voxels, cost)| Path::new(voxels, cost))
    }
}
