//! The numbers that tune the core. Each feature has a `tuning.rs` of its own.
//!
//! Each number says what it bounds, and names the benchmark job or the test that shows its effect.
//! A job's name is a filter, as in `cargo bench -- 'near goals/maze'`. A figure such as 2× is the
//! job's time with the number changed, divided by its time as tuned. Figures were taken on the real
//! maps of docs/performance.md, and a difference under 7% is noise. A number that no job is known
//! to respond to is called an *unmeasured estimate*.
//!
//! A search counts either *steps*, as `Bfs` does, or *costs*. It may begin with a *trial*: a short
//! search cell by cell, which spares a near goal the work of reading whole blocks. *Blocks of
//! steps* and *blocks of costs* are the kernels that settle 16×16 cells at a time. The *flood* is a
//! search for steps that reads the whole grid first. All of these are in `kernels`.
//!
//! Changing a number that chooses a kernel can change which of several equal paths is found.
//! tests/ties.rs checks that.

// Choosing a kernel for steps

/// A search for steps begins with a trial, cell by cell, if its goal or its limit is within this
/// many steps. Without the trial, `near goals/10% walls, 2 steps/Bfs` takes 2.0×. At twice the
/// value, the job of 10 steps takes 1.6×.
pub(crate) const TINY_STEPS: usize = 3;

/// That trial expands at most this many cells, which covers the 7×7 square within [`TINY_STEPS`] of
/// a source. The size is not sensitive: half or double makes no difference to
/// `near goals/10% walls, 2 steps/Bfs`.
pub(crate) const STEP_TRIAL_CELLS: usize = 64;

/// Blocks of steps give up when they have taken more than this many scans each, on average. If they
/// never give up, `distances, four ways/maze512-1-0` takes 4.0×. At half the value, that job takes
/// 2.2× on `8room_000`, and at double it takes 2.0× on `random512-40-0`.
pub(crate) const SCANS_PER_BLOCK: usize = 10;

/// A search with a heuristic may take this many times [`SCANS_PER_BLOCK`], because it skips blocks
/// that the flood would read. Without the factor, `near goals/maze, 300 steps/Bfs` takes 2.6×. The
/// factor slows the longest paths: without it, `path, four ways/maze512-1-0` takes 0.86×.
pub(crate) const HEURISTIC_BUDGET_FACTOR: usize = 2;

/// Blocks of steps do not give up until they have made one scan for this many cells of the grid,
/// because the flood reads the whole grid. Without this condition, `ranges/maze, 100 steps` takes
/// 7.3×, and at twice the value 3.9×.
pub(crate) const GRID_CELLS_PER_SCAN: usize = 1024;

/// The flood takes over once the FIFO loop has expanded one in this many of the grid's cells. If it
/// takes over at once, the test `a_closed_maze_does_not_flood_the_grid_around_it` fails. If it
/// never does, `distances, four ways/maze512-1-0` takes 6.4×. Half or double changed a field in a
/// 2000² maze by at most 11%.
pub(crate) const FLOOD_SHARE: usize = 64;

/// On a grid of up to this many cells, the flood starts as soon as blocks prove too slow, without
/// waiting for [`FLOOD_SHARE`]. It takes under 3 MB there. Without this shortcut,
/// `distances, four ways/random512-40-0` takes 1.3×.
pub(crate) const SMALL_GRID: usize = 1 << 19;

// Choosing a kernel for costs

/// The long trial of a search for costs expands at most this many cells, which is four blocks'
/// worth. It keeps a short query from asking the rule about whole blocks. With no trials, the test
/// `a_short_query_asks_the_rule_at_most_twice_as_often_as_a_search_by_cells` fails, and
/// `near goals/10% walls, 2 steps/closure` takes 4.1×. Trials slow a search whose rule is cheap to
/// ask: without them, the job of 30 steps takes 0.3×.
pub(crate) const COST_TRIAL_CELLS: usize = 1024;

/// A search gets the long trial if a goal is within this many steps on open ground. If none gets
/// it, `near goals/maze, 30 steps/AStar` takes 1.7×. If all do,
/// `near goals/10% walls, 100 steps/AStar` takes 1.7×.
pub(crate) const NEAR_STEPS: f64 = 32.0;

