/// Where a search starts and stops. Its roots and goals are open cells, in ascending order.
#[derive(Clone, Copy)]
pub(in crate::engines) struct Query<'a> {
    pub roots: &'a [u32],
    /// The search stops at the nearest of these.
    pub goals: &'a [u32],
    /// Whether one path is enough. Otherwise every cell as near as the goals is settled.
    pub wants_one_path: bool,
    pub limit: u32,
}
