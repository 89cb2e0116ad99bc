//! Allocates large buffers, such as a table with a value for each cell, on huge pages. This is the
//! crate's only unsafe code.
//!
//! An allocation this large often comes fresh from the system, and faulting it in 4 KiB at a time
//! takes longer than the search itself. Linux uses 2 MiB pages if it is asked to.

use crate::tuning::HUGE_BYTES;

/// An empty vector with capacity for `len` values. The caller is expected to use most of that
/// capacity.
pub(crate) fn with_capacity<V>(len: usize) -> Vec<V> {
    advised(Vec::with_capacity(len))
}

/// [`with_capacity`], or `None` if there is no memory for it.
pub(crate) fn try_with_capacity<V>(len: usize) -> Option<Vec<V>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).ok()?;
    Some(advised(values))
}

fn advised<V>(mut values: Vec<V>) -> Vec<V> {
    if size_of::<V>() * values.capacity() >= HUGE_BYTES {
        ask_for_huge_pages(values.spare_capacity_mut());
    }
    values
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
#[expect(unsafe_code)]
fn ask_for_huge_pages<V>(memory: &mut [V]) {
    use std::ffi::{c_int, c_void};

    const MADV_HUGEPAGE: c_int = 14;
    const HUGE_PAGE: usize = 2 << 20;
    unsafe extern "C" {
        fn madvise(start: *mut c_void, bytes: usize, advice: c_int) -> c_int;
    }

    let start = memory.as_mut_ptr().cast::<u8>();
    // Only the whole huge pages inside the buffer are advised, so skip to the first one's start.
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range lies inside `memory`, and this advice changes neither the mapping nor its
    // contents. If Linux declines, the pages are simply small.
    unsafe { madvise(start.wrapping_add(skipped).cast(), bytes, MADV_HUGEPAGE) };
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    not(miri)
)))]
fn ask_for_huge_pages<V>(_: &mut [V]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_leaves_memory_as_it_was_at_any_size_and_alignment() {
        const MIB: usize = 1 << 20;
        let pattern = |len: usize| (0..len).map(|at| (at % 251) as u8);
        let mut memory: Vec<u8> = pattern(7 * MIB).collect();
        for (start, len) in [(0, 0), (1, 1), (4095, 2 * MIB), (MIB + 1, 5 * MIB), (0, 7 * MIB)] {
            ask_for_huge_pages(&mut memory[start..][..len]);
        }
        assert!(memory.into_iter().eq(pattern(7 * MIB)));
    }

    #[test]
    fn a_huge_vector_can_be_filled_where_it_is() {
        let len = HUGE_BYTES / size_of::<u64>() + 1;
        let mut values = with_capacity(len);
        let start = values.as_ptr();
        values.extend(0..len as u64);
        assert!(values.as_ptr() == start && values.into_iter().eq(0..len as u64));
    }
}
