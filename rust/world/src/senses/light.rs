//! How much light falls on a point. Lamps fade as Godot draws them.
//!
//! Brightness is linear, and 1 is what a white sun of energy 1 gives.

use foldhash::HashMap;
use glam::{IVec3, Vec3};

use super::glow::Glow;

/// Metres from which a sun's shadows are cast.
const SUN_DISTANCE: f32 = 500.0;
/// Brightness too slight to be worth a ray.
const FAINT: f32 = 0.002;
/// Metres along each side of a cell of the index.
const CELL: f32 = 8.0;
/// Metres of range beyond which a lamp would fill too many cells, and counts as near everything.
const WIDEST: f32 = 32.0;

/// Which way a lamp shines.
#[derive(Clone, Debug, PartialEq)]
pub enum Spread {
    /// Every way.
    Omni,
    /// In a cone round its direction.
    Spot {
        /// Radians from the axis to the rim.
        angle: f32,
        /// The larger, the sooner it fades towards the rim.
        softness: f32,
    },
    /// Along its direction, alike everywhere.
    Sun,
    /// As its picture does, in 2D. `decay` means nothing then.
    Flat(Glow),
}

/// A light that is on.
#[derive(Clone, Debug, PartialEq)]
pub struct Lamp {
    /// In world space.
    pub position: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    /// Which way it shines.
    pub spread: Spread,
    /// Its brightness at one metre. A negative one takes light away.
    pub energy: f32,
    /// Metres at which it has faded to nothing.
    pub range: f32,
    /// The power of the distance by which it fades.
    pub decay: f32,
    /// The layers of what stops it, by standing in its way. With 0 nothing does.
    pub shadow_mask: u32,
}

impl Lamp {
    /// Its brightness at `point`, with nothing in the way.
    pub fn brightness_at(&self, point: Vec3) -> f32 {
        let offset = point - self.position;
        let distance = offset.length();
        let window = (1.0 - (distance / self.range).powi(4)).max(0.0).powi(2);
        let faded = window * distance.max(0.01).powf(-self.decay);
        let share = match self.spread {
            Spread::Sun => 1.0,
            Spread::Omni => faded,
            Spread::Flat(ref glow) => glow.at(point),
            Spread::Spot { angle, softness } => {
                let off_axis = 1.0 - offset.normalize_or(self.direction).dot(self.direction);
                let rim = (off_axis / (1.0 - angle.cos())).clamp(1e-4, 1.0);
                faded * (1.0 - rim.powf(softness.recip()))
            }
        };
        Some(self.energy * share)
            .filter(|brightness| brightness.is_finite())
            .unwrap_or(0.0)
    }

    /// Where the light that falls on `point` comes from.
    pub fn source_for(&self, point: Vec3) -> Vec3 {
        match self.spread {
            Spread::Sun => point - self.direction * SUN_DISTANCE,
            _ => self.position,
        }
    }

    /// Unit vectors along the middle of its beam, and round it, if it shines one way as a torch does.
    pub fn beam(&self) -> Vec<Vec3> {
        let angle = match self.spread {
            Spread::Spot { angle, .. } => angle,
            Spread::Flat(ref glow) => return glow.beam(self.position),
            Spread::Omni | Spread::Sun => return Vec::new(),
        };
        let (across, up) = self.direction.any_orthonormal_pair();
        let (sin, cos) = (angle / 2.0).sin_cos();
        let round = [across, -across, up, -up].map(|side| self.direction * cos + side * sin);
        std::iter::once(self.direction).chain(round).collect()
    }
}

/// The brightness at `point`, up to `enough`. `is_clear` says whether a lamp's light gets there.
pub fn brightness_at(
    point: Vec3,
    ambient: f32,
    lamps: &[Lamp],
    enough: f32,
    mut is_clear: impl FnMut(&Lamp) -> bool,
) -> f32 {
    let shares = lamps.iter().map(|lamp| (lamp.brightness_at(point), lamp));
    let mut shares: Vec<_> = shares.filter(|(share, _)| share.abs() > FAINT).collect();
    // Those that darken come first and then the brightest, so that the last rays can be saved.
    shares.sort_by(|(a, _), (b, _)| (*a > 0.0).cmp(&(*b > 0.0)).then(b.total_cmp(a)));
    let mut total = ambient;
    for (share, lamp) in shares {
        if share > 0.0 && total >= enough {
            break;
        }
        if lamp.shadow_mask == 0 || is_clear(lamp) {
            total += share;
        }
    }
    total.max(0.0).min(enough)
}

/// Finds the lamps that may reach a point, without looking at the rest.
#[derive(Debug, Default)]
pub struct LampIndex {
    cells: HashMap<IVec3, Vec<u64>>,
    everywhere: Vec<u64>,
    /// The first and last cell of each lamp, or `None` for one that is near everything.
    spans: HashMap<u64, Option<[IVec3; 2]>>,
}

impl LampIndex {
    /// Files a lamp, or files it anew. With an infinite `range` it is near everything.
    pub fn place(&mut self, id: u64, position: Vec3, range: f32) {
        let span = (range <= WIDEST && position.is_finite())
            .then(|| [position - range, position + range].map(cell_of));
        if self.spans.get(&id) == Some(&span) {
            return;
        }
        self.remove(id);
        self.spans.insert(id, span);
        match span {
            Some(span) => cells_in(span).for_each(|at| self.cells.entry(at).or_default().push(id)),
            None => self.everywhere.push(id),
        }
    }

    /// Forgets a lamp.
    pub fn remove(&mut self, id: u64) {
        match self.spans.remove(&id) {
            Some(Some(span)) => cells_in(span).for_each(|at| {
                let ids = self.cells.entry(at).or_default();
                ids.retain(|&other| other != id);
                if ids.is_empty() {
                    self.cells.remove(&at);
                }
            }),
            Some(None) => self.everywhere.retain(|&other| other != id),
            None => {}
        }
    }

