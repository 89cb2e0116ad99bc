//! Calls that make a table for the whole map, when memory runs out. A failed check aborts the
//! process.

#![cfg(not(target_family = "wasm"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use brushfire::{
    AnyAngleRouter, Bfs, ByStep, ByTerrain, CostRouter, Dijkstra, Eikonal, Error, Fleet, Grid,
    Link, Moves, Router, Step, Uniform,
};

const SIDE: usize = 1100;

/// Any allocation of this size is a table for the map. Smaller ones are counted, but always
/// granted.
const TABLE_BYTES: usize = SIDE * SIDE;

thread_local! {
    static BYTES_LEFT: Cell<isize> = const { Cell::new(isize::MAX / 2) };
}

/// Refuses a table that does not fit in what its thread has left.
struct Limited;

// SAFETY: every call is passed on to the system's allocator, or reports a failure.
unsafe impl GlobalAlloc for Limited {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let left = BYTES_LEFT.get() - layout.size() as isize;
        if left < 0 && layout.size() >= TABLE_BYTES {
            return std::ptr::null_mut();
        }
        BYTES_LEFT.set(left);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        BYTES_LEFT.set(BYTES_LEFT.get() + layout.size() as isize);
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Limited = Limited;

/// Runs a job with more and more memory. It must be refused at first, and succeed in the end.
#[track_caller]
fn is_refused_until_it_fits<O>(job: impl Fn() -> Result<O, Error> + Sync) {
    // A new thread has no scratch memory left over from the last try.
    let outcome = |bytes: usize| {
        let limited = || {
            BYTES_LEFT.set(bytes as isize);
            job().map(drop)
        };
        std::thread::scope(|scope| scope.spawn(limited).join().unwrap())
    };
    let mut bytes = TABLE_BYTES / 2;
    while let Err(error) = outcome(bytes) {
        assert!(matches!(error, Error::TooLarge { .. }) && bytes < 200 * TABLE_BYTES, "{error}");
        bytes += bytes / 3;
    }
    assert!(bytes > TABLE_BYTES / 2, "it needed no table");
}

fn floor() -> Grid<bool> {
    Grid::from_fn((SIDE, SIDE), |pos| pos.row % 90 != 50 || pos.col % 40 < 30).unwrap()
}

#[test]
fn routers_and_fleets() {
    let floor = floor();
    is_refused_until_it_fits(|| {
        Ok(Router::new(&floor, |open| *open, Moves::EIGHT)?.with_landmarks())
    });
    is_refused_until_it_fits(|| AnyAngleRouter::new(&floor, |open| *open));
    is_refused_until_it_fits(|| {
        let mut router = CostRouter::new(&floor, |open| open.then_some(1), Moves::FOUR)?;
        router.add_links([Link::new((0, 0), (9, 9)).both_ways()])
    });
    is_refused_until_it_fits(|| {
        let mut fleet = Fleet::new(&floor, |open| *open, Moves::FOUR)?;
        fleet.add((0, 0), (9, 9))?;
        fleet.improve(&fleet.plan(100)?.unwrap(), 1)
    });
}

#[test]
fn fields() {
    let floor = floor();
    for moves in [Moves::FOUR, Moves::offsets([(0, 1), (1, 0), (0, -1), (-1, 0), (0, 9)]).unwrap()]
    {
        is_refused_until_it_fits(|| Bfs::new(ByTerrain).moves(moves).distances(&floor, (0, 0)));
        is_refused_until_it_fits(|| {
            Dijkstra::new(Uniform(ByTerrain)).moves(moves).flow_field(&floor, (0, 0))
        });
    }
    let sources = Vec::from_iter((0..SIDE * SIDE).step_by(97).map(|nth| (nth / SIDE, nth % SIDE)));
    is_refused_until_it_fits(|| {
        Eikonal::new(|open: &bool| open.then_some(1)).distances(&floor, &sources)
    });
    let strip = Grid::from_elem((9, SIDE * SIDE / 9), true).unwrap();
    is_refused_until_it_fits(|| Bfs::new(ByTerrain).distances(&strip, (0, 0)));
}

#[test]
fn regions_and_text() {
    let floor = floor();
    is_refused_until_it_fits(|| Bfs::new(ByTerrain).regions(&floor));
    is_refused_until_it_fits(|| {
        Bfs::new(ByStep(|step: Step<bool>| step.offset != (0, -1))).regions(&floor)
    });
    let text = format!("{}\n", ".".repeat(SIDE)).repeat(SIDE);
    let path = brushfire::shortest_path(&floor, (0, 0), (0, 1)).unwrap().unwrap();
    is_refused_until_it_fits(|| path.draw(&text.parse::<Grid<char>>()?));
}
