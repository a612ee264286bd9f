//! Reading a 2D light and its occluders.
//!
//! Godot adds 2D lights up as the screen shows them, in sRGB, so their brightness is kept so too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;
use glam::{Affine2, UVec2, Vec2, Vec3Swizzles};
use godot::classes::light_2d::BlendMode;
use godot::classes::occluder_polygon_2d::CullMode;
use godot::classes::{GradientTexture2D, Light2D, LightOccluder2D, PointLight2D, Texture2D};
use prowl_world::senses::{Glow, Lamp, Picture, Sides, Spread, shades};

use crate::engine::connection::Connection;
use crate::engine::prelude::*;

/// The most cells along each side of a light's picture.
const FINEST: u32 = 96;

/// How bright a colour is on the screen.
pub(super) fn luma(colour: Color) -> f32 {
    0.2126 * colour.r + 0.7152 * colour.g + 0.0722 * colour.b
}

/// The pictures of the lights' textures, by their ids.
#[derive(Default)]
pub(super) struct Pictures(HashMap<InstanceId, Known>);

struct Known {
    picture: Arc<Picture>,
    is_stale: Arc<AtomicBool>,
    _on_change: Vec<Connection>,
}

impl Pictures {
    fn of(&mut self, texture: &Gd<Texture2D>) -> Arc<Picture> {
        let known = self.0.get(&texture.instance_id());
        if let Some(known) = known.filter(|known| !known.is_stale.load(Ordering::Relaxed)) {
            return known.picture.clone();
        }
        self.0.retain(|&id, _| is_alive(id));
        let picture = Arc::new(picture_of(texture).unwrap_or_else(Picture::round));
        let is_stale = Arc::<AtomicBool>::default();
        let watch = |resource: Gd<Resource>| {
            let flag = is_stale.clone();
            Connection::new(&resource, "changed", move |_| {
                flag.store(true, Ordering::Relaxed)
            })
        };
        // A texture does not pass on the changes of its gradient.
        let gradient = texture
            .as_a::<GradientTexture2D>()
            .and_then(|it| it.get_gradient());
        let sources = gradient
            .map(Gd::upcast)
            .into_iter()
            .chain([texture.clone().upcast()]);
        let known = Known {
            picture: picture.clone(),
            _on_change: sources.map(watch).collect(),
            is_stale,
        };
        self.0.insert(texture.instance_id(), known);
        picture
    }
}

fn picture_of(texture: &Gd<Texture2D>) -> Option<Picture> {
    // With no renderer, as on a server, a gradient gives its picture only as it is first made.
    let fresh = texture
        .as_a::<GradientTexture2D>()
        .map(|it| it.duplicate_resource());
    let image = fresh.map_or_else(|| texture.get_image(), |fresh| fresh.get_image());
    let mut image = image.filter(|image| !image.is_empty())?;
    if image.is_compressed() {
        image = image.duplicate_resource();
        (image.decompress() == Error::OK).then_some(())?;
    }
    let size = UVec2::new(image.get_width() as u32, image.get_height() as u32);
    Some(Picture::new(size.min(UVec2::splat(FINEST)), |at| {
        let pixel = (at * size.as_vec2()).as_ivec2();
        let colour = image.get_pixel(pixel.x, pixel.y);
        luma(colour) * colour.a
    }))
}

/// From the texture of `light`, which goes from 0 to 1, to the level's metres.
fn placing_of(light: &Gd<PointLight2D>) -> Option<Affine2> {
    let size = light.get_texture()?.get_size() * light.get_texture_scale();
    let corner = light.get_texture_offset() - size / 2.0;
    let within = Transform2D::from_cols(Vector2::RIGHT * size.x, Vector2::DOWN * size.y, corner);
    let Transform2D { a, b, origin } = light.get_global_transform() * within;
    let [a, b, origin] = [a, b, origin].map(|column| to_metres(column).xz());
    Some(Affine2::from_cols(a, b, origin))
}

