//! A block's values together with those of the ring of cells around it.

use super::sides::LAST;
use crate::grid::{BLOCK, Layout, Pos, Tiling};
use crate::moves::KING;
use crate::support::Sparse;

/// The width and height of a block with its ring.
pub(crate) const RINGED: usize = BLOCK + 2;

/// Rows and columns count from the ring's top left cell.
pub(crate) type Ringed<V> = [[V; RINGED]; RINGED];

/// The eight blocks around the one at `origin`, in the order of [`KING`]. Those off the grid are
/// blank.
pub(crate) fn blocks_around<B: Copy>(blocks: &Sparse<B>, layout: Layout, origin: Pos) -> [&B; 8] {
    let blank = &blocks.items[0];
    let mut around = [blank; 8];
    for (block, (down, right)) in around.iter_mut().zip(KING) {
        let beyond = origin.shifted((down * BLOCK as isize, right * BLOCK as isize));
        if layout.contains(beyond) {
            *block = blocks.get(Tiling::of(layout).index(beyond));
        }
    }
    around
}

/// Fills `ringed` with the values that `part` selects from the block `home`, and from the adjacent
/// cells of the blocks `around` it.
#[inline(always)]
pub(crate) fn gather<B, V: Copy>(
    home: &B,
    around: [&B; 8],
    part: impl Fn(&B) -> &[[V; BLOCK]; BLOCK],
    ringed: &mut Ringed<V>,
) {
    let [north, south, west, east, north_west, north_east, south_west, south_east] =
        around.map(&part);
    let set_row = |row: &mut [V; RINGED], left: V, middle: &[V; BLOCK], right: V| {
        row[0] = left;
        row[1..=BLOCK].copy_from_slice(middle);
        row[BLOCK + 1] = right;
    };
    set_row(&mut ringed[0], north_west[LAST][LAST], &north[LAST], north_east[LAST][0]);
    for (row, middle) in part(home).iter().enumerate() {
        set_row(&mut ringed[1 + row], west[row][LAST], middle, east[row][0]);
    }
    set_row(&mut ringed[BLOCK + 1], south_west[0][LAST], &south[0], south_east[0][0]);
}
