//! Checks the bucket queue against a plain list.

use proptest::prelude::*;
use proptest::sample::select;

use super::BucketQueue;
use crate::support::Pooled;
use crate::testing::world::seeded;

/// Sets of rises, which call for very different widths of bucket.
const RISES: &[&[f64]] =
    &[&[1.0], &[0.0, 0.1, 0.7], &[1e-9, 1.0, 1e15], &[5e-324, 1e300], &[1.0, 1.0, 1.0, 3000.0]];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_node_comes_out_once_in_the_order_of_the_keys(
        phases in prop::collection::vec(select(RISES), 1..4),
        first in select(&[0.0, -7.5, -1e18, 1e9][..]),
        seed in any::<u64>(),
    ) {
        // The previous case may have left this queue half full, so this also checks that the pool
        // wipes it.
        let mut queue = Pooled::<BucketQueue>::take();
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut waiting = vec![(first, 0)];
        let mut count = 0;
        queue.push(first, 0);
        for rises in phases.iter().flat_map(|rises| std::iter::repeat_n(rises, 300)) {
            let least = waiting.iter().map(|entry| entry.0).fold(f64::INFINITY, f64::min);
            let node = queue.pop().unwrap();
            let at = waiting.iter().position(|&entry| entry == (least, node));
            waiting.swap_remove(at.expect("the node has the least key"));
            for _ in 0..rng.usize(usize::from(waiting.is_empty())..4) {
                count += 1;
                let key = least + rises[rng.usize(..rises.len())] * f64::from(rng.u8(1..4));
                queue.push(key, count);
                waiting.push((key, count));
            }
        }
        if seed % 2 == 0 {
            prop_assert_eq!(std::iter::from_fn(|| queue.pop()).count(), waiting.len());
        }
    }
}