/// A short trial expands this many cells. When any trial runs out, it gets this many more if it has
/// made progress. Progress means that, since the trial began or was last extended, the number of
/// steps to its goals has fallen by more than half of this number. So a search across open ground
/// never needs blocks. At half and double, `near goals/10% walls, 100 steps/AStar` takes 0.92× and
/// 1.11×.
pub(crate) const TRIAL_EXTENSION: usize = 32;

// Inside the kernels for costs. Each value is an estimate. The benchmark `maps that defeat blocks`
// shows the effect of the work budget as a whole.

/// Blocks of costs may do this many units of work, plus one unit for each cell that they reach,
/// before they give up. A unit is about the time that the best-first loop spends on one cell.
pub(crate) const SPARE_WORK: usize = 2048;

/// The units of work charged for reading one *plane*: the costs of a block's steps on one heading.
/// The charge assumes a rule that is cheap to ask.
pub(crate) const WORK_PER_PLANE: usize = 2;

/// The units of work charged for taking a block from the open list, and offering its costs to its
/// neighbours.
pub(crate) const WORK_PER_VISIT: usize = 4;

/// The units of work charged for transposing a block, and for the scans that follow.
pub(crate) const WORK_PER_TRANSPOSE: usize = 1;

/// In a patch, this many turns of a row are charged as one unit of work.
pub(crate) const ROW_TURNS_PER_WORK: usize = 2;

/// A *plateau* is an area of equal distances, where distance alone cannot show a cell's parent. If
/// at least this many of a block's cells lack a parent, their parents are found for the whole block
/// at once. That takes about as long as finding this many one by one.
pub(crate) const WIDE_PLATEAU: usize = 80;

/// A block on a plateau is searched for parents at most this many times. Any parents that are still
/// missing are then found cell by cell.
pub(crate) const MOST_PLATEAU_VISITS: u32 = 3;

/// The cache of blocks' step costs may take at least this many bytes, which is enough for 16 blocks
/// with eight moves.
pub(crate) const LEAST_CACHE_BYTES: usize = 288 << 10;

/// On a large grid that cache may take a byte for each cell, but no more than this, so that it
/// stays in the processor's cache.
pub(crate) const MAX_CACHE_BYTES: usize = 8 << 20;

/// A search for a path multiplies [`LEAST_CACHE_BYTES`] by this, so that the cache holds every
/// block on the search's frontier. A search for a field does not, because it must stay within its
/// limit of 11 bytes for each cell, which tests/memory.rs checks. It also needs less, because it
/// revisits a block early, while the block's step costs are still cached.
pub(crate) const PATH_CACHE_FACTOR: usize = 6;

// Looking back from the goals. A *look* floods part of the goals' *pocket*, the cells from which a
// goal can be reached; see `kernels/pocket.rs`. A unit of work is the time that a search cell by
// cell spends on one cell.

/// A visit to a block of steps counts as this much work for each of the board's moves. The value is
/// an estimate from profiles.
pub(crate) const WORK_PER_STEP_MOVE: usize = 2;

/// A visit to a block of costs counts as this much work. The value is also an estimate.
pub(crate) const WORK_PER_COST_BLOCK: usize = 32;

/// A search may first look back after this much work, or when its trial for costs ends. A look
/// takes about 16 units on open ground. A later first look slows `sealed goal`, and an earlier one
/// slows `near goals`.
pub(crate) const FIRST_LOOK_BACK: usize = 128;

/// The first look also waits until the search has come within this many cells of a goal, which is
/// the width of a small room and its walls. So most queries in `path, four ways` never look back.
pub(crate) const NEAR_A_POCKET: usize = 12;

/// After this much work, the first look no longer waits for [`NEAR_A_POCKET`], since a room's walls
/// may be thick. The value is an unmeasured estimate.
pub(crate) const LATEST_FIRST_LOOK: usize = 1024;

/// After its first look, a search spends one unit of work on the pocket for this many units of
/// forward work. At 64, `A*, eight ways` takes 1.04×.
pub(crate) const LOOK_BACK_SHARE: usize = 256;

/// The first look goes on until it has reached more than this many cells for each *site*, which is
/// a block that has goals. It is half a block, so that one visit ends the look on open ground.
pub(crate) const SMALL_POCKET: usize = 128;

/// The first look allows [`SMALL_POCKET`] cells each to at most this many sites. A search with more
/// sites does not look back until it has done [`LOOK_BACK_SHARE`] units of work for each goal. The
/// value is an unmeasured estimate.
pub(crate) const MOST_SMALL_POCKETS: usize = 16;

