//! The README's chart of the headline ratios.

use crate::common::contest::{Arena, times};

/// Each bar's caption, job and rival. All text in the chart comes from here, and none needs
/// escaping.
const BARS: [(&str, &str, &str); 8] = [
    ("Prepared Router, 8 ways", "crates: Router", "pathfinding::astar"),
    ("Prepared CostRouter, 8 ways", "crates: CostRouter", "pathfinding::astar"),
    ("shortest_path", "crates: path, four ways", "pathfinding::astar"),
    ("AStar, 8 ways", "crates: A*, eight ways", "pathfinding::astar"),
    ("Search with state", "crates: puzzles", "pathfinding"),
    ("shortest_path", "path, four ways", "textbook"),
    ("Bfs::distances", "distances, four ways", "textbook"),
    ("Dijkstra::distances", "cost field", "binary heap"),
];

/// `None` unless all of those jobs ran.
pub fn svg(arena: &Arena) -> Option<String> {
    let ratios: Vec<f64> =
        BARS.iter().map(|(_, job, rival)| arena.mean(job, rival)).collect::<Option<_>>()?;
    let longest = ratios.iter().copied().fold(2.0, f64::max).ln();
    let height = 44 + 28 * BARS.len();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="740" height="{height}" font-family="sans-serif" font-size="13">
<rect width="740" height="{height}" fill="#fff"/>
<text x="12" y="22" font-weight="bold">Times as fast as a rival (geometric means; logarithmic scale from 1×)</text>
"##
    );
    for (nth, ((caption, _, rival), ratio)) in BARS.into_iter().zip(ratios).enumerate() {
        let (top, width) = (36 + 28 * nth, (330.0 * ratio.ln() / longest).max(1.0));
        let (line, label) = (top + 15, times(ratio));
        let rival = match rival {
            "textbook" => "a plain breadth-first search",
            "binary heap" => "a hand-written Dijkstra",
            other => other,
        };
        svg += &format!(
            r##"<text x="340" y="{line}" text-anchor="end">{caption} <tspan fill="#666">vs {rival}</tspan></text>
<rect x="348" y="{top}" width="{width:.0}" height="20" fill="#e2572b"/>
<text x="{:.0}" y="{line}" font-weight="bold">{label}</text>
"##,
            354.0 + width
        );
    }
    Some(svg + "</svg>\n")
}
