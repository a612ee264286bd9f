//! A run's floor plans, as SVG in metres: one for each storey.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::results::{Point, Run};

/// In metres.
const LOWEST_STOREY: f32 = 2.2;
const HEAT_CELL: f32 = 0.5;
/// Metres under its floor at which a storey begins.
const UNDERSIDE: f32 = 1.0;

/// Each storey's height in metres and its plan, from the lowest.
pub fn storeys(run: &Run) -> Vec<(f32, String)> {
    let corners = || run.floor.iter().flatten();
    let extent = |axis: usize| {
        corners().fold((f32::MAX, f32::MIN), |(low, high), point| {
            (low.min(point[axis]), high.max(point[axis]))
        })
    };
    let ((left, right), (top, bottom)) = (extent(0), extent(2));
    let (width, depth) = (right - left + 2.0, bottom - top + 2.0);
    let view = format!("{} {} {width} {depth}", left - 1.0, top - 1.0);
    let visits = run.hunter_paths.iter().flatten().chain(&run.bot_path);
    let heights = floor_heights(run.doors.iter().flatten(), visits);
    let plan = |(index, &height): (usize, &f32)| {
        // A bake also covers the roof, which is left out.
        let ceiling =
            (heights.get(index + 1)).map_or(height + LOWEST_STOREY, |next| next - UNDERSIDE);
        let is_here =
            |point: &Point| (index == 0 || point[1] >= height - UNDERSIDE) && point[1] < ceiling;
        (
            height,
            format!(r#"<svg viewBox="{view}">{}</svg>"#, draw(run, &is_here)),
        )
    };
    heights.iter().enumerate().map(plan).collect()
}

/// The heights of doors, and then those at which most time was spent, that are a storey apart.
fn floor_heights<'a>(
    doors: impl Iterator<Item = &'a Point>,
    visits: impl Iterator<Item = &'a Point>,
) -> Vec<f32> {
    let mut counts = BTreeMap::<i32, usize>::new();
    for point in visits {
        *counts.entry((point[1] * 4.0).round() as i32).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let visited = counts.iter().map(|&(quarters, _)| quarters as f32 / 4.0);
    let mut heights: Vec<f32> = Vec::new();
    for height in doors.map(|jamb| jamb[1]).chain(visited) {
        if heights
            .iter()
            .all(|other| (other - height).abs() >= LOWEST_STOREY)
        {
            heights.push(height);
        }
    }
    heights.sort_by(f32::total_cmp);
    heights
}

fn draw(run: &Run, is_here: &dyn Fn(&Point) -> bool) -> String {
    let shapes = |all: &[Vec<Point>]| {
        all.iter()
            .filter(|shape| shape.iter().any(is_here))
            .map(|shape| line(shape) + "z")
            .collect::<String>()
    };
    let walk = |path: &[Point]| {
        path.split(|point| !is_here(point))
            .map(line)
            .collect::<String>()
    };
    let mut svg = format!(r#"<path class="floor" d="{}"/>"#, shapes(&run.floor));
    let mut heat = BTreeMap::<[i32; 2], f32>::new();
    for point in run
        .hunter_paths
        .iter()
        .flatten()
        .filter(|point| is_here(point))
    {
        *heat
            .entry([point[0], point[2]].map(|along| (along / HEAT_CELL).floor() as i32))
            .or_default() += 1.0;
    }
    let hottest = heat.values().copied().fold(1.0, f32::max);
    for (cell, visits) in heat {
        let ([x, y], opacity) = (
            cell.map(|index| index as f32 * HEAT_CELL),
            (visits / hottest).sqrt(),
        );
        let _ = write!(
            svg,
            r#"<rect x="{x}" y="{y}" width="{HEAT_CELL}" height="{HEAT_CELL}" opacity="{opacity:.2}"/>"#
        );
    }
    for (class, path) in [
        ("bot", walk(&run.bot_path)),
        (
            "hunter",
            run.hunter_paths.iter().map(|path| walk(path)).collect(),
        ),
        ("link", shapes(&run.links)),
        ("door", shapes(&run.doors)),
    ] {
        let _ = write!(svg, r#"<path class="{class}" d="{path}"/>"#);
    }
    for [x, _, y] in run
        .incidents
        .iter()
        .filter_map(|incident| incident.at)
        .filter(is_here)
    {
        let _ = write!(svg, r#"<circle cx="{x}" cy="{y}" r="0.7"/>"#);
    }
    svg
}

fn line(points: &[Point]) -> String {
    points
        .iter()
        .enumerate()
        .map(|(index, [x, _, y])| format!("{}{x:.1},{y:.1}", if index == 0 { 'M' } else { ' ' }))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn storeys_lie_at_doors_and_busy_heights_and_not_on_stairs() {
        let at = |height: f32| [0.0, height, 0.0];
        let doors = [-7.0, -4.2].map(at);
        let visits = [-7.6, -7.0, -6.0, -5.0, -3.0, -1.9, -1.5, -1.5].map(at);
        assert_eq!(
            floor_heights(doors.iter(), visits.iter()),
            [-7.0, -4.2, -1.5]
        );
    }
}