/// `path_toward` rules out at most this many pockets, and then makes the whole field instead. The
/// value is an unmeasured estimate.
pub(crate) const TOWARD_MOST_POCKETS: usize = 32;

/// `path_toward` also makes the whole field once this many forward searches have found no path.
/// Each of them may have cost nearly as much as the field.
pub(crate) const TOWARD_MOST_SEARCHES: usize = 4;

/// If at most this many cells tie for nearest, `path_toward` on `Bfs` searches for each in turn,
/// since its heuristic aims at only one goal. With one search for them all, `path_toward` in
/// `sealed goal/open ground/Bfs` takes 4×.
pub(crate) const TOWARD_SINGLE_GOALS: usize = 8;

/// It does so only if the first of them is within this many times its distance on open ground, plus
/// the way round a small room. On a longer way the heuristic saves little, and one search is
/// better. The value is an unmeasured estimate.
pub(crate) const TOWARD_LONGEST_DETOUR: f64 = 1.5;

/// `Bfs` searches back from the goals if the sources outnumber them, and are more than one in this
/// many of the grid's cells. Adding that many roots takes about as long as searching half of the
/// grid. `spiral.txt/from all lowest cells` shows the gain.
pub(crate) const DENSE_SOURCES: usize = 8;

// Heuristics

/// A set of goals is halved this many times, so the heuristic measures to at most 8 boxes. With a
/// single box, `aiming/10% walls/4 goals` takes 11×. That job cannot tell 2 splits from 6, so the
/// exact value is an estimate.
pub(crate) const GOAL_BOX_SPLITS: u32 = 3;

/// The heuristic looks at up to this many directed links one by one, which gives a stronger bound
/// than their index does. With only the index, `aiming/10% walls/2 links` takes 2.5×. The exact
/// value is an estimate.
pub(crate) const FEW_LINKS: usize = 32;

// The best-first loop and its queue

/// At most this many nodes with equal keys are expanded together, so that their cache misses
/// overlap. The value is an unmeasured estimate.
pub(crate) const BEST_FIRST_BATCH: usize = 32;

/// The queue's ring has this many buckets, and keys beyond them wait in a heap. A *rise* is the
/// amount by which a new key exceeds the last one popped, and the ring spans 64 typical rises. The
/// value is an unmeasured estimate.
pub(crate) const QUEUE_BUCKETS: usize = 8192;

/// A typical rise spans 2 to this power of buckets, so that few keys share a bucket. With one
/// bucket to a rise, `state/cart` takes 1.5×. With half as many buckets as now, `state/turns` takes
/// 1.2×, and twice as many gain nothing.
pub(crate) const BUCKETS_PER_RISE_LOG2: u64 = 7;

/// The queue samples more than this many rises before it reviews the width of its buckets. The
/// value is an unmeasured estimate.
pub(crate) const LEAST_RISES: u64 = 16;

// Repairs

/// A repair's budget of cells to look at is the number of cells that the field stores, divided by
/// this, if blocks of steps made the field. Past that budget the repair makes a fresh field. This
/// divisor and the next three aim to give up after two thirds of a fresh field's time, so a faster
/// kernel has a larger one. With a divisor of 1, `repair, a door by the goal/steps` takes 4.4×, and
/// with 40 it takes 1.5×. At double, `repair, steps, 3×3/ht_chantry` takes 1.09×.
pub(crate) const STEP_BLOCK_CELLS_PER_REPAIR: usize = 96;

/// This is the divisor for a field made by the flood. With 1, `repair, steps, one cell/maze512-1-0`
/// takes 3.4×, and with 20 it takes 1.14×. With 96, `repair, steps, 3×3/random512-40-0` takes
/// 1.09×.
pub(crate) const FLOODED_CELLS_PER_REPAIR: usize = 40;

/// This is the divisor for a field made by blocks of costs. With 1,
/// `repair, a door by the goal/costs` takes 6.0×, and with 12 it takes 1.16×. At double,
/// `repair, costs, 3×3/ht_chantry` takes 1.10×.
pub(crate) const COST_BLOCK_CELLS_PER_REPAIR: usize = 20;