    /// Every lamp that reaches `point`, and a few that fall short.
    pub fn near(&self, point: Vec3) -> impl Iterator<Item = u64> {
        let here = self.cells.get(&cell_of(point)).into_iter().flatten();
        here.chain(&self.everywhere).copied()
    }

    /// Each that reaches some point of a line, once, and a few that fall short.
    pub fn along(&self, from: Vec3, to: Vec3) -> Vec<u64> {
        let steps = (from.distance(to).min(2.0 * SUN_DISTANCE) / CELL)
            .ceil()
            .max(1.0);
        let stop =
            |step: u32| from + (to - from).clamp_length_max(CELL * steps) * step as f32 / steps;
        let mut ids = self.everywhere.clone();
        for ends in (0..steps as u32).map(|step| [stop(step), stop(step + 1)]) {
            let cells = cells_in([ends[0].min(ends[1]), ends[0].max(ends[1])].map(cell_of));
            ids.extend(cells.filter_map(|cell| self.cells.get(&cell)).flatten());
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

fn cell_of(point: Vec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

fn cells_in([first, last]: [IVec3; 2]) -> impl Iterator<Item = IVec3> {
    (first.x..=last.x).flat_map(move |x| {
        (first.y..=last.y).flat_map(move |y| (first.z..=last.z).map(move |z| IVec3::new(x, y, z)))
    })
}

#[cfg(test)]
mod tests {
    use prowl_random::Random;

    use super::*;

    const BULB: Lamp = Lamp {
        position: Vec3::ZERO,
        direction: Vec3::NEG_Z,
        spread: Spread::Omni,
        energy: 1.0,
        range: 5.0,
        decay: 1.0,
        shadow_mask: 1,
    };
    const TORCH: Lamp = Lamp {
        spread: Spread::Spot {
            angle: 0.5,
            softness: 1.0,
        },
        position: Vec3::ZERO,
        direction: Vec3::NEG_Z,
        energy: 1.0,
        range: 5.0,
        decay: 1.0,
        shadow_mask: 1,
    };

    #[test]
    fn a_bulb_fades_to_nothing_at_its_range() {
        assert!((BULB.brightness_at(Vec3::X * 2.5) - 0.3516).abs() < 1e-3);
        assert_eq!(BULB.brightness_at(Vec3::X * 5.0), 0.0);
        assert_eq!(BULB.brightness_at(Vec3::NAN), 0.0);
    }

    #[test]
    fn a_spot_lights_its_cone_and_a_sun_everything() {
        let at = |x| TORCH.brightness_at(Vec3::new(x, 0.0, -2.0));
        assert!(at(0.0) > at(0.7) && at(0.7) > 0.0);
        assert_eq!((at(1.2), TORCH.brightness_at(Vec3::Z)), (0.0, 0.0));
        assert!((TORCH.beam().iter()).all(|&way| TORCH.brightness_at(way * 2.0) > 0.3));
        let sun = Lamp {
            spread: Spread::Sun,
            ..BULB
        };
        assert_eq!(sun.brightness_at(Vec3::splat(1e4)), 1.0);
        assert!(sun.source_for(Vec3::ZERO).z > 100.0);
    }

    #[test]
    fn shadows_stop_only_the_lamps_that_cast_them() {
        let leaky = Lamp {
            shadow_mask: 0,
            ..BULB
        };
        let behind_a_wall = |lamp| brightness_at(Vec3::X, 0.1, &[lamp], 1.0, |_| false);
        assert_eq!((behind_a_wall(BULB), behind_a_wall(leaky)), (0.1, 1.0));
    }

    #[test]
    fn no_ray_is_cast_once_there_is_enough_and_darkness_counts_first() {
        let mut rays = 0;
        let level = brightness_at(Vec3::X, 0.0, &[BULB; 9], 0.5, |_| {
            rays += 1;
            true
        });
        assert_eq!((level, rays), (0.5, 1));
        let gloom = Lamp {
            energy: -3.0,
            ..BULB
        };
        let level = brightness_at(Vec3::X, 1.0, &[BULB, gloom], 0.5, |_| true);
        assert_eq!(level, 0.0);
    }

    #[test]
    fn the_index_finds_every_lamp_in_reach_and_few_others() {
        let (mut rng, mut index) = (Random::new(7), LampIndex::default());
        let mut anywhere = || Vec3::new(rng.unit() as f32, 0.01, rng.unit() as f32) * 400.0 - 200.0;
        let mut lamps = Vec::new();
        for id in 0..2000 {
            index.place(id, anywhere(), 6.0);
            lamps.push(anywhere());
            index.place(id, lamps[id as usize], 6.0);
        }
        for _ in 0..200 {
            let point = anywhere();
            let near: Vec<_> = index.near(point).collect();
            assert!(near.len() < 20);
            let mut in_reach = (0..2000).filter(|&id| lamps[id as usize].distance(point) < 6.0);
            assert!(in_reach.all(|id| near.contains(&id)));
        }
        let (from, to) = (anywhere(), anywhere());
        let along = index.along(from, to);
        for step in 0..=500 {
            let mut near = index.near(from.lerp(to, step as f32 / 500.0));
            assert!(along.len() < 400 && near.all(|id| along.contains(&id)));
        }
        index.place(0, Vec3::ZERO, f32::INFINITY);
        assert!(index.near(Vec3::splat(1e6)).eq([0]));
        (0..2000).for_each(|id| index.remove(id));
        assert!(index.cells.is_empty() && index.everywhere.is_empty());
    }
}
