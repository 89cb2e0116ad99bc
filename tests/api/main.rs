//! The crate as its users see it. The kernels' property tests are beside the kernels.

mod bfs;
mod boards;
mod effort;
mod floors;
mod grid;
mod hill;
mod paused;
mod published;
mod rasters;
mod readers;
mod repair;
mod rounding;
#[cfg(feature = "serde")]
mod stored;
mod tools;
mod weighted;

#[path = "../../src/testing/inputs.rs"]
mod inputs;

use inputs::*;

#[test]
fn public_types_can_cross_threads() {
    use brushfire::*;

    fn sent<V: Send + Sync>(value: V) -> V {
        std::thread::scope(|scope| scope.spawn(|| value).join().unwrap())
    }
    let (floor, bfs) = (sent(Grid::from_elem((2, 2), true).unwrap()), sent(Bfs::new(ByTerrain)));
    assert_eq!(sent(bfs.frontiers(&floor, (0, 0)).unwrap()).count(), 3);
    assert_eq!(sent(bfs.regions(&floor)).unwrap().count(), 1);
    assert_eq!(sent(bfs.all_shortest(&floor, (0, 0), (1, 1))).unwrap().unwrap().count(), Some(2));
    assert_eq!(sent(bfs.distances(&floor, (0, 0))), bfs.max_steps(2).distances(&floor, (0, 0)));
    assert_ne!(sent(bfs.flow_field(&floor, (0, 0))), bfs.max_steps(1).flow_field(&floor, (0, 0)));
    let router = sent(Router::new(&floor, |open| *open, Moves::FOUR).unwrap());
    let astar = sent(AStar::new(Uniform(ByTerrain), 1.0));
    assert_eq!(sent(router.path((0, 0), (0, 1))), astar.path(&floor, (0, 0), (0, 1)));
}

#[test]
fn searches_in_progress_keep_their_auto_traits() {
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use brushfire::*;

    fn is_plain_data<V: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(value: V) -> V {
        value
    }
    let floor = Grid::from_elem((2, 2), true).unwrap();
    let pending = AStar::new(Uniform(ByTerrain), 1.0).start(&floor, (0, 0), (1, 1)).unwrap();
    assert!(is_plain_data(pending).advance(&floor, 9).unwrap().is_ready());
    assert_eq!(is_plain_data(Bfs::new(ByTerrain).frontiers(&floor, (0, 0)).unwrap()).count(), 3);
}
