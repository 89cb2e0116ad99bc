//! Disjoint sets of numbered nodes, as a forest in which each tree is a set.
//!
//! Invariant: a parent's number is never greater than its child's. So each set's root is its lowest
//! node, and one pass in ascending order can label every node from its parent.

/// A union-find forest. `S` stores each node's parent, and is a `Vec`, or an array where allocation
/// must be avoided. A root is its own parent.
pub(crate) struct UnionFind<S> {
    parents: S,
}

/// The sets of a [`UnionFind`], numbered from 0 in the order of their lowest nodes.
pub(crate) struct SetLabels {
    /// The set of each node.
    pub labels: Vec<u32>,
    /// The number of sets.
    pub count: usize,
}

impl<const N: usize> UnionFind<[u32; N]> {
    /// A forest with room for `N` nodes. Each node must be passed to [`Self::make_set`] before any
    /// other use.
    #[inline(always)]
    pub fn on_stack() -> Self {
        Self { parents: [0; N] }
    }

    /// Puts a new node in a set of its own.
    #[inline(always)]
    pub fn make_set(&mut self, node: u32) {
        self.parents[node as usize] = node;
    }
}

impl UnionFind<Vec<u32>> {
    /// A forest of `nodes` nodes, each in a set of its own.
    pub fn singletons(nodes: u32) -> Self {
        Self { parents: (0..nodes).collect() }
    }

    pub fn node_count(&self) -> usize {
        self.parents.len()
    }

    pub fn into_labels(self) -> SetLabels {
        // This works in place: the entries before `node` hold labels, and the rest still hold
        // parents.
        let mut labels = self.parents;
        let mut count = 0;
        for node in 0..labels.len() {
            let parent = labels[node] as usize;
            let is_root = parent == node;
            labels[node] = if is_root { count } else { labels[parent] };
            count += u32::from(is_root);
        }
        SetLabels { labels, count: count as usize }
    }
}

impl<S: AsRef<[u32]> + AsMut<[u32]>> UnionFind<S> {
    #[inline(always)]
    pub fn parent(&self, node: u32) -> u32 {
        self.parents.as_ref()[node as usize]
    }

    /// The root of a node's set. This does not compress the path, so it suits only small forests.
    #[inline(always)]
    pub fn root(&self, mut node: u32) -> u32 {
        while self.parent(node) != node {
            node = self.parent(node);
        }
        node
    }

    /// The root of a node's set, with path halving: each node visited is reattached to its
    /// grandparent.
    #[inline]
    pub fn find(&mut self, mut node: u32) -> u32 {
        loop {
            let grandparent = self.parent(self.parent(node));
            self.parents.as_mut()[node as usize] = grandparent;
            if self.parent(grandparent) == grandparent {
                return grandparent;
            }
            node = grandparent;
        }
    }

    /// Unites the sets of any two nodes.
    #[inline]
    pub fn unite(&mut self, a: u32, b: u32) {
        let root_a = self.find(a);
        let root_b = self.find(b);
        self.unite_roots(root_a, root_b);
    }

    /// Unites the sets of two roots, which may be the same, and returns the root of the union.
    #[inline(always)]
    pub fn unite_roots(&mut self, a: u32, b: u32) -> u32 {
        let root = a.min(b);
        self.parents.as_mut()[a.max(b) as usize] = root;
        root
    }
}
