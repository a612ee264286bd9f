//! An `NpcCrowd3D`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tree::{Snapshot, Value};
use super::{Vec2, Vec3};

/// A target, and a point on a cube around it.
type Direction = (u64, [i8; 3]);

#[derive(Serialize, Deserialize)]
pub struct Crowd {
    now: f64,
    last_id: u64,
    random: u64,
    nodes: BTreeMap<u64, String>,
    paths: Vec<String>,
    noises: Vec<(Noise, f64)>,
    routes: Routes,
    sightlines: Sightlines,
    members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
struct Noise {
    source: Option<u64>,
    position: Vec3,
    radius: f32,
}

#[derive(Serialize, Deserialize)]
struct Routes {
    queue: Vec<(u64, u32)>,
    goals: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct Sightlines {
    lines: BTreeMap<Direction, Line>,
    queue: Vec<Direction>,
    swept_at: f64,
}

#[derive(Serialize, Deserialize)]
struct Line {
    open: f32,
    cast_at: f64,
    is_queued: bool,
}

#[derive(Serialize, Deserialize)]
struct Member {
    id: u64,
    walker: Walker,
    ticked_at: f64,
    health: f64,
    eyes: Eyes,
    journey: Journey,
    version_1_values: Vec<Value>,
    tree: Snapshot,
}

#[derive(Serialize, Deserialize)]
struct Walker {
    spot: MeshPoint,
    velocity: Vec2,
    heading: Vec2,
    aim: Vec2,
    speed: f32,
    arrival: f32,
    gaze: Vec2,
    countdown: f32,
    animation: Animation,
    flash: f32,
    variety: f32,
    is_gazing: bool,
    is_dead: bool,
    is_asleep: bool,
    may_search: bool,
}

#[derive(Serialize, Deserialize)]
struct MeshPoint {
    position: Vec3,
    triangle: u32,
}

#[derive(Serialize, Deserialize)]
struct Animation {
    clip: u8,
    gait: u8,
    loops: bool,
    phase: f32,
    rate: f32,
}

#[derive(Serialize, Deserialize)]
struct Eyes {
    seen: Option<u64>,
    in_view_at: f64,
}

#[derive(Serialize, Deserialize)]
struct Journey {
    state: WalkState,
    is_queued: bool,
    followed: Option<u64>,
    goal: Vec3,
    within: f32,
    pace: f32,
    end: MeshPoint,
    corners: Corners,
    headway: (Vec2, f32),
}

#[derive(Serialize, Deserialize)]
enum WalkState {
    Idle,
    Lost,
    Waiting,
    Following,
    Arrived,
    Failed,
}

#[derive(Serialize, Deserialize)]
struct Corners {
    points: [Vec2; 8],
    count: u8,
    is_cut_short: bool,
}
