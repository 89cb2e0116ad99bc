//! One sort that serves lists of any type, because each instantiation of the standard sort adds
//! about 1% to the crate's build time.

/// The indices into `keys`, in ascending order of key. Equal keys keep their order.
#[inline(never)]
pub(crate) fn sorted_places(keys: &[u64]) -> Vec<usize> {
    // Each entry has a key in its high half, and that key's index in its low half.
    let mut entries = Vec::with_capacity(keys.len());
    for (index, &key) in keys.iter().enumerate() {
        entries.push(u128::from(key) << 64 | index as u128);
    }
    entries.sort_unstable();
    entries.iter().map(|&entry| entry as u64 as usize).collect()
}

/// A copy of `items` in ascending order of `key`. Items with equal keys keep their order.
pub(crate) fn sorted_by<T: Copy>(items: &[T], key: impl Fn(&T) -> u64) -> Vec<T> {
    let mut keys = Vec::with_capacity(items.len());
    for item in items {
        keys.push(key(item));
    }
    let mut sorted = Vec::with_capacity(items.len());
    for index in sorted_places(&keys) {
        sorted.push(items[index]);
    }
    sorted
}
