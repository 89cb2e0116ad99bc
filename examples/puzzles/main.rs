//! Solves puzzles in which a cell is not enough: keys, turns, time and levels.
//!
//!     cargo run --example puzzles -- [PUZZLE [FILE]]

#[path = "../common/exit.rs"]
mod exit;
#[path = "../common/input.rs"]
mod input;
mod solvers;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use brushfire::{Grid, Path, Pos};
use clap::{Parser, ValueEnum};
use solvers::{DEEPEST, Valley};

/// Solves a puzzle and prints the route.
#[derive(Parser)]
struct Options {
    /// [default: all of them]
    puzzle: Option<Puzzle>,
    /// Its map, or - for standard input [default: a bundled map]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Puzzle {
    /// From @, collect every small letter; each opens the door that is its capital
    Vault,
    /// From corner to corner over digits, turning after at most three steps
    Cart,
    /// From S, facing east, to E, where a quarter turn costs 1000
    Turns,
    /// Cross a walled valley of storms ^v<> three times
    Valley,
    /// From AA to ZZ; an inner portal leads down a level, to at most 100, and its outer twin up
    Portals,
}

impl Puzzle {
    fn bundled(self) -> &'static str {
        match self {
            Self::Vault => include_str!("../data/vault.txt"),
            Self::Cart => include_str!("../data/cart.txt"),
            Self::Turns => include_str!("../data/turns.txt"),
            Self::Valley => include_str!("../data/valley.txt"),
            Self::Portals => include_str!("../data/portals.txt"),
        }
    }

    /// The map, and the route over it if there is one.
    fn solve(self, text: &str) -> Result<(Grid<char>, Option<Path>)> {
        // No puzzle gives a meaning to blanks at the end of a line.
        let text = &Vec::from_iter(text.lines().map(str::trim_end)).join("\n");
        let map_of = |is_known: fn(char) -> bool| {
            Grid::parse_with(text, |cell| is_known(cell).then_some(cell))
        };
        let map = match self {
            Self::Vault => map_of(|cell| "#.@".contains(cell) || cell.is_ascii_alphabetic())?,
            Self::Cart => map_of(|cell| cell.is_ascii_digit())?,
            Self::Turns => map_of(|cell| "#.SE".contains(cell))?,
            Self::Valley => map_of(|cell| "#.^v<>".contains(cell))?,
            Self::Portals => Grid::parse_padded(text, ' ')?,
        };
        match self {
            Self::Vault => check_marks(&map, "@", 'a'..='z')?,
            Self::Cart => {}
            Self::Turns => check_marks(&map, "SE", [])?,
            Self::Valley => check_walls(&map)?,
            Self::Portals => check_maze(&map)?,
        }
        let route = match self {
            Self::Vault => solvers::vault(&map)?,
            Self::Cart => solvers::cart(&map, 1, 3)?,
            Self::Turns => solvers::turns(&map)?,
            Self::Valley => Valley(&map).cross_three_times()?,
            Self::Portals => portals(&map)?,
        };
        Ok((map, route))
    }
}

/// Each of the `needed` marks is on one cell, and each of the `optional` ones on one at most.
fn check_marks(
    map: &Grid<char>,
    needed: &str,
    optional: impl IntoIterator<Item = char>,
) -> Result<()> {
    for mark in needed.chars().chain(optional) {
        let mut places = map.iter().filter(|(_, cell)| **cell == mark).map(|(pos, _)| pos);
        match (places.next(), places.next()) {
            (Some(first), Some(second)) => {
                bail!(
                    "the map may have only one {mark}, but has one at {first} and one at {second}"
                )
            }
            (first, _) => {
                ensure!(first.is_some() || !needed.contains(mark), "the map has no {mark}")
            }
        }
    }
    Ok(())
}

/// A valley's walls are whole but for its two gates, and no wall stands in the way of its storms.
fn check_walls(map: &Grid<char>) -> Result<()> {
    let gates =
        Valley(map).gates().context("the valley needs a gap in its top and bottom walls")?;
    for (pos, &cell) in map.iter().filter(|(pos, _)| !gates.contains(pos)) {
        if [0, map.nrows() - 1].contains(&pos.row) || [0, map.ncols() - 1].contains(&pos.col) {
            ensure!(cell == '#', "the valley's walls may have only two gaps, but {pos} is a third");
        } else {
            ensure!(cell != '#', "the valley has a wall inside it, at {pos}");
        }
    }
    Ok(())
}

/// Any other character would pass for a wall, and a tab would shift its row.
fn check_maze(map: &Grid<char>) -> Result<()> {
    match map.iter().find(|(_, cell)| !"#. ".contains(**cell) && !cell.is_ascii_uppercase()) {
        Some((pos, cell)) => {
            bail!("{cell:?} at {pos} is not a wall, a floor, a space or a capital")
        }
        None => Ok(()),
    }
}

