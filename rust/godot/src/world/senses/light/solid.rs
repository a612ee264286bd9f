//! Reading a 3D light.

use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::{BakeMode, Param};
use godot::classes::{DirectionalLight3D, Light3D, SpotLight3D};
use prowl_world::senses::{Lamp, Spread};

use super::ambient::luminance;
use crate::engine::prelude::*;
use crate::world::rooms::undimmed_energy;

/// Metres.
pub(super) fn range_of(light: &Gd<Light3D>) -> f32 {
    match light.as_a::<DirectionalLight3D>() {
        Some(_) => f32::INFINITY,
        None => light.get_param(Param::RANGE),
    }
}

/// The lamp, and the visual layers that it lights. `None` for a light that is off.
pub(super) fn read(light: &Gd<Light3D>, has_lightmap: bool) -> Option<(Lamp, u32)> {
    // What is baked stays lit when its light is hidden, and always has shadows.
    let is_baked = has_lightmap && light.get_bake_mode() == BakeMode::STATIC;
    if !is_baked && (!light.is_visible_in_tree() || light.is_editor_only()) {
        return None;
    }
    let spread = match_class! { light.clone(),
        sun @ DirectionalLight3D => (sun.get_sky_mode() != SkyMode::SKY_ONLY).then_some(Spread::Sun)?,
        _ @ SpotLight3D => Spread::Spot {
            angle: light.get_param(Param::SPOT_ANGLE).to_radians(),
            softness: light.get_param(Param::SPOT_ATTENUATION),
        },
        _ => Spread::Omni,
    };
    let pose = light.get_global_transform();
    let sign = if light.is_negative() { -1.0 } else { 1.0 };
    let lamp = Lamp {
        position: to_core(pose.origin),
        direction: to_core(-pose.basis.col_c()).try_normalize()?,
        spread,
        energy: sign * undimmed_energy(light) * luminance(light.get_color()),
        range: light.get_param(Param::RANGE),
        decay: light.get_param(Param::ATTENUATION),
        shadow_mask: (is_baked || light.has_shadow()).into(),
    };
    Some((lamp, light.get_cull_mask()))
}
