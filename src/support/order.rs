//! One sort for lists of any type. Each copy of the standard sort adds about 1% to the crate's build.

/// The places of `keys`, from the least key to the greatest. Equal keys keep their order.
#[inline(never)]
pub(crate) fn sorted_places(keys: &[u64]) -> Vec<usize> {
    // Each entry has a key in its high half, and that key's place in its low half.
    let mut entries = Vec::with_capacity(keys.len());
    for (place, &key) in keys.iter().enumerate() {
        entries.push(u128::from(key) << 64 | place as u128);
    }
    entries.sort_unstable();
    entries.iter().map(|&entry| entry as u64 as usize).collect()
}

/// `items` from the least `key` to the greatest. Equal keys keep their order.
pub(crate) fn sorted_by<T: Copy>(items: &[T], key: impl Fn(&T) -> u64) -> Vec<T> {
    let mut keys = Vec::with_capacity(items.len());
    for item in items {
        keys.push(key(item));
    }
    let mut sorted = Vec::with_capacity(items.len());
    for place in sorted_places(&keys) {
        sorted.push(items[place]);
    }
    sorted
}
