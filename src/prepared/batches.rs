//! Batches of edits and of queries. A whole batch is checked before any of it is carried out.

use crate::Error;
use crate::grid::{Layout, Pos};
use crate::support::event;

/// Collects the edits, with each value converted by `check`. Fails at the first edit that is
/// outside the map, or whose value `check` refuses.
pub(crate) fn checked_edits<V, W>(
    layout: Layout,
    edits: impl IntoIterator<Item = (impl Into<Pos>, V)>,
    check: impl Fn(Pos, V) -> Result<W, Error>,
) -> Result<Vec<(Pos, W)>, Error> {
    let edits = edits.into_iter();
    let mut checked = Vec::with_capacity(edits.size_hint().0.min(layout.len()));
    for (pos, value) in edits {
        let pos = pos.into();
        layout.check(&[pos])?;
        checked.push((pos, check(pos, value)?));
    }
    Ok(checked)
}

/// Whether more than `most_repairs` of the edits differ from the `current` map, so that rebuilding
/// a router is quicker than repairing it. A single edit never counts as a large batch.
pub(crate) fn is_large_batch<V: PartialEq>(
    edits: &[(Pos, V)],
    current: impl Fn(Pos) -> V,
    most_repairs: usize,
) -> bool {
    let changes = edits.iter().filter(|(pos, value)| current(*pos) != *value).count();
    let is_large = changes > most_repairs.max(1);
    if is_large {
        event!("router: preparing afresh, since {changes} cells change");
    }
    is_large
}

/// Returns the `answer` to each query, found on rayon's threads. Every start and goal is checked
/// first, so that the error does not depend on which thread runs first.
#[cfg(feature = "rayon")]
pub(crate) fn answers_in_parallel<P: Copy + Sync, A: Send>(
    queries: &[(P, P)],
    check: impl Fn(P) -> Result<(), Error>,
    answer: impl Fn(P, P) -> Result<A, Error> + Sync,
) -> Result<Vec<A>, Error> {
    use rayon::prelude::*;
    queries.iter().try_for_each(|&(from, to)| check(from).and(check(to)))?;
    queries.par_iter().map(|&(from, to)| answer(from, to)).collect()
}
