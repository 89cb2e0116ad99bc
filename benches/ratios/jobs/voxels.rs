//! Fields in three dimensions.

use brushfire::ndarray::{ArrayView3, ShapeBuilder};
use brushfire::voxel::{AStar, Bfs, Dijkstra, Moves};
use brushfire::{CellCost, Passable};

use crate::common::contest::Arena;
use crate::common::volumes::{heap_search, middle, noise, pores, queue_search, smooth};

const SIDE: usize = 128;

pub fn run(arena: &mut Arena) {
    let toll = CellCost(|cost: &f32| Some(*cost));
    for (name, volume) in [("smooth", smooth(SIDE)), ("noise", noise(SIDE)), ("pores", pores(SIDE))]
    {
        let source = middle(&volume);
        let field = |moves| {
            Dijkstra::new(toll)
                .moves(moves)
                .distances(&volume, source)
                .unwrap()
                .to_array(f64::INFINITY)
        };
        arena
            .contest("voxel field, six ways", name, 1)
            .enter("Dijkstra", || field(Moves::SIX), Vec::from_iter)
            .enter("binary heap", || heap_search::<6, false>(&volume, source), Vec::from);
        let by_hand =
            if name == "pores" { heap_search::<26, true> } else { heap_search::<26, false> };
        arena
            .contest("voxel field, 26 ways", name, 1)
            .enter("Dijkstra", || field(Moves::TWENTY_SIX), Vec::from_iter)
            .enter("binary heap", || by_hand(&volume, source), Vec::from);
    }

    let volume = pores(SIDE);
    let source = middle(&volume);
    let is_open = volume.mapv(f32::is_finite);
    let bfs = Bfs::new(Passable(|open: &bool| *open));
    arena
        .contest("voxel steps, six ways", "pores", 1)
        .enter(
            "Bfs",
            || bfs.distances(&is_open, source).unwrap().to_array(u32::MAX),
            |steps| steps.iter().map(|&steps| steps.into()).collect(),
        )
        .enter(
            "VecDeque",
            || queue_search(&is_open, source),
            |steps| steps.iter().map(|&steps| steps.into()).collect(),
        );

    // With strides of 0, one voxel fills a volume of any size.
    let short_path = |side: usize| {
        let volume = ArrayView3::from_shape([side; 3].strides([0; 3]), &[1.0]).unwrap();
        AStar::new(toll, 1.0)
            .moves(Moves::TWENTY_SIX)
            .path(&volume, [40; 3], [50, 45, 42])
            .unwrap()
            .unwrap()
            .cost()
    };
    arena
        .contest("voxel path, short", "11 voxels", 1)
        .enter("in 100³", || short_path(100), |cost| vec![cost])
        .enter("in 1000³", || short_path(1000), |cost| vec![cost]);
}
