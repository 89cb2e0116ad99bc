//! Lines at any angle against `polyanya`, on a mesh that it has triangulated, merged and baked
//! beforehand.

use std::cell::LazyCell;

use brushfire::{Grid, Pos};
use glam::Vec2;
use polyanya::geo::{Contains, Point, Polygon, Rect, Simplify, unary_union};
use polyanya::{Mesh, Triangulation};

use crate::common::contest::Arena;
use crate::common::maps::Map;
use crate::jobs::lines::{lengths, prepare};

/// Its coordinates are `f32`.
const TOLERANCE: f64 = 1e-3;

pub fn run(arena: &mut Arena, maps: &[Map]) {
    for map in maps {
        let router = LazyCell::new(|| prepare(&map.grid));
        let meshes = LazyCell::new(|| Meshes::new(map));
        let agree = |theirs: Vec<f64>| {
            for (theirs, ours) in theirs.into_iter().zip(lengths(&router, map)) {
                assert!((theirs - ours).abs() <= TOLERANCE * ours, "{theirs} is not {ours}");
            }
        };
        arena
            .contest("crates: any angle", &map.name, map.queries.len())
            .enter("AnyAngleRouter", || lengths(&router, map), Vec::from)
            .time("polyanya", || meshes.lengths(map), agree);
    }
}

/// A mesh for each connected area that has a query.
struct Meshes {
    meshes: Vec<Mesh>,
    mesh_by_query: Vec<usize>,
}

impl Meshes {
    fn new(map: &Map) -> Self {
        let holds = |area: &Polygon<f32>, pos| area.contains(&Point::from(centre(pos).to_array()));
        let mut areas = unary_union(&runs_of_floor(&map.grid)).0;
        areas.retain(|area| map.queries.iter().any(|&(from, _)| holds(area, from)));
        let mesh_by_query =
            map.each(|from, _| areas.iter().position(|area| holds(area, from)).unwrap());
        Self { meshes: areas.iter().map(mesh).collect(), mesh_by_query }
    }

    fn lengths(&self, map: &Map) -> Vec<f64> {
        let length = |(&(from, to), &mesh): (&(Pos, Pos), &usize)| {
            f64::from(self.meshes[mesh].path(centre(from), centre(to)).unwrap().length)
        };
        map.queries.iter().zip(&self.mesh_by_query).map(length).collect()
    }
}

fn mesh(area: &Polygon<f32>) -> Mesh {
    // This drops only the points in the middle of a straight side.
    let outline = area.simplify(1e-4);
    let mut mesh = Triangulation::from_geo_polygon(outline).as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();
    mesh
}

fn runs_of_floor(grid: &Grid<bool>) -> Vec<Polygon<f32>> {
    let mut runs = Vec::new();
    for (row, cells) in grid.view().rows().into_iter().enumerate() {
        let top = row as f32;
        let mut left = 0.0;
        for run in cells.to_vec().chunk_by(PartialEq::eq) {
            let right = left + run.len() as f32;
            if run[0] {
                runs.push(Rect::new((left, top), (right, top + 1.0)).to_polygon());
            }
            left = right;
        }
    }
    runs
}

fn centre(pos: Pos) -> Vec2 {
    Vec2::new(pos.col as f32 + 0.5, pos.row as f32 + 0.5)
}
