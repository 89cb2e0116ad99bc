//! The map as a resource. This is the only file that sees brushfire's rows and columns: the rest of
//! the game speaks of tiles as `UVec2`, and of points in the world as `Vec2`.

use bevy_ecs::prelude::Resource;
use bevy_math::{UVec2, Vec2};
use brushfire::{Error, Grid, Moves, Pos, Router};

/// The width of a tile in world units.
const TILE_SIZE: f32 = 16.0;

#[derive(Resource)]
pub struct Map(Router);

impl Map {
    /// Reads a level in which `#` is a wall.
    pub fn parse(level: &str) -> Result<Self, Error> {
        let tiles: Grid<char> = level.parse()?;
        Router::new(&tiles, |tile| *tile != '#', Moves::EIGHT).map(Self)
    }

    /// Returns the tiles of a shortest path, including both ends.
    pub fn path(&self, from: UVec2, to: UVec2) -> Result<Option<Vec<UVec2>>, Error> {
        let path = self.0.path(pos(from), pos(to))?;
        Ok(path.map(|path| path.cells().iter().copied().map(tile).collect()))
    }

    pub fn can_walk(&self, tiles: &[UVec2]) -> bool {
        self.0.can_walk(&Vec::from_iter(tiles.iter().copied().map(pos)))
    }

    /// Opens each tile that is paired with `true`, and shuts the others.
    pub fn edit(&mut self, edits: impl Iterator<Item = (UVec2, bool)>) -> Result<(), Error> {
        self.0.set_many(edits.map(|(tile, is_open)| (pos(tile), is_open)))
    }
}

/// Bevy's y points up and rows count down, but a search does not care, so y is simply the row.
fn pos(tile: UVec2) -> Pos {
    Pos::from_xy(tile.x as usize, tile.y as usize)
}

fn tile(pos: Pos) -> UVec2 {
    UVec2::new(pos.col as u32, pos.row as u32)
}

pub fn centre(tile: UVec2) -> Vec2 {
    (tile.as_vec2() + 0.5) * TILE_SIZE
}

/// Returns `None` for a point to the left of the map or below it.
pub fn tile_at(point: Vec2) -> Option<UVec2> {
    point.cmpge(Vec2::ZERO).all().then(|| (point / TILE_SIZE).as_uvec2())
}