/// Metres from the origin of `node` to the farthest of `corners`.
fn reach_of(node: &Node2D, corners: impl IntoIterator<Item = Vec2>) -> f32 {
    let origin = to_metres(node.get_global_position()).xz();
    let distances = corners.into_iter().map(|corner| corner.distance(origin));
    distances.fold(0.0, f32::max)
}

/// Metres.
pub(super) fn range_of(light: &Gd<Light2D>) -> f32 {
    let Some(point) = light.as_a::<PointLight2D>() else {
        return f32::INFINITY;
    };
    let corners = |placed: Affine2| {
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|it| placed.transform_point2(it))
    };
    reach_of(light, placing_of(&point).into_iter().flat_map(corners))
}

/// The lamp, and the light masks that it lights. `None` for a light that is off.
pub(super) fn read(light: &Gd<Light2D>, pictures: &mut Pictures) -> Option<(Lamp, u32)> {
    (light.is_enabled() && light.is_visible_in_tree() && !light.is_editor_only()).then_some(())?;
    let (spread, layers) = match light.as_a::<PointLight2D>() {
        Some(point) => {
            let glow = Glow {
                picture: pictures.of(&point.get_texture()?),
                placed: placing_of(&point)?,
            };
            (
                Spread::Flat(glow),
                light.get_item_cull_mask().cast_unsigned(),
            )
        }
        None => (Spread::Sun, u32::MAX),
    };
    let (pose, colour) = (light.get_global_transform(), light.get_color());
    let sign = if light.get_blend_mode() == BlendMode::SUB {
        -1.0
    } else {
        1.0
    };
    let shadow_mask = light.get_item_shadow_cull_mask().cast_unsigned();
    let lamp = Lamp {
        position: to_metres(pose.origin),
        direction: from_plane(pose.b).try_normalize()?,
        spread,
        energy: sign * light.get_energy() * luma(colour) * colour.a,
        range: range_of(light),
        decay: 0.0,
        shadow_mask: if light.is_shadow_enabled() {
            shadow_mask
        } else {
            0
        },
    };
    Some((lamp, layers))
}

/// In the level's metres.
fn corners_of(occluder: &Gd<LightOccluder2D>) -> Vec<Vec2> {
    let corners = occluder.get_occluder_polygon().map(|it| it.get_polygon());
    let (corners, pose) = (corners.unwrap_or_default(), occluder.get_global_transform());
    let placed = |&corner: &Vector2| to_metres(pose * corner).xz();
    corners.as_slice().iter().map(placed).collect()
}

/// Metres from its origin to its farthest corner.
pub(super) fn size_of(occluder: &Gd<LightOccluder2D>) -> f32 {
    reach_of(occluder, corners_of(occluder))
}

/// Whether `occluder` keeps the light of `lamp` from `point`.
pub(super) fn stops(occluder: &Gd<LightOccluder2D>, lamp: &Lamp, point: Vec3) -> bool {
    let counts = occluder.get_occluder_light_mask().cast_unsigned() & lamp.shadow_mask != 0
        && occluder.is_visible_in_tree();
    let Some(polygon) = counts.then(|| occluder.get_occluder_polygon()).flatten() else {
        return false;
    };
    // Godot draws a sun's shadows from the other edges.
    let sides = match (polygon.get_cull_mode(), lamp.spread == Spread::Sun) {
        (CullMode::CLOCKWISE, false) | (CullMode::COUNTER_CLOCKWISE, true) => Sides::Anticlockwise,
        (CullMode::CLOCKWISE, true) | (CullMode::COUNTER_CLOCKWISE, false) => Sides::Clockwise,
        _ => Sides::Both,
    };
    let (from, corners) = (lamp.source_for(point).xz(), corners_of(occluder));
    shades(&corners, polygon.is_closed(), sides, from, point.xz())
}
