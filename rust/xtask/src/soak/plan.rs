//! A run's floor plans, as SVG in metres: one for each storey.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::results::{Point, Run};

/// In metres.
const STOREY_HEIGHT: f32 = 3.0;
const HEAT_CELL: f32 = 1.0;

pub fn storeys(run: &Run) -> Vec<String> {
    let corners = || run.floor.iter().flatten();
    let extent = |axis: usize| {
        corners().fold((f32::MAX, f32::MIN), |(low, high), point| {
            (low.min(point[axis]), high.max(point[axis]))
        })
    };
    let ((left, right), (ground, _), (top, bottom)) = (extent(0), extent(1), extent(2));
    let storey = |point: &Point| ((point[1] - ground + 1.0) / STOREY_HEIGHT).floor() as i32;
    // A bake also covers roofs, so only the storeys with a door or a visitor are drawn.
    let used: BTreeSet<_> = run
        .doors
        .iter()
        .flatten()
        .chain(&run.hunter_path)
        .map(storey)
        .collect();
    let view = format!(
        "{} {} {} {}",
        left - 1.0,
        top - 1.0,
        right - left + 2.0,
        bottom - top + 2.0
    );
    used.into_iter()
        .map(|level| {
            format!(
                r#"<svg viewBox="{view}">{}</svg>"#,
                draw(run, &|point| storey(point) == level)
            )
        })
        .collect()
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
    for point in run.hunter_path.iter().filter(|point| is_here(point)) {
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
        ("hunter", walk(&run.hunter_path)),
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
        let _ = write!(svg, r#"<circle cx="{x}" cy="{y}" r="1"/>"#);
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
