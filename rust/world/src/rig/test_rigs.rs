//! Humanoids of many builds, with scrambled bone order, axes and scale.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use smallvec::smallvec;

use super::{Hints, Humanoid, Influence, Joint, Pose, SkinOutline, Vertex};

pub fn quick() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig {
        cases: 96,
        rng_seed,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn any_rig() -> impl Strategy<Value = Rig> {
    (1..5usize, any::<[bool; 7]>(), any::<u32>()).prop_map(|(spine, flags, seed)| {
        let [arms, arms_out, toes, twists, extras, loose_feet, mirrored] = flags;
        Rig::new(
            Build {
                spine,
                arms,
                arms_out,
                toes,
                twists,
                extras,
                loose_feet,
                mirrored,
            },
            seed,
        )
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Build {
    spine: usize,
    pub arms: bool,
    arms_out: bool,
    toes: bool,
    twists: bool,
    /// A tail, coat tails, a hat's bone, eyes and IK targets.
    extras: bool,
    loose_feet: bool,
    mirrored: bool,
}

impl Build {
    pub const PLAIN: Self = Self {
        spine: 3,
        arms: true,
        arms_out: true,
        toes: true,
        twists: false,
        extras: false,
        loose_feet: false,
        mirrored: false,
    };

    /// Each bone's name, parent and place, for a person facing +Z.
    fn bones(self) -> Vec<(String, String, Vec3)> {
        let mut bones = Vec::new();
        let mut chain = |parent: &str, side: &str, links: &[(bool, &str, [f32; 3])]| {
            let mut parent = parent.to_owned();
            for &(_, name, [x, y, z]) in links.iter().filter(|link| link.0) {
                let name = format!("{name}{side}");
                let at = Vec3::new(if side == ".r" { -x } else { x }, y, z);
                bones.push((name.clone(), std::mem::replace(&mut parent, name), at));
            }
            parent
        };
        let mut chest = chain(
            "",
            "",
            &[(true, "root", [0.0; 3]), (true, "hips", [0.0, 0.98, 0.0])],
        );
        for i in 0..self.spine {
            let y = 1.06 + 0.32 * i as f32 / self.spine as f32;
            chest = chain(&chest, "", &[(true, &format!("spine{i}"), [0.0, y, 0.0])]);
        }
        let extras = self.extras;
        let head = [
            (self.arms, "neck", [0.0, 1.5, 0.0]),
            (true, "head", [0.0, 1.59, 0.02]),
        ];
        chain(&chest, "", &head);
        chain("head", "", &[(extras, "hat", [0.0, 1.77, 0.0])]);
        chain("root", "", &[(extras, "aim", [0.0, 2.2, 0.5])]);
        let tail = [[0.0, 0.9, -0.1], [0.0, 0.5, -0.4], [0.0, 0.0, -0.6]];
        chain(
            "hips",
            "",
            &[
                (extras, "t0", tail[0]),
                (extras, "t1", tail[1]),
                (extras, "t2", tail[2]),
            ],
        );
        for side in [".l", ".r"] {
            let (elbow, hand) = if self.arms_out {
                ([0.47, 1.43, 0.0], [0.74, 1.43, 0.0])
            } else {
                ([0.22, 1.14, 0.0], [0.25, 0.84, 0.0])
            };
            let arm = [
                (self.arms, "collar", [0.04, 1.45, 0.0]),
                (self.arms, "arm", [0.19, 1.43, 0.0]),
                (self.arms, "forearm", elbow),
                (self.arms, "hand", hand),
            ];
            chain(&chest, side, &arm);
            let leg = [
                (self.twists, "pelvis", [0.03, 0.99, 0.0]),
                (true, "thigh", [0.1, 0.92, 0.0]),
                (self.twists, "thigh_twist", [0.1, 0.71, 0.0]),
                (true, "shin", [0.1, 0.5, -0.005]),
                (self.twists, "shin_twist", [0.1, 0.3, 0.0]),
            ];
            let shin = chain("hips", side, &leg);
            let foot = [
                (true, "foot", [0.1, 0.09, 0.0]),
                (self.toes, "toe", [0.1, 0.02, 0.14]),
            ];
            chain(if self.loose_feet { "hips" } else { &shin }, side, &foot);
            let coat = [
                (extras, "coat", [0.2, 0.95, -0.1]),
                (extras, "hem", [0.25, 0.6, -0.15]),
            ];
            chain("hips", side, &coat);
            chain("head", side, &[(extras, "eye", [0.03, 1.67, 0.09])]);
            chain("root", side, &[(extras, "ik", [0.1, 0.09, 0.0])]);
        }
        bones
    }
}

pub struct Rig {
    pub build: Build,
    seed: u32,
    names: Vec<String>,
    mesh: Vec<Influence>,
    pub rest: Pose,
    pub outline: SkinOutline,
    pub to_world: Affine3A,
    pub front: Vec3,
}

impl std::fmt::Debug for Rig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rig::new({:?}, {})", self.build, self.seed)
    }
}

impl Rig {
    pub fn new(build: Build, seed: u32) -> Self {
        let mut state = seed;
        let mut draw = move || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) as f32 / (1 << 24) as f32
        };
        let mut bones = build.bones();
        bones.sort_by_cached_key(|_| draw().to_bits());
        let (size, heading) = (0.5 + draw() * 2.0, Quat::from_rotation_y(draw() * 6.0));
        let unit = 10f32.powf(draw() * 4.0 - 2.0);
        let mut turn = || Quat::from_euler(EulerRot::XYZ, draw() * 6.0, draw() * 6.0, draw() * 6.0);
        let scale = Vec3::new(if build.mirrored { -unit } else { unit }, unit, unit);
        let to_world = Affine3A::from_scale_rotation_translation(scale, turn(), Vec3::Y * 0.4);
        let place = |at: Vec3| to_world.inverse().transform_point3(heading * at * size);
        let globals: Vec<_> = bones
            .iter()
            .map(|bone| Affine3A::from_rotation_translation(turn(), place(bone.2)))
            .collect();
        let index = |name: &str| bones.iter().position(|bone| bone.0 == name);
        let rest = Pose::new(bones.iter().zip(&globals).map(|(bone, &global)| {
            let parent = index(&bone.1);
            let local = parent.map_or(global, |parent| globals[parent].inverse() * global);
            (parent, Joint::from(local))
        }));

        let mut mesh = Vec::new();
        for (bone, (name, _, at)) in bones.iter().enumerate() {
            let (centre, half) = match name.split('.').next() {
                Some("root" | "ik" | "aim" | "toe" | "t2") => continue,
                Some("head") => (*at + Vec3::Y * 0.16, Vec3::new(0.18, 0.15, 0.2)),
                Some("foot") => (
                    at.with_y(0.04) + Vec3::Z * 0.07,
                    Vec3::new(0.05, 0.04, 0.13),
                ),
                // With its foot elsewhere, only the shin's own mesh can show the front.
                Some("shin") => (*at + Vec3::Z * 0.03, Vec3::splat(0.06)),
                _ => (*at, Vec3::splat(0.05)),
            };
            mesh.extend((0..8).map(|corner| {
                let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { 1.0 } else { -1.0 });
                let point = place(centre + half * Vec3::from(signs));
                Influence {
                    bone,
                    weight: 1.0,
                    position: globals[bone].inverse().transform_point3(point),
                }
            }));
        }
        let outline = SkinOutline::new(
            &rest,
            mesh.iter().map(|&pull| -> Vertex { smallvec![pull] }),
        );
        let names = bones.into_iter().map(|bone| bone.0).collect();
        Self {
            build,
            seed,
            names,
            mesh,
            rest,
            outline,
            to_world,
            front: heading * Vec3::Z,
        }
    }

    pub fn humanoid(&self) -> Humanoid {
        Humanoid::find(&self.rest, &self.outline, self.to_world, Hints::default()).unwrap()
    }

    pub fn name(&self, bone: usize) -> &str {
        &self.names[bone]
    }

    pub fn bone(&self, name: &str) -> usize {
        self.names.iter().position(|other| other == name).unwrap()
    }

    pub fn at(&self, pose: &Pose, name: &str) -> Vec3 {
        self.to_world
            .transform_point3(pose.position(self.bone(name)))
    }

    /// The top of the whole mesh, not of its outline.
    pub fn top(&self, pose: &Pose) -> f32 {
        let place = |pull: &Influence| {
            (self.to_world * pose.global(pull.bone))
                .transform_point3(pull.position)
                .y
        };
        self.mesh.iter().map(place).fold(f32::MIN, f32::max)
    }
}
