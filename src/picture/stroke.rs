//! The one shape that is drawn over the cells: a line with round ends and smooth edges.

use image::{Rgb, RgbImage};

use super::canvas::Pixel;

/// The centre line of a stroke. The stroke covers every point within some radius of the segment.
#[derive(Clone, Copy)]
pub(super) struct LineSegment {
    pub from: Pixel,
    pub to: Pixel,
}

impl LineSegment {
    /// A segment of no length, whose stroke is a disc.
    pub fn dot(centre: Pixel) -> Self {
        Self { from: centre, to: centre }
    }
}

/// Paints everything within `radius` pixels of `segment`, fading out over one pixel at the edge.
pub(super) fn stroke(image: &mut RgbImage, segment: LineSegment, radius: f64, colour: Rgb<u8>) {
    let LineSegment { from, to } = segment;
    // The stroke's bounding box on one axis, with a pixel to spare for its smooth edge.
    let span = |axis: usize, size: u32| {
        let low = from[axis].min(to[axis]);
        let high = from[axis].max(to[axis]);
        (low - radius - 1.0) as u32..size.min((high + radius + 1.0) as u32)
    };
    let run = [to[0] - from[0], to[1] - from[1]];
    // This is used as a divisor, so it must be above 0 even for a dot.
    let squared_length = (run[0] * run[0] + run[1] * run[1]).max(f64::MIN_POSITIVE);
    for y in span(0, image.height()) {
        // Visit only the pixels near where the line crosses this row. Otherwise a long slanted
        // segment would visit its whole bounding box.
        let mut xs = span(1, image.width());
        if run[0].abs() > 1.0 {
            let middle = from[1] + (f64::from(y) + 0.5 - from[0]) * run[1] / run[0];
            // A slanted stroke is wider along a row than its true width, by a factor of its length
            // over its height.
            let reach = (radius + 1.0) * squared_length.sqrt() / run[0].abs() + 1.0;
            xs = xs.start.max((middle - reach) as u32)..xs.end.min((middle + reach) as u32);
        }
        for x in xs {
            let gap = [f64::from(y) + 0.5 - from[0], f64::from(x) + 0.5 - from[1]];
            // The segment's nearest point, as a share of its length, and the distance to that
            // point.
            let along = ((gap[0] * run[0] + gap[1] * run[1]) / squared_length).clamp(0.0, 1.0);
            let away = (gap[0] - along * run[0]).hypot(gap[1] - along * run[1]);
            let coverage = (radius + 0.5 - away).clamp(0.0, 1.0);
            image[(x, y)] = mix(image[(x, y)], colour, coverage);
        }
    }
}

/// Blends two colours: a `share` of 0 gives `under`, and 1 gives `over`.
pub(super) fn mix(under: Rgb<u8>, over: Rgb<u8>, share: f64) -> Rgb<u8> {
    let part = |at: usize| f64::from(under[at]) * (1.0 - share) + f64::from(over[at]) * share;
    Rgb([0, 1, 2].map(|at| part(at).round() as u8))
}
