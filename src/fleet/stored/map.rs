//! The stored form of a fleet's map.

use super::{Damage, StoredCell};
use crate::fleet::Fleet;
use crate::fleet::roadmap::{ALL_LAYERS, Roadmap, checked_rate};
use crate::grid::Grid;
use crate::moves::{Corners, Hex, KING, Moves};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredMap {
    rows: usize,
    cols: usize,
    moves: String,
    /// A cell's height and width, or `None` if every step has length 1.
    cell_size: Option<[f32; 2]>,
    /// Whether each cell is open, in reading order.
    open: Vec<bool>,
    /// For each cell and then each direction, the step's rate, or `None` if it is forbidden. The
    /// list is empty if no cost has been set.
    costs: Vec<Option<f32>>,
    /// Each cell's layers. The list is empty if no layers have been set.
    layers: Vec<u32>,
    links: Vec<[StoredCell; 2]>,
}

const NAMED_MOVES: [(&str, Moves); 8] = [
    ("four", Moves::FOUR),
    ("eight_avoid", Moves::eight(Corners::Avoid)),
    ("eight_cut", Moves::eight(Corners::Cut)),
    ("eight_squeeze", Moves::eight(Corners::Squeeze)),
    ("hex_odd_rows", Moves::hex(Hex::OddRows)),
    ("hex_even_rows", Moves::hex(Hex::EvenRows)),
    ("hex_odd_cols", Moves::hex(Hex::OddCols)),
    ("hex_even_cols", Moves::hex(Hex::EvenCols)),
];

impl StoredMap {
    pub fn of(roadmap: &Roadmap) -> Self {
        let (layout, moves) = (roadmap.layout(), roadmap.moves);
        let cells = || layout.positions().map(|pos| layout.index(pos));
        let rates = cells().filter_map(|cell| {
            roadmap.rates.get(cell * roadmap.directions..)?.get(..roadmap.directions)
        });
        let name = NAMED_MOVES.iter().find(|(_, named)| named.pattern == moves.pattern);
        let links = roadmap.link_ends.iter().filter(|[tail, head]| tail < head);
        Self {
            rows: layout.rows,
            cols: layout.cols,
            moves: name.expect("a fleet has no other moves").0.to_owned(),
            cell_size: (moves != moves.unit_lengths())
                .then(|| [(1, 0), (0, 1)].map(|offset| moves.length(offset) as f32)),
            open: roadmap.open_cells.iter().map(|(_, &is_open)| is_open).collect(),
            costs: rates.flatten().map(|&rate| rate.is_finite().then_some(rate)).collect(),
            layers: cells().filter_map(|cell| roadmap.layers.get(cell).copied()).collect(),
            links: links.map(|ends| ends.map(|cell| StoredCell::of(roadmap, cell))).collect(),
        }
    }

    /// A fleet on this map, with no agents.
    pub fn load(self) -> Result<Fleet, Damage> {
        let named = NAMED_MOVES.iter().find(|(name, _)| *name == self.moves);
        let moves = named.ok_or_else(|| format!("there are no moves called {:?}", self.moves))?.1;
        let moves = match self.cell_size {
            Some([height, width]) => moves.cell_size(height.into(), width.into())?,
            None => moves.unit_lengths(),
        };
        let open_cells = Grid::from_vec((self.rows, self.cols), self.open)?;
        let (layout, directions) = (open_cells.layout(), moves.count());
        let count = self.rows * self.cols;
        if !self.costs.is_empty() && count.checked_mul(directions) != Some(self.costs.len()) {
            return Err("the number of costs does not suit the map".into());
        } else if ![0, count].contains(&self.layers.len()) {
            return Err("the number of layers does not suit the map".into());
        }
        let mut rates =
            vec![1.0; if self.costs.is_empty() { 0 } else { directions * layout.len() }];
        for (pos, costs) in layout.positions().zip(self.costs.chunks(directions)) {
            for (direction, cost) in costs.iter().enumerate() {
                let cost = cost.map_or(f64::INFINITY, f64::from);
                rates[layout.index(pos) * directions + direction] =
                    checked_rate(pos, pos.offset(KING[direction]).unwrap_or(pos), cost)?;
            }
        }
        let mut layers = vec![ALL_LAYERS; if self.layers.is_empty() { 0 } else { layout.len() }];
        for (pos, stored) in layout.positions().zip(self.layers) {
            layers[layout.index(pos)] = stored;
        }
        let mut fleet = Fleet::on_map(open_cells, &moves, rates, layers)?;
        let mut links = Vec::new();
        for [a, b] in self.links {
            links.push([a.load(&fleet.roadmap)?, b.load(&fleet.roadmap)?]);
        }
        if links.iter().any(|[a, b]| a == b) {
            return Err("a link joins a cell to itself".into());
        }
        fleet.roadmap.set_linked(&links, true);
        Ok(fleet)
    }
}
