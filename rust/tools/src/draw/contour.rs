//! Packs branches side by side, as closely as their contours allow.
//!
//! Depth runs from parent to child, and breadth across. A contour is a branch's bands, from the top down.

/// How far a branch reaches to each side, up to the depth `end`.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub end: f32,
    pub low: f32,
    pub high: f32,
}

/// Sets `siblings` side by side about 0, and writes their `breadths`. Gives their joint contour.
pub(super) fn pack(
    siblings: &[usize],
    contours: &mut [Vec<Band>],
    breadths: &mut [f32],
    gap: f32,
) -> Vec<Band> {
    let (mut joint, mut offset) = (Vec::new(), 0.0);
    for &sibling in siblings {
        let mut contour = std::mem::take(&mut contours[sibling]);
        offset = side_by_side(&joint, &contour)
            .filter_map(|(_, before, after)| Some(before?.high + gap - after?.low))
            .fold(0.0, f32::max);
        breadths[sibling] = offset;
        shift(&mut contour, offset);
        joint = side_by_side(&joint, &contour)
            .filter_map(|(end, before, after)| {
                let (low, high) = (before.or(after)?.low, after.or(before)?.high);
                Some(Band { end, low, high })
            })
            .collect();
    }
    let spread = offset / 2.0;
    for &sibling in siblings {
        breadths[sibling] -= spread;
    }
    shift(&mut joint, -spread);
    joint
}

fn shift(contour: &mut [Band], by: f32) {
    for band in contour {
        band.low += by;
        band.high += by;
    }
}

/// Walks down two contours that start at one depth. Gives each stretch's end, and each contour's band there.
fn side_by_side<'a>(
    mut first: &'a [Band],
    mut second: &'a [Band],
) -> impl Iterator<Item = (f32, Option<&'a Band>, Option<&'a Band>)> {
    std::iter::from_fn(move || {
        let bands = (first.first(), second.first());
        let ends = bands.0.into_iter().chain(bands.1).map(|band| band.end);
        let end = ends.min_by(f32::total_cmp)?;
        for contour in [&mut first, &mut second] {
            if contour
                .first()
                .is_some_and(|band| band.end.total_cmp(&end).is_le())
            {
                *contour = &contour[1..];
            }
        }
        Some((end, bands.0, bands.1))
    })
}
