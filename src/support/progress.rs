//! Tells a user how far a long search has got, and lets them stop it.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use crate::Error;

/// A user's callback.
pub(crate) type ProgressCallback<'a> = &'a mut dyn FnMut(usize) -> ControlFlow<()>;

/// What a search calls with the cells that it has reached. If it fails, the search must stop.
pub(crate) type Progress<'a> = &'a dyn Fn(usize) -> Result<(), Error>;

/// Runs `search` with a [`Progress`] that calls `callback`. The callback's counts never fall, even
/// if a kernel starts again, and never exceed `cells`. It is not called again once it has asked to
/// stop.
#[inline]
pub(crate) fn with_progress<O>(
    cells: usize,
    callback: ProgressCallback<'_>,
    search: impl FnOnce(Progress<'_>) -> O,
) -> O {
    let callback = RefCell::new(callback);
    let most = Cell::new(Some(0));
    search(&|reached| {
        let count = most.get().ok_or(Error::Cancelled)?.max(reached.min(cells));
        most.set(callback.borrow_mut()(count).is_continue().then_some(count));
        most.get().map(drop).ok_or(Error::Cancelled)
    })
}
