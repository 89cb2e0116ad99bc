//! The steps around a cost distance on a large raster.

use std::cell::LazyCell;
use std::ops::ControlFlow;

use brushfire::ndarray::Array2;
use brushfire::{Dijkstra, Eikonal, Grid, MeanCost, Moves, Pos};

use crate::common::contest::Arena;
use crate::common::terrain::{banded, terrain, toll};

const SIDE: usize = 2000;
const SITES: usize = 20;

pub fn run(arena: &mut Arena) {
    let tolls =
        LazyCell::new(|| banded(&Grid::from_elem((SIDE, SIDE), true).unwrap(), &terrain().1));
    let mut rng = fastrand::Rng::with_seed(4);
    let sites = &[(); SITES].map(|()| Pos::new(rng.usize(..SIDE), rng.usize(..SIDE)));
    let carry_on = |_| ControlFlow::Continue(());
    let narrow = |cost: Option<f64>| cost.map_or(-1.0, |cost| cost as f32);
    let has_all_sites = |(found, zones): (Vec<Pos>, Array2<u32>)| {
        assert!(found.len() == SITES && zones.iter().all(|&zone| zone < SITES as u32));
    };
    let is_all_reached = |costs: Array2<f32>| assert!(costs.iter().all(|&cost| cost >= 0.0));

    macro_rules! race {
        ($name:literal, $engine:expr) => {
            let engine = $engine;
            let search = || engine.distances(&tolls, sites).unwrap();
            let reported = || engine.distances_with_progress(&tolls, sites, carry_on).unwrap();
            let field = LazyCell::new(search);
            arena
                .contest("large raster, as shares of the search", $name, 1)
                .time("distances", search, |other| assert!(other == *field))
                .time("with progress", reported, |other| assert!(other == *field))
                .time("zones", || field.zones(), has_all_sites)
                .time("map_to_array", || field.map_to_array(narrow), is_all_reached);
        };
    }
    race!("Dijkstra", Dijkstra::new(MeanCost(toll)).moves(Moves::EIGHT));
    race!("Eikonal", Eikonal::new(toll));
}
