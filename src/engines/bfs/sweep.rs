//! The main search for four ways: whole blocks of 16×16 cells in place of single cells.
//!
//! A block is read from the rule when the search first touches it, and [settled](super::relax)
//! with vector arithmetic. What flows over its sides wakes its neighbours, and blocks are settled
//! in the order of the least distance waiting in them; again, if a shorter way in turns up. With
//! one goal to aim at, the Manhattan distance left is added to that order, as in A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch, prelude::*, u16x16};

use super::query::Query;
use super::relax::{FAR, Line, relax};
use crate::engines::huge;
use crate::engines::scratch::{Pooled, Scratch};
use crate::results::{BLOCK, Block, BlockExits, Blocks};
use crate::rules::{Board, KING};
use crate::values::Pos;

/// Sets the exits of the block with a given top left cell.
pub(in crate::engines) type Reader<'a> = &'a dyn Fn(Pos, &mut BlockExits);

/// `None` if distances pass 16 bits, or if the map is so cramped that blocks take more than
/// `patience` passes each and enough time has gone to pay for reading the whole grid.
pub(in crate::engines) fn sweep(
    level: Level,
    board: &Board,
    read: Reader<'_>,
    query: Query<'_>,
    patience: usize,
) -> Option<Blocks> {
    let search = Search::new(board, query);
    dispatch!(level, simd => search.run(simd, read, query, patience))
}

/// Keeps the memory of a path's search for the thread's next.
pub(super) fn recycle(field: Blocks) {
    *Pooled::take() = field;
}

impl Scratch for Blocks {
    fn wipe(&mut self) {
        self.slots.clear();
        self.blocks.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.slots.capacity_bytes() + self.blocks.heap_bytes()
    }
}

/// A block's working state. Its sides are numbered top, bottom, left, right.
struct Work {
    /// The best steps known for the cells along each side.
    sides: [Line; 4],
    /// The slot of the block beyond each side, or 0 until it is needed.
    beyond: [u32; 4],
    corner: Pos,
    /// Its place in the queue, or `u32::MAX`.
    key: u32,
    is_read: bool,
}

impl Work {
    #[inline]
    fn new(corner: Pos) -> Self {
        Self { sides: [[FAR; BLOCK]; 4], beyond: [0; 4], corner, key: u32::MAX, is_read: false }
    }
}

struct Search<'a> {
    board: &'a Board,
    aim: Option<Pos>,
    field: Blocks,
    work: Pooled<Vec<Work>>,
    /// A key above the complement of a slot. Of equal keys the newest block comes first, since it
    /// is the nearest to the aim.
    queue: BinaryHeap<Reverse<u64>>,
}

impl<'a> Search<'a> {
    fn new(board: &'a Board, query: Query<'_>) -> Self {
        let layout = board.layout;
        let count = layout.rows.div_ceil(BLOCK) * layout.cols.div_ceil(BLOCK);
        let covers_grid = query.goals.is_empty() && query.limit as usize >= layout.len();
        let mut field = match query.wants_one_path {
            true => std::mem::take(&mut *Pooled::<Blocks>::take()),
            false if covers_grid => {
                Blocks { blocks: huge::with_capacity(1 + count), ..Blocks::default() }
            }
            false => Blocks { blocks: Vec::with_capacity(1 + count.min(31)), ..Blocks::default() },
        };
        field.slots.cover(count);
        field.blocks.push(Block { steps: [[FAR; BLOCK]; BLOCK], exits: Default::default() });
        field.limit = query.limit.min(u32::from(FAR) - 1) as u16;
        let mut work = Pooled::<Vec<Work>>::take();
        work.reserve_exact(field.blocks.capacity());
        work.push(Work::new(Pos::default()));
        let aim = match query.goals {
            &[goal] if query.wants_one_path => Some(layout.pos(goal as usize)),
            _ => None,
        };
        let mut search = Self { board, aim, field, work, queue: BinaryHeap::with_capacity(32) };
        let mut roots = query.roots;
        while let Some(&first) = roots.first() {
            // The roots in one row of one block are added together.
            let pos = layout.pos(first as usize);
            let (slot, start) = (search.slot(pos), first - (pos.col % BLOCK) as u32);
            let end = start + BLOCK.min(layout.cols - pos.col / BLOCK * BLOCK) as u32;
            let (down, right) =
                Pos::new(pos.row, pos.col / BLOCK * BLOCK).offset_to(aim.unwrap_or(pos));
            let (line, mut across) =
                (&mut search.field.blocks[slot].steps[pos.row % BLOCK], usize::MAX);
            while let [root, rest @ ..] = roots
                && *root < end
            {
                let col = (root - start) as usize % BLOCK;
                (line[col], across, roots) = (0, across.min(right.abs_diff(col as isize)), rest);
            }
            search.wake(slot, (down.unsigned_abs() + across) as u32);
        }
        search
    }

