//! Runs the kernel for cost surfaces, and reports the costs that it could not use.

use super::{EikonalKernel, SurfaceBlock, Values};
use crate::Error;
use crate::grid::{BLOCK, Pos, Tiling};
use crate::kernels::Block;
use crate::kernels::blocks::Sweep;
use crate::moves::KING;
use crate::search::{Graph, OpenGround, Query};
use crate::support::Sparse;

/// Computes the surface's values. The graph must use [`MeanCost`](crate::MeanCost) and eight moves,
/// and let a diagonal cut one corner.
pub(crate) fn cost_surface(graph: &Graph<'_>, query: Query<'_>) -> Result<Values, Error> {
    let board = &graph.board;
    let mut sweep = Sweep::new(EikonalKernel::new(&board.moves), board.layout, query);
    let visits = query.cells_per_report() / (BLOCK * BLOCK);
    loop {
        // This kernel gives up only for lack of memory.
        let outcome = sweep
            .advance(graph, query, &OpenGround::NONE, visits)
            .map_err(|_| board.layout.too_large())?;
        query.report(sweep.cells_touched())?;
        if outcome.is_ready() {
            break;
        }
    }
    let blocks = sweep.blocks.store;
    for suspect in sweep.kernel.suspects {
        let suspect = board.layout.pos(suspect as usize);
        for pos in
            KING.into_iter().chain([(0, 0)]).filter_map(|offset| board.shift(suspect, offset))
        {
            check_steps(graph, &blocks, pos, query.limit)?;
        }
    }
    Ok(Values { board: board.clone(), blocks, limit: query.limit.min(f64::MAX) })
}

/// Fails if `pos` was reached and a step out of it has an invalid cost, or if an overflow left the
/// step's head unreached.
fn check_steps(
    graph: &Graph<'_>,
    blocks: &Sparse<SurfaceBlock>,
    pos: Pos,
    limit: f64,
) -> Result<(), Error> {
    let layout = graph.board.layout;
    let value = |pos: Pos| blocks.get(Tiling::of(layout).index(pos)).distance(pos);
    let mut outcome = Ok(());
    if value(pos) <= limit.min(f64::MAX) {
        graph.for_each_step(layout.index(pos) as u32, |step| {
            let head = layout.pos(step.head as usize);
            if !graph.has_valid_rate(&step) {
                outcome = Err(graph.cost_error(step.tail, step.head, step.rate));
            } else if outcome.is_ok() && value(head) == f64::INFINITY && limit == f64::INFINITY {
                outcome = Err(Error::CostOverflow { pos: head });
            }
        });
    }
    outcome
}
