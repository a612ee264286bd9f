//! What all members of a crowd have in common.

use glam::{Vec3, Vec3Swizzles};
use prowl_tree::Value;
use prowl_world::combat::Toughness;
use prowl_world::senses::Vision;

/// The usual [`Settings::target_height`], which is fitted to each target's body.
pub(super) const TARGET_HEIGHT: f32 = 1.5;

/// How members move, see and take turns. Numbers that make no sense are replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Metres a second, at a pace of 1.
    pub speed: f32,
    /// Metres that a member keeps free around its middle.
    pub radius: f32,
    /// Metres from its feet to the top of its head.
    pub height: f32,
    /// The damage that kills a member. With 0, none does.
    pub max_health: f32,
    /// Seconds for which the dead lie before they are removed.
    pub corpse_time: f32,
    /// Seconds for which members batter a shut door, and remember a target behind it.
    pub siege_time: f32,
    /// The blows that break a door. With 0, none do.
    pub blows_to_break: u32,
    /// The crowd's own groups, which may bar it from doors.
    pub groups: Vec<String>,
    /// In a 2D level, the scale of the positions in members' keys.
    pub pixels_per_metre: Option<f32>,
    /// The group that the targets are in.
    pub target_group: String,
    /// Metres within which a target is noticed. It is lost at a quarter more.
    pub sight_range: f32,
    /// The full angle of sight, in radians.
    pub field_of_view: f32,
    /// Seconds for which a target still counts as seen once it is hidden.
    pub sight_memory: f32,
    /// Metres above a target's origin at which it is looked for.
    pub target_height: f32,
    /// Seconds between a member's ticks.
    pub tick_interval: f32,
    /// Metres from every target beyond which a member ticks less often. 0 turns that off.
    pub slow_distance: f32,
    /// Seconds between ticks at twice that distance and beyond.
    pub far_tick_interval: f32,
    /// Metres from every target beyond which a member neither ticks nor walks. 0 turns that off.
    pub sleep_distance: f32,
    /// The most sight rays in one step.
    pub ray_budget: usize,
    /// The most path searches in one step. 0 is one for each hundred members, and at least 32.
    pub path_budget: usize,
    /// The model's animations.
    pub clips: Clips,
    /// Where senses and health are written.
    pub keys: SenseKeys,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            speed: 4.0,
            radius: 0.3,
            height: 1.6,
            max_health: 100.0,
            corpse_time: 3.0,
            siege_time: 20.0,
            blows_to_break: 0,
            groups: Vec::new(),
            pixels_per_metre: None,
            target_group: "player".into(),
            sight_range: 20.0,
            field_of_view: std::f32::consts::TAU,
            sight_memory: 1.0,
            target_height: TARGET_HEIGHT,
            tick_interval: 0.2,
            slow_distance: 40.0,
            far_tick_interval: 1.0,
            sleep_distance: 0.0,
            ray_budget: 128,
            path_budget: 0,
            clips: Clips::default(),
            keys: SenseKeys::default(),
        }
    }
}

impl Settings {
    pub(super) fn sanitised(mut self) -> Self {
        let amounts = [
            &mut self.speed,
            &mut self.radius,
            &mut self.height,
            &mut self.max_health,
            &mut self.corpse_time,
            &mut self.siege_time,
            &mut self.sight_range,
            &mut self.field_of_view,
            &mut self.sight_memory,
            &mut self.target_height,
            &mut self.tick_interval,
            &mut self.slow_distance,
            &mut self.far_tick_interval,
            &mut self.sleep_distance,
        ];
        for amount in amounts {
            *amount = if *amount > 0.0 { amount.min(1e9) } else { 0.0 };
        }
        self.ray_budget = self.ray_budget.max(1);
        self
    }

    /// Seconds between the ticks of a member that is `distance` metres from the nearest target.
    pub(super) fn interval_at(&self, distance: f32) -> f32 {
        let farness = if self.slow_distance > 0.0 {
            (distance / self.slow_distance - 1.0).clamp(0.0, 1.0)
        } else {
            0.0
        };
        self.tick_interval + (self.far_tick_interval - self.tick_interval).max(0.0) * farness
    }

