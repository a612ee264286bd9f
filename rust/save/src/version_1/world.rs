//! A `RoomGraph`, a `Stalker3D`, and the parts of an NPC other than its tree.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Vec3;

/// A node, of which there is only a path.
#[derive(Serialize, Deserialize)]
struct Identity {
    path: String,
    #[serde(skip_deserializing)]
    class: String,
}

#[derive(Serialize, Deserialize)]
pub struct Health {
    vitals: Vitals,
}

#[derive(Serialize, Deserialize)]
struct Vitals {
    wounds: f32,
    recent_damage: f32,
    stun_left: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Eyes {
    sight: Sight,
    targets: Vec<Identity>,
    waited: f32,
}

#[derive(Serialize, Deserialize)]
struct Sight {
    contacts: Vec<Contact>,
    focus: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Contact {
    id: u64,
    awareness: f32,
    seen: bool,
    hidden_for: f32,
    position: Vec3,
    point: Vec3,
}

#[derive(Serialize, Deserialize)]
pub struct Ears {
    noise: Option<Noise>,
}

#[derive(Serialize, Deserialize)]
struct Noise {
    heard: Heard,
    source: Option<Identity>,
    doorway: Option<Identity>,
}

#[derive(Serialize, Deserialize)]
struct Heard {
    position: Vec3,
    loudness: f32,
    age: f32,
    is_considered: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Search {
    beliefs: Beliefs,
    waited: f32,
}

#[derive(Serialize, Deserialize)]
struct Beliefs {
    chances: Vec<(Vec3, Chance)>,
    goal: Option<Goal>,
}

#[derive(Serialize, Deserialize)]
struct Chance {
    hiding: f32,
    moving: f32,
}

#[derive(Serialize, Deserialize)]
struct Goal {
    spot: u64,
    scrutiny: f32,
    is_pacing: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Pacing {
    director: Director,
    waited: f32,
}

#[derive(Serialize, Deserialize)]
struct Director {
    menace: f32,
    quiet_for: f32,
    retreat_left: Option<f32>,
    hints_given: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Doors {
    doors: Vec<Door>,
}

#[derive(Serialize, Deserialize)]
#[serde(from = "(String, Swing, bool)")]
struct Door {
    identity: Identity,
    swing: Swing,
    locked: bool,
}

impl From<(String, Swing, bool)> for Door {
    fn from((path, swing, locked): (String, Swing, bool)) -> Self {
        let class = "Door".to_owned();
        Self {
            identity: Identity { path, class },
            swing,
            locked,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Swing {
    openness: f32,
    wanted_open: bool,
    to_front: bool,
    unused: f32,
}

/// His pose, velocity, order, confines and parts.
type StalkerFields = ([f32; 12], Vec3, Order, Vec<Identity>, Vec<Part>);

#[derive(Serialize, Deserialize)]
#[serde(from = "StalkerFields")]
pub struct Stalker {
    npc: Npc,
    orders: Orders,
}

impl From<StalkerFields> for Stalker {
    fn from((pose, velocity, order, confines, parts): StalkerFields) -> Self {
        Self {
            npc: Npc {
                pose,
                velocity,
                parts,
            },
            orders: Orders { order, confines },
        }
    }
}

#[derive(Serialize)]
struct Npc {
    pose: [f32; 12],
    velocity: Vec3,
    parts: Vec<Part>,
}

#[derive(Serialize)]
struct Orders {
    order: Order,
    confines: Vec<Identity>,
}

#[derive(Serialize, Deserialize)]
enum Order {
    Hunt,
    Stand,
    Go,
    GoAndHunt,
}

#[derive(Serialize, Deserialize)]
#[serde(from = "(String, ByteBuf)")]
struct Part {
    identity: Identity,
    state: ByteBuf,
}

impl From<(String, ByteBuf)> for Part {
    fn from((path, state): (String, ByteBuf)) -> Self {
        let class = match state.first_chunk() {
            Some(b"PVIT") => "NpcVitals",
            Some(b"PSIG") => "SightSensor3D",
            Some(b"PEAR") => "HearingSensor3D",
            Some(b"PBEL") => "HuntBeliefs",
            Some(b"PDIR") => "HuntDirector",
            Some(b"PRWB") => "Blackboard",
            Some(b"PRWC") => "NpcCrowd3D",
            Some(b"PRDR") => "RoomGraph",
            Some(b"PSTK") => "Stalker3D",
            _ => "BehaviourTree",
        };
        let identity = Identity {
            path,
            class: class.to_owned(),
        };
        Self { identity, state }
    }
}
