//! The sensor nodes.

mod bodies;
mod candidates;
mod hearing;
mod light;
mod noise_filter;
mod occluders;
mod rays;
mod sight;

pub(crate) use super::concealment::{concealer_of, is_concealed, set_concealed};
pub(crate) use super::factions::USUAL_TARGET_GROUP;
pub(crate) use bodies::{bulk_of_target, carrier_of, is_moving_npc};
pub(crate) use candidates::visibility_of;
pub(crate) use hearing::{
    Ears, HearingSensor3D, ears_of, is_hearing_sensor, make_noise, subscribe_to_noises, trace,
};
pub(crate) use light::{MeterNode, light_at, light_on, meters_near};
pub(crate) use noise_filter::filter_noises;
pub(crate) use rays::Rays;
pub(crate) use sight::{Eyes, SightSensor3D, all_eyes_of, eyes_of, is_sight_sensor, sight_of};
