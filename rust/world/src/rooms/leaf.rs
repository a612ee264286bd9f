//! How an open leaf gives way to someone who walks into it.

use glam::Vec2;

/// Radians beyond which a leaf would be in its wall.
const WIDEST: f32 = 2.95;

/// The angle nearest to `wanted` at which a leaf `length` metres long, now at `angle`, is not in a
/// body. The hinge is the origin, a shut leaf lies along x, and it opens towards y. The leaf keeps
/// to its side of the body, and so is pushed along.
pub fn angle_clear_of(wanted: f32, angle: f32, length: f32, centre: Vec2, radius: f32) -> f32 {
    let distance = centre.length();
    if distance >= length + radius || centre.y <= 0.0 {
        return wanted;
    }
    let half = if distance * distance - radius * radius <= length * length {
        (radius / distance).min(1.0).asin()
    } else {
        // Only the tip can touch.
        let cosine =
            (distance * distance + length * length - radius * radius) / (2.0 * distance * length);
        cosine.min(1.0).acos()
    };
    let bearing = centre.to_angle();
    if angle >= bearing {
        wanted.max((bearing + half).min(WIDEST))
    } else {
        wanted.min((bearing - half).max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_leaf_is_pushed_aside_from_either_side_and_comes_back() {
        for way in [1.0, -1.0] {
            let mut angle = FRAC_PI_2;
            for step in -40..=40_i8 {
                let centre = Vec2::new(f32::from(step) * 0.05 * way, 0.75);
                angle = angle_clear_of(FRAC_PI_2, angle, 0.9, centre, 0.35);
                let leaf = Vec2::from_angle(angle);
                let nearest = leaf * centre.dot(leaf).clamp(0.0, 0.9);
                assert!(nearest.distance(centre) > 0.349, "{centre} at {angle}");
            }
            assert_eq!(angle, FRAC_PI_2);
        }
    }
}
