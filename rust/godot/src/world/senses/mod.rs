//! The sensor nodes.

mod bodies;
mod candidates;
mod hearing;
mod light;
mod noise_filter;
mod rays;
mod sight;

pub(crate) use super::concealment::{concealer_of, is_concealed, set_concealed};
pub(crate) use super::factions::USUAL_TARGET_GROUP;
pub(crate) use bodies::{bulk_of_target, carrier_of, is_moving_npc, own_body_of};
pub(crate) use hearing::{HearingSensor3D, ears_of, subscribe_to_noises, trace};
pub(crate) use light::{LightMeter3D, light_at, light_on, meters_near};
pub(crate) use noise_filter::filter_noises;
pub(crate) use rays::Rays;
pub(crate) use sight::{SightSensor3D, eyes_of, sight_of};
