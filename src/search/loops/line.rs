//! A field of costs on a grid of one row or one column.
//!
//! A path there runs straight from a root, so a walk each way from each root finds every cost, with no open
//! list. It is a loop of its own because the `kernels` benchmark shows it to be far faster than the best-first loop.

use crate::geometry::{EAST, KING, NORTH, SOUTH, WEST, opposite};
use crate::search::{Query, Until};
use crate::space::Graph;
use crate::storage::{BLOCK, CellLabels, Label, Labels, Parent};
use crate::values::Pos;

/// The labels of a field, if the graph is a line. `None` too for a cost that is not valid or that
/// overflows, which the best-first loop then reports.
pub(crate) fn field_on_line(graph: &Graph<'_>, query: Query<'_>) -> Option<CellLabels<f64>> {
    let layout = graph.board.layout;
    let moves = &graph.board.moves;
    let has_only_near_steps =
        moves.are_adjacent() && moves.wrap.is_none() && graph.links().is_empty();
    let [backwards, onwards] = match layout.dim() {
        _ if query.until != Until::Exhausted || !has_only_near_steps => return None,
        (1, _) => [WEST, EAST],
        (_, 1) => [NORTH, SOUTH],
        _ => return None,
    };

    let mut labels = CellLabels::new(layout);
    for (root, seed) in query.seeded_roots().filter(|&(_, seed)| seed <= query.limit) {
        labels.set(root, Label::new(seed, Parent::ROOT), root);
    }
    // A walk that passes a root leaves it nothing to add. So in this order, no cell is passed twice.
    for &root in query.roots {
        walk(graph, &mut labels, root, onwards, query.limit)?;
    }
    for &root in query.roots.iter().rev() {
        walk(graph, &mut labels, root, backwards, query.limit)?;
    }
    Some(labels)
}

/// Lowers the costs from `cell` on a heading, for as long as they fall. `None` at a bad cost.
fn walk(
    graph: &Graph<'_>,
    labels: &mut CellLabels<f64>,
    mut cell: u32,
    heading: usize,
    limit: f64,
) -> Option<()> {
    let layout = graph.board.layout;
    let delta = layout.delta(KING[heading]) as i32;
    let length = graph.length_on(heading);
    let parent = Parent(graph.board.orient(heading) as u8);
    let Some(mut cost) = labels.get(cell).reached() else { return Some(()) };
    // Most walks among many roots end at once, so the first step is read alone.
    let mut wants_many = false;
    loop {
        let stretch = Stretch::read(graph, layout.pos(cell as usize), heading, wants_many)?;
        wants_many = true;
        for &rate in &stretch.rates[..stretch.len] {
            let next = cell.wrapping_add_signed(delta);
            cost += rate * length;
            if cost == f64::INFINITY && rate < f64::INFINITY {
                return None;
            } else if cost > limit || cost >= labels.get(next).distance {
                return Some(());
            }
            labels.set(next, Label::new(cost, parent), cell);
            cell = next;
        }
    }
}

/// The rates of the next few steps of a walk.
struct Stretch {
    rates: [f64; BLOCK],
    len: usize,
}

impl Stretch {
    /// `None` if any of these steps has a rate that is not valid, or any of the steps back, which the best-first
    /// loop would report too. The reader takes many steps at once only along a row.
    #[inline]
    fn read(graph: &Graph<'_>, first: Pos, heading: usize, wants_many: bool) -> Option<Self> {
        let (down, right) = KING[heading];
        let last = first.shifted((0, right * BLOCK as isize));
        let mut rates = [[f64::INFINITY; BLOCK]; 2];
        let len = if wants_many && down == 0 && graph.board.layout.contains(last) {
            // The reader takes the steps from left to right.
            let leftmost = first.min(last);
            for (side, rates) in [heading, opposite(heading)].into_iter().zip(&mut rates) {
                let start = leftmost.shifted((0, isize::from(side == WEST)));
                let steps = graph.parallel_steps(start, side);
                graph.reader.rates_in_rows(&steps, 1, std::slice::from_mut(rates));
            }
            if heading == WEST {
                rates[0].reverse();
            }
            BLOCK
        } else {
            let next = first.shifted(KING[heading]);
            if graph.board.layout.contains(next) {
                let rate = |from: Pos, heading: usize| {
                    let step = graph.step_by_move(from, graph.board.orient(heading));
                    step.map_or(f64::INFINITY, |step| step.rate)
                };
                rates[0][0] = rate(first, heading);
                rates[1][0] = rate(next, opposite(heading));
            }
            1
        };
        let invalid = rates
            .as_flattened()
            .iter()
            .filter(|&&rate| !(graph.least_valid_rate..).contains(&rate));
        (invalid.count() == 0).then_some(Self { rates: rates[0], len })
    }
}
