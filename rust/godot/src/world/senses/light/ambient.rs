//! The light that comes from no lamp.

use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::{Environment, ProceduralSkyMaterial, RenderingServer, World3D};

use crate::engine::prelude::*;

/// How bright a colour from the inspector is, in linear units.
pub(super) fn luminance(colour: Color) -> f32 {
    let linear = colour.srgb_to_linear();
    0.2126 * linear.r + 0.7152 * linear.g + 0.0722 * linear.b
}

/// The brightness that the environment of `world` gives to everything.
pub(super) fn ambient_of(world: &Gd<World3D>) -> f32 {
    let clear = || luminance(RenderingServer::singleton().get_default_clear_color());
    let environment = world.get_environment();
    let Some(environment) = environment.or_else(|| world.get_fallback_environment()) else {
        return clear();
    };
    let own =
        luminance(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let behind = environment.get_bg_energy_multiplier();
    let from_sky = || {
        let share = environment.get_ambient_light_sky_contribution();
        own * (1.0 - share) + sky_of(&environment) * behind * share
    };
    match (
        environment.get_ambient_source(),
        environment.get_background(),
    ) {
        (AmbientSource::DISABLED, _) => 0.0,
        (AmbientSource::SKY, _) | (AmbientSource::BG, BgMode::SKY) => from_sky(),
        (AmbientSource::BG, BgMode::CLEAR_COLOR) => clear() * behind,
        (AmbientSource::BG, BgMode::COLOR) => luminance(environment.get_bg_color()) * behind,
        _ => own,
    }
}

/// A sky that only the graphics card knows is taken for daylight, which blinds nobody.
fn sky_of(environment: &Gd<Environment>) -> f32 {
    let Some(material) = environment.get_sky().and_then(|sky| sky.get_material()) else {
        return 0.0;
    };
    let Ok(sky) = material.try_cast::<ProceduralSkyMaterial>() else {
        return 1.0;
    };
    let above = luminance(sky.get_sky_top_color()) + luminance(sky.get_sky_horizon_color());
    let below =
        luminance(sky.get_ground_bottom_color()) + luminance(sky.get_ground_horizon_color());
    let mean = (above * sky.get_sky_energy_multiplier()
        + below * sky.get_ground_energy_multiplier())
        / 4.0;
    mean * sky.get_energy_multiplier()
}
