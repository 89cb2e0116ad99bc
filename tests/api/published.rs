//! The published lengths of the Moving AI benchmarks.

use std::fs;

use brushfire::movingai::{self, Scenario, Tile};
use brushfire::{AStar, ByTerrain, Grid, Moves, Path, Router, Uniform};

use crate::{read, real_data};

/// Each scenario file's map and queries.
fn benchmarks() -> Vec<(Grid<Tile>, Vec<Scenario>)> {
    let folders = ["speed", "formats"].map(|name| real_data("data/movingai").join(name));
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let files = files.map(|entry| entry.unwrap().path());
    let benchmark = |file: std::path::PathBuf| {
        let scenarios = movingai::parse_scenarios(&read(&file)).unwrap();
        let map = file.with_file_name(scenarios[0].map.rsplit('/').next().unwrap());
        (movingai::parse_map(&read(map)).unwrap(), scenarios)
    };
    files.filter(|file| file.extension().is_some_and(|end| end == "scen")).map(benchmark).collect()
}

fn check(scenario: &Scenario, path: &Path) {
    assert_eq!((path.start(), path.end()), (scenario.start, scenario.goal));
    assert!((path.cost() - scenario.length).abs() <= movingai::TOLERANCE, "{scenario:?}");
}

#[test]
#[ignore = "needs the Moving AI files in BRUSHFIRE_DATA"]
fn astar_matches_an_even_sample() {
    let (astar, mut count) = (AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT), 0);
    for (map, scenarios) in benchmarks() {
        for scenario in scenarios.iter().step_by(scenarios.len() / 50) {
            check(scenario, &astar.path(&map, scenario.start, scenario.goal).unwrap().unwrap());
            count += 1;
        }
    }
    assert!(count >= 650);
}

#[test]
#[ignore = "needs the Moving AI files in BRUSHFIRE_DATA"]
fn the_router_matches_them_all() {
    let mut count = 0;
    for (map, scenarios) in benchmarks() {
        let router = Router::new(&map, Tile::is_land, Moves::EIGHT).unwrap();
        for scenario in &scenarios {
            let path = router.path(scenario.start, scenario.goal).unwrap().unwrap();
            check(scenario, &path);
            assert!(router.is_clear(&path));
            count += 1;
        }
    }
    assert!(count > 30_000);
}
