//! The ground on the two sides of a door.

use glam::{Vec3, Vec3Swizzles};

use crate::navmesh::{MeshPoint, NavMesh};
use crate::rooms::Doorway;

/// The least metres from a threshold at which a body is clear of the frame.
const NEAREST: f32 = 0.6;
/// Metres that an entry point keeps from the navmesh's edge, which may be baked for a slim body.
const MARGIN: f32 = 0.25;
/// Metres between the points at which the ground is tried.
const STRIDE: f32 = 0.05;
/// Metres from a threshold within which the navmesh must start.
const FARTHEST: f32 = 2.0;
/// Metres that the ground may rise or fall before it is a stair.
const LEVEL: f32 = 0.25;
/// Metres by which the ground beside a door may be above or below its threshold.
const SILL: f32 = 0.9;

/// How a door stands on the navmesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorsteps {
    /// Where one stands to use it, at the front and at the back.
    pub entries: [Vec3; 2],
    /// The ends of a straight walk through it, front first, if the navmesh offers none.
    pub bridge: Option<[Vec3; 2]>,
}

impl Doorsteps {
    /// Entry points stay on the door's axis, and come as near as the level ground there demands.
    pub fn of(doorway: &Doorway, mesh: &NavMesh) -> Self {
        let sides = [doorway.normal, -doorway.normal].map(|way| DoorSide::of(doorway, way, mesh));
        let is_joined = (sides[0].landing.zip(sides[1].landing))
            .is_some_and(|(front, back)| mesh.is_clear(front, back));
        Self {
            entries: sides.map(|side| side.entry),
            bridge: (!is_joined).then(|| sides.map(|side| side.bridge_end)),
        }
    }
}

#[derive(Clone, Copy)]
struct DoorSide {
    entry: Vec3,
    /// The first point of the navmesh that is clear of the frame.
    landing: Option<MeshPoint>,
    bridge_end: Vec3,
}

impl DoorSide {
    fn of(doorway: &Doorway, way: Vec3, mesh: &NavMesh) -> Self {
        let at = |distance: f32| doorway.centre + way * distance;
        let wanted = doorway.entry_distance;
        let strides = |from: f32, to: f32| {
            (0..=((to - from) / STRIDE) as u16).map(move |n| from + f32::from(n) * STRIDE)
        };
        let start = strides(NEAREST, FARTHEST)
            .find_map(|distance| Some((distance, mesh.spot_over(at(distance), SILL)?)));
        let Some((near, landing)) = start else {
            return Self {
                entry: at(wanted.min(NEAREST + STRIDE)),
                landing: None,
                bridge_end: at(NEAREST),
            };
        };
        let mut spot = landing;
        let level = strides(near, wanted + MARGIN + STRIDE).take_while(|&distance| {
            spot = mesh.slide(spot, at(distance).xz() - spot.flat());
            spot.flat().distance(at(distance).xz()) < STRIDE / 2.0
                && (spot.position.y - landing.position.y).abs() <= LEVEL
        });
        let far = level.last().unwrap_or(near);
        Self {
            entry: at(wanted.min((far - MARGIN).max(near))),
            landing: Some(landing),
            bridge_end: at(near + STRIDE).with_y(landing.position.y),
        }
    }
}
