//! The walk up a chain of parents.

/// Appends `end` and its ancestors to `nodes`, in that order, for as long as `parent` gives any.
#[inline(always)]
pub(crate) fn trace_into<N: Copy>(
    nodes: &mut Vec<N>,
    end: N,
    mut parent: impl FnMut(N) -> Option<N>,
) {
    let mut next = Some(end);
    while let Some(node) = next {
        nodes.push(node);
        next = parent(node);
    }
}

/// Returns `end` and its ancestors as a new list. `expected_steps` is an estimate of the number of
/// ancestors.
#[inline(always)]
pub(crate) fn trace<N: Copy>(
    end: N,
    expected_steps: usize,
    parent: impl FnMut(N) -> Option<N>,
) -> Vec<N> {
    // This is large enough that a short path is never reallocated.
    const LEAST_CAPACITY: usize = 8;
    let mut nodes = Vec::with_capacity(LEAST_CAPACITY.max(expected_steps + 1));
    trace_into(&mut nodes, end, parent);
    nodes
}