/// A portal is the floor cell beside two capitals, which are read downwards or to the right.
fn portals(map: &Grid<char>) -> Result<Option<Path>> {
    let mut named: BTreeMap<String, Vec<Pos>> = BTreeMap::new();
    for (pos, _) in map.iter().filter(|(_, cell)| **cell == '.') {
        let letter = |by| map.get(pos.offset(by)?).copied().filter(char::is_ascii_uppercase);
        for label in [[(-2, 0), (-1, 0)], [(1, 0), (2, 0)], [(0, -2), (0, -1)], [(0, 1), (0, 2)]] {
            if let Some(name) = label.into_iter().map(letter).collect() {
                named.entry(name).or_default().push(pos);
            }
        }
    }
    let mut only = |name| match named.remove(name).as_deref() {
        Some(&[pos]) => Ok(pos),
        _ => bail!("the maze needs exactly one {name}"),
    };
    let ends = [only("AA")?, only("ZZ")?];

    let maze = || map.iter().filter(|(_, cell)| "#.".contains(**cell)).map(|(pos, _)| pos);
    let is_at_an_end = |along: fn(Pos) -> usize, pos| {
        [maze().map(along).min(), maze().map(along).max()].contains(&Some(along(pos)))
    };
    let is_outer = |pos| is_at_an_end(|pos| pos.row, pos) || is_at_an_end(|pos| pos.col, pos);
    let pair = |(name, cells): (&String, &Vec<Pos>)| match cells[..] {
        [a, b] if is_outer(a) != is_outer(b) => Ok(if is_outer(b) { [a, b] } else { [b, a] }),
        _ => bail!("portal {name} needs one inner end and one outer"),
    };
    let pairs: Vec<[Pos; 2]> = named.iter().map(pair).collect::<Result<_>>()?;
    let route = solvers::levels(map, &solvers::stairs(&pairs), ends)?;
    // If a route enters and leaves two levels by the same two portals, the levels between can be
    // cut out. So no maze needs more levels than the square of its portals.
    ensure!(
        route.is_some() || pairs.len().pow(2) <= DEEPEST.into(),
        "there is no route within {DEEPEST} levels, and this example searches no deeper"
    );
    Ok(route)
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn run(options: &Options) -> Result<()> {
    let mut out = io::stdout().lock();
    for puzzle in options.puzzle.map_or(Puzzle::value_variants().to_vec(), |puzzle| vec![puzzle]) {
        let solved = match &options.file {
            Some(file) => input::load(file, |text| puzzle.solve(text))?,
            None => puzzle.solve(puzzle.bundled())?,
        };
        match solved {
            (map, Some(route)) => {
                let (steps, cost) = (route.steps(), route.cost());
                writeln!(
                    out,
                    "{}\n{puzzle:?}: {steps} steps, at a cost of {cost}\n",
                    route.draw(&map)?
                )?;
            }
            (_, None) => writeln!(out, "{puzzle:?}: no route")?,
        }
    }
    Ok(())
}

#[test]
fn small_puzzles_have_the_answers_that_can_be_counted() {
    let cost = |puzzle: Puzzle, rows: &str| {
        puzzle.solve(&rows.replace('/', "\n")).unwrap().1.map(|route| route.cost())
    };
    assert_eq!(cost(Puzzle::Vault, "b.A.@.a"), Some(8.0));
    assert_eq!(cost(Puzzle::Vault, "a.A.@"), None);
    assert_eq!(cost(Puzzle::Vault, "a.@ /###\t/  /"), Some(2.0));
    assert_eq!(cost(Puzzle::Cart, "11111/99999"), Some(21.0));
    assert_eq!(cost(Puzzle::Turns, "#E/S."), Some(1002.0));
    assert_eq!(cost(Puzzle::Valley, "#.##/#>.#/##.#"), Some(9.0));
    // Down by BC and FG, then up by DE and HI.
    assert_eq!(cost(Puzzle::Portals, Puzzle::Portals.bundled()), Some(38.0));
}

#[test]
fn a_map_that_could_mean_several_puzzles_is_refused() {
    let portals = Puzzle::Portals.bundled();
    for (puzzle, rows, cause) in [
        (Puzzle::Vault, "@.a.@", "only one @"),
        (Puzzle::Vault, "a.@.a", "only one a"),
        (Puzzle::Vault, "a..", "no @"),
        (Puzzle::Turns, "S.E.S", "only one S"),
        (Puzzle::Turns, "E.S.E", "only one E"),
        (Puzzle::Valley, "#..#/#>.#/##.#", "only two gaps"),
        (Puzzle::Valley, "#.##/#>.#/#..#", "only two gaps"),
        (Puzzle::Valley, "#.##/#>.</##.#", "only two gaps"),
        (Puzzle::Valley, "#.###/#>#.#/###.#", "wall inside"),
        (Puzzle::Portals, &portals.replace('Z', "A"), "exactly one AA"),
        (Puzzle::Portals, &portals.replace("     ", "\t"), "not a wall"),
    ] {
        let error = puzzle.solve(&rows.replace('/', "\n")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
