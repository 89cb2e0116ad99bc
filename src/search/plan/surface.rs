//! Runs the kernel for cost surfaces, and reports the costs that it could not use.

use crate::geometry::KING;
use crate::search::blocks::{EikonalKernel, Sweep};
use crate::search::{OpenGround, Query, Tree};
use crate::space::Graph;
use crate::storage::{Block, CostBlock, Sparse, Store, Tiling};
use crate::values::{Error, Pos};

/// The graph must be that of [`MeanCost`](crate::MeanCost), eight ways, where a diagonal may cut one corner.
/// The tree's parents are [`Upwind`](crate::search::blocks::Upwind) records.
pub(crate) fn cost_surface(graph: &Graph<'_>, query: Query<'_>) -> Result<Tree, Error> {
    let board = &graph.board;
    let mut sweep = Sweep::new(EikonalKernel::new(&board.moves), board.layout, query);
    // This kernel gives up only for lack of memory.
    while sweep
        .advance(graph, query, &OpenGround::NONE, usize::MAX)
        .map_err(|_| board.layout.too_large())?
        .is_pending()
    {}
    let blocks = sweep.blocks.store;
    for suspect in sweep.kernel.suspects {
        let suspect = board.layout.pos(suspect as usize);
        for pos in
            KING.into_iter().chain([(0, 0)]).filter_map(|offset| board.shift(suspect, offset))
        {
            check_steps(graph, &blocks, pos, query.limit)?;
        }
    }
    Ok(*Tree::new(board, Store::CostBlocks { blocks, limit: query.limit.min(f64::MAX) }))
}

/// Fails if a step out of a reached cell has a bad cost, or leaves a cell out by overflowing.
fn check_steps(
    graph: &Graph<'_>,
    blocks: &Sparse<CostBlock>,
    pos: Pos,
    limit: f64,
) -> Result<(), Error> {
    let layout = graph.board.layout;
    let value = |pos: Pos| blocks.get(Tiling::of(layout).index(pos)).distance(pos);
    let mut outcome = Ok(());
    if value(pos) <= limit.min(f64::MAX) {
        graph.for_each_step(layout.index(pos) as u32, |step| {
            let far = layout.pos(step.far as usize);
            if !graph.has_valid_rate(&step) {
                outcome = Err(graph.cost_error(step.near, step.far, step.rate));
            } else if outcome.is_ok() && value(far) == f64::INFINITY && limit == f64::INFINITY {
                outcome = Err(Error::CostOverflow { pos: far });
            }
        });
    }
    outcome
}