/// This is the divisor for a field made cell by cell. No job makes such a field, so it was measured
/// by giving `repair, steps, 3×3` and `repair, costs, 3×3` four `Moves::offsets`, on three maps.
/// With 8 they take 0.93 to 1.07×, with 16 they take 0.97 to 1.13×, and with 20 up to 1.19×.
pub(crate) const LABELS_PER_REPAIR: usize = 12;

/// A repair may look at this many cells however small the field is. Without this minimum,
/// `small repairs` takes 2.1×. Half or double changes that job by at most 8%.
pub(crate) const LEAST_REPAIR_BUDGET: usize = 32;

// Paths towards a target that may be out of reach

/// `path_toward` takes turns between scanning around the target for an open cell and searching from
/// the sources. It scans this many cells for each one that the search may expand. If it only scans,
/// the test `a_target_deep_inside_walls_is_not_searched_for` fails. The exact value is an estimate.
pub(crate) const SCANS_PER_EXPANSION: usize = 16;

/// The search may expand this many cells in its first turn. The value is an unmeasured estimate.
pub(crate) const TOWARD_FIRST_BUDGET: usize = 64;

/// Each turn starts the search afresh with this many times the last budget, so the earlier turns
/// add only a third to the work. The value is an unmeasured estimate.
pub(crate) const TOWARD_BUDGET_GROWTH: usize = 4;

// Detours in a paused search

/// A detour may rejoin the path at any of this many cells after a blocked step, which is enough to
/// pass a few units in a row. The value is an unmeasured estimate.
pub(crate) const REJOIN_WITHIN: usize = 16;

/// A detour expands this many cells at a time, which is enough to pass one wall. Each detour's
/// first batch of cells is not charged to the budget, so a long path may have many detours. The
/// value is an unmeasured estimate.
pub(crate) const FREE_CELLS_PER_DETOUR: usize = 32;

// Lists that grow

/// A search expands at most this many cells between chances to grow its labels early, when a lack
/// of memory can still be reported as an error. The value is an unmeasured estimate.
pub(crate) const EXPANSIONS_PER_GROWTH: usize = 1024;

/// Only a list with room for this many items is grown early, because a shorter one may fill up
/// between those chances. The value is an unmeasured estimate.
pub(crate) const LONG_LIST: usize = 64;

/// A list is grown early when its unused capacity is less than its capacity divided by this. The
/// value is an unmeasured estimate.
pub(crate) const SPARE_ROOM_DIVISOR: usize = 8;

/// A list doubles until its capacity is its maximum length divided by this, so the old buffer adds
/// at most 6% to the peak. The value follows from that share, and was not measured.
pub(crate) const DOUBLING_DIVISOR: usize = 16;

/// A large list then grows to its maximum length divided by this, next to half of that length, and
/// last to all of it. The value is an unmeasured estimate.
pub(crate) const MIDDLE_STEP_DIVISOR: usize = 6;

/// A list whose greatest size is at most this many bytes takes a single buffer instead of those
/// steps, because an allocator is quick to reuse one. The value is an unmeasured estimate.
pub(crate) const SMALL_LIST_BYTES: usize = 4 << 20;

/// A buffer of at least this many bytes asks for huge pages. Little of a smaller one lies in whole
/// huge pages. Without huge pages, a 6476² field takes about twice as long. The threshold is an
/// unmeasured estimate.
pub(crate) const HUGE_BYTES: usize = 8 << 20;

// Scratch memory that a thread keeps between searches

/// A thread keeps at most this many bytes, which is the scratch of a search of a few million cells.
/// If it keeps nothing, `path, four ways/random512-10-0` takes 1.1×. The exact value is an
/// estimate.
pub(crate) const KEPT_BYTES: usize = 64 << 20;

/// A thread keeps at most this many buffers, since a search that takes a buffer scans the list of
/// them. The value is an unmeasured estimate.
pub(crate) const KEPT_BUFFERS: usize = 32;

/// A result takes a copy of a scratch buffer, and not the buffer itself, if the buffer has more
/// than this many times the room that the result needs. The value is an unmeasured estimate.
pub(crate) const OVERSIZE_FACTOR: usize = 4;

// Progress

/// A search reports its progress after this many cells of work. The promise is 2¹⁸, and settling a
/// block may ask a rule about eight steps for each of its cells.
pub(crate) const CELLS_PER_REPORT: usize = 1 << 14;
