//! The layouts that version 1 released. They never change.
//!
//! Version 1 is postcard, which has no names: a field is known by its place. These types give each
//! place the name that it has today, and their MessagePack then loads as any other state does.

mod crowd;
mod tree;
mod world;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Tag;

type Vec2 = [f32; 2];
type Vec3 = [f32; 3];

/// The MessagePack for the `content` of a state.
pub fn upgrade(tag: &Tag, content: &[u8]) -> Option<Vec<u8>> {
    match tag {
        b"PRWT" => named::<tree::Agent>(content),
        b"PRWB" => named::<tree::Board>(content),
        b"PRWC" => named::<crowd::Crowd>(content),
        b"PVIT" => named::<world::Health>(content),
        b"PSIG" => named::<world::Eyes>(content),
        b"PEAR" => named::<world::Ears>(content),
        b"PBEL" => named::<world::Search>(content),
        b"PDIR" => named::<world::Pacing>(content),
        b"PRDR" => named::<world::Doors>(content),
        b"PSTK" => named::<world::Stalker>(content),
        _ => None,
    }
}

fn named<T: DeserializeOwned + Serialize>(content: &[u8]) -> Option<Vec<u8>> {
    rmp_serde::to_vec_named(&postcard::from_bytes::<T>(content).ok()?).ok()
}