    pub(super) fn vision(&self) -> Vision {
        Vision {
            range: self.sight_range,
            lose_range: self.sight_range * 1.25,
            touch_range: 1.5,
            field_of_view: self.field_of_view,
            notice_time: 0.0,
            forget_time: 0.0,
            // A member's looks are far apart, so the one on which the memory runs out still has it.
            memory: self.sight_memory + 1e-4,
            is_flat: true,
            follows_target: true,
        }
    }

    /// Members are never stunned.
    pub(super) fn toughness(&self) -> Toughness {
        Toughness {
            max_health: self.max_health,
            stun_threshold: 0.0,
            ..Toughness::default()
        }
    }

    /// Metres from a member's feet to its eyes.
    pub(super) fn eye_height(&self) -> f32 {
        self.stature() * 0.94
    }

    /// Metres that a member is tall to the senses and to blows, which in 2D is nothing.
    #[inline]
    pub(super) fn stature(&self) -> f32 {
        self.pixels_per_metre.map_or(self.height, |_| 0.0)
    }

    /// A point as a key holds it.
    pub(super) fn value_of(&self, point: Vec3) -> Value {
        (self.pixels_per_metre).map_or(point.into(), |scale| (point.xz() * scale).into())
    }
}

/// The names of the keys that a crowd writes. One that the tree does not declare is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SenseKeys {
    /// The target that was last seen, or that was nearest when the member was hurt.
    pub target: String,
    /// Whether a target is seen.
    pub sees_target: String,
    /// Where it was last seen.
    pub last_seen_position: String,
    /// Whether a noise was heard in the last second.
    pub heard_noise: String,
    /// Where that was.
    pub noise_position: String,
    /// From 1 (unharmed) to 0 (dead).
    pub health: String,
}

impl Default for SenseKeys {
    fn default() -> Self {
        Self {
            target: "target".into(),
            sees_target: "sees_target".into(),
            last_seen_position: "last_seen_position".into(),
            heard_noise: "heard_noise".into(),
            noise_position: "noise_position".into(),
            health: "health".into(),
        }
    }
}

/// One animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// What trees call it. `idle`, `walk`, `run` and `death` play by themselves.
    pub name: String,
    /// Its length, above 0.
    pub seconds: f32,
    /// Whether it repeats.
    pub loops: bool,
}

/// A model's animations, numbered in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clips {
    pub(super) all: Vec<Clip>,
    /// For standing, walking and running: the clip, its passes a second and its passes a metre.
    pub(super) gaits: [(u8, f32, f32); 3],
    /// Metres a second at which running takes over from walking.
    pub(super) trot: f32,
}

impl Clips {
    /// The most that a crowd can tell apart.
    pub const MOST: usize = 64;

    /// The speeds are those at which the feet of `walk` and `run` do not slide, in metres a second.
    pub fn new(mut all: Vec<Clip>, walk_speed: f32, run_speed: f32) -> Self {
        all.truncate(Self::MOST);
        all.iter_mut()
            .for_each(|clip| clip.seconds = clip.seconds.max(0.01));
        let (walk_speed, run_speed) = (walk_speed.max(0.1), run_speed.max(0.1));
        let mut clips = Self {
            all,
            gaits: Default::default(),
            trot: (walk_speed + run_speed) / 2.0,
        };
        let idle = clips.find("idle").map_or((0, 0.0, 0.0), |(number, clip)| {
            (number, 1.0 / clip.seconds, 0.0)
        });
        let gait = |name, speed: f32| {
            clips
                .find(name)
                .map(|(number, clip)| (number, 0.0, 1.0 / (clip.seconds * speed)))
        };
        let (walk, run) = (gait("walk", walk_speed), gait("run", run_speed));
        clips.gaits = [
            idle,
            walk.or(run).unwrap_or(idle),
            run.or(walk).unwrap_or(idle),
        ];
        clips
    }

    pub(super) fn find(&self, name: &str) -> Option<(u8, &Clip)> {
        (0..).zip(&self.all).find(|(_, clip)| clip.name == name)
    }
}
