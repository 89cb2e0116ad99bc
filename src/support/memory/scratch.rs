//! Working memory that a thread keeps between searches.
//!
//! A search takes its buffers out of the thread's pool and owns them until it ends. So if a user's
//! rule starts a nested search, that search gets other buffers. Buffers are wiped when they return
//! to the pool, even during a panic.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use crate::tuning::{KEPT_BUFFERS, KEPT_BYTES};

/// Buffers that can be kept in the pool and reused.
pub(crate) trait Scratch: Any + Default {
    /// Resets the buffers to their empty state, in time proportional to how much of them was last
    /// used.
    fn wipe(&mut self);

    fn heap_bytes(&self) -> usize;
}

struct Kept {
    scratch: Box<dyn Any>,
    bytes: usize,
}

thread_local! {
    /// The idle buffers, with the least recently used first.
    static POOL: RefCell<Vec<Kept>> = const { RefCell::new(Vec::new()) };
}

/// Scratch memory on loan from the thread's pool.
pub(crate) struct Pooled<S: Scratch>(Option<Box<S>>);

impl<S: Scratch> Pooled<S> {
    pub fn take() -> Self {
        let kept = take_from_pool(TypeId::of::<S>()).and_then(|kept| kept.downcast().ok());
        Self(Some(kept.unwrap_or_default()))
    }
}

impl<S: Scratch> Drop for Pooled<S> {
    fn drop(&mut self) {
        let Some(mut scratch) = self.0.take() else { return };
        let bytes = size_of::<S>() + scratch.heap_bytes();
        if bytes <= KEPT_BYTES {
            scratch.wipe();
            return_to_pool(Kept { scratch, bytes });
        }
    }
}

/// Removes and returns the most recently used buffers of the `wanted` type.
#[inline(never)]
fn take_from_pool(wanted: TypeId) -> Option<Box<dyn Any>> {
    let kept = POOL.try_with(|pool| {
        let mut pool = pool.borrow_mut();
        let index = pool.iter().rposition(|kept| (*kept.scratch).type_id() == wanted)?;
        Some(pool.remove(index).scratch)
    });
    kept.ok().flatten()
}

#[inline(never)]
fn return_to_pool(kept: Kept) {
    // A thread that is shutting down has no pool, and the buffers are simply freed.
    let keep = |pool: &RefCell<Vec<Kept>>| {
        let mut pool = pool.borrow_mut();
        pool.push(kept);
        let bytes = |pool: &[Kept]| pool.iter().map(|kept| kept.bytes).sum::<usize>();
        while pool.len() > KEPT_BUFFERS || bytes(&pool) > KEPT_BYTES {
            pool.remove(0);
        }
    };
    POOL.try_with(keep).unwrap_or_default();
}

impl<S: Scratch> Deref for Pooled<S> {
    type Target = S;

    #[inline]
    fn deref(&self) -> &S {
        self.0.as_ref().expect("only drop empties it")
    }
}

impl<S: Scratch> DerefMut for Pooled<S> {
    #[inline]
    fn deref_mut(&mut self) -> &mut S {
        self.0.as_mut().expect("only drop empties it")
    }
}

impl<V: 'static> Scratch for Vec<V> {
    fn wipe(&mut self) {
        self.clear();
    }

    fn heap_bytes(&self) -> usize {
        size_of::<V>() * self.capacity()
    }
}

#[cfg(test)]
#[test]
fn many_searches_that_end_together_leave_few_buffers_to_look_through() {
    drop(Vec::from_iter((0..3000).map(|_| Pooled::<Vec<u8>>::take())));
    assert_eq!(POOL.with_borrow(Vec::len), KEPT_BUFFERS);
}