    /// The slot of the block that holds `pos`, which is added if need be.
    #[inline]
    fn slot(&mut self, pos: Pos) -> usize {
        let slot = self.field.slots.get_mut(Blocks::number(self.board.layout, pos));
        if *slot == 0 {
            *slot = self.work.len() as u32;
            self.field.blocks.extend_from_within(..1);
            self.work.push(Work::new(Pos::new(pos.row / BLOCK * BLOCK, pos.col / BLOCK * BLOCK)));
        }
        *slot as usize
    }

    #[inline]
    fn wake(&mut self, slot: usize, key: u32) {
        if key < self.work[slot].key {
            self.work[slot].key = key;
            self.queue.push(Reverse(u64::from(key) << 32 | u64::from(!(slot as u32))));
        }
    }

    #[inline(always)]
    fn run<S: Simd>(
        mut self,
        simd: S,
        read: Reader<'_>,
        query: Query<'_>,
        patience: usize,
    ) -> Option<Blocks> {
        let layout = self.board.layout;
        let goals = query.goals.iter().map(|&goal| layout.pos(goal as usize));
        let mut goals: Vec<_> = goals.map(|goal| (Blocks::number(layout, goal), goal)).collect();
        goals.sort_unstable();

        let mut passes = 0;
        // Work with a key of `bound` or more cannot matter.
        let mut bound = query.limit.saturating_add(1);
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (key, slot) = ((entry >> 32) as u32, !(entry as u32) as usize);
            let (work, block) = (&mut self.work[slot], &mut self.field.blocks[slot]);
            if key >= bound {
                break;
            } else if key != work.key {
                continue;
            }
            work.key = u32::MAX;
            if !std::mem::replace(&mut work.is_read, true) {
                read(work.corner, &mut block.exits);
            }
            let offers = relax(simd, block, &mut work.sides, self.board.backward, &mut passes)?;

            let number = Blocks::number(layout, work.corner);
            let here = &goals[goals.partition_point(|goal| goal.0 < number)..];
            for (_, goal) in here.iter().take_while(|goal| goal.0 == number) {
                let steps = block.steps[goal.row % BLOCK][goal.col % BLOCK];
                if steps <= self.field.limit {
                    self.field.limit = steps;
                    bound = u32::from(steps) + u32::from(!query.wants_one_path);
                }
            }
            for (side, steps) in offers.into_iter().enumerate() {
                self.offer(simd, slot, side, steps);
            }
            if passes > patience.saturating_mul(self.work.len()) && passes > layout.len() / 256 {
                return None;
            }
        }
        Some(self.field)
    }

    /// Offers `steps` to the cells beyond one side of a block.
    #[inline(always)]
    fn offer<S: Simd>(&mut self, simd: S, from: usize, side: usize, steps: u16x16<S>) {
        if steps.simd_eq(FAR).all_true() {
            return;
        }
        let reach = |by: isize| if by > 0 { BLOCK as isize } else { by };
        let first = self.work[from].corner.shifted((reach(KING[side].0), reach(KING[side].1)));
        let mut slot = self.work[from].beyond[side] as usize;
        if slot == 0 {
            slot = self.slot(first);
            self.work[from].beyond[side] = slot as u32;
            self.work[slot].beyond[side ^ 1] = from as u32;
        }
        let known = &mut self.work[slot].sides[side ^ 1];
        let old = u16x16::load_array_ref(simd, known);
        let is_stale = steps.simd_ge(old);
        if is_stale.all_true() {
            return;
        }
        steps.min(old).store_array(known);

        let mut news = is_stale.select(u16x16::splat(simd, FAR), steps);
        let mut to_aim = 0;
        if let Some(aim) = self.aim {
            // The side's cell that is nearest the aim, and how much farther the others are.
            let (down, right) = first.offset_to(aim);
            let (along, away) = if side < 2 { (right, down) } else { (down, right) };
            let nearest = along.clamp(0, BLOCK as isize - 1);
            let lanes = u16x16::from_fn(simd, |lane| lane as u16);
            let nearest_lane = u16x16::splat(simd, nearest as u16);
            news = news.saturating_add(lanes.max(nearest_lane) - lanes.min(nearest_lane));
            to_aim = (along.abs_diff(nearest) + away.unsigned_abs()) as u32;
        }
        self.wake(slot, u32::from(news.reduce_min()) + to_aim);
    }
}
