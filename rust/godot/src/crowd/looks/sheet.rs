//! Baking a 2D crowd's pictures into one atlas, with the frames of each clip in each direction.

use std::f32::consts::FRAC_PI_4;

use glam::Vec2;
use godot::classes::image::Format;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, AtlasTexture, Image, ImageTexture, Mesh, Shader, ShaderMaterial, SpriteFrames,
    Texture2D,
};
use prowl_crowd::{Clip, Clips, Pose};
use prowl_world::rig::{Directions, best_match, direction_in};

use crate::engine::prelude::*;

/// The most pixels along the side of an atlas.
const WIDEST: i32 = 8192;
/// Clear pixels round each frame, so that filtering takes nothing from the next.
const PADDING: i32 = 2;
/// The first three repeat, whatever they were made as. The others never do.
const USUAL_CLIPS: [&str; 5] = ["idle", "walk", "run", "attack", "death"];
/// The sine of half the angle between two of the eight directions.
const HALF_SECTOR: f32 = 0.382_683_4;

#[derive(Clone, Copy, PartialEq)]
pub enum Facing {
    Flip,
    Turn,
    None,
}

pub struct SpriteDesign {
    pub frames: Option<Gd<SpriteFrames>>,
    pub texture: Option<Gd<Texture2D>>,
    /// From what trees say to the animations.
    pub names: Dictionary<StringName, StringName>,
    /// A member's, in metres.
    pub radius: f32,
    /// From a picture that is centred to a member's own space, in pixels.
    pub placed: Transform2D,
    pub facing: Facing,
}

/// A clip in one direction.
#[derive(Clone, Default)]
struct Strip {
    /// Each picture's number, and the share of the clip at which it ends.
    frames: Vec<(usize, f32)>,
    is_flipped: bool,
}

pub struct Sheet {
    pub atlas: Gd<ImageTexture>,
    pub quad: Gd<Mesh>,
    pub material: Gd<ShaderMaterial>,
    pub facing: Facing,
    /// Pixels from a member's position to the farthest corner of its picture.
    pub reach: f32,
    /// For each clip, by the row and the column of a heading in a 3×3 square.
    strips: Vec<[Strip; 9]>,
    columns: usize,
}

impl Sheet {
    /// The column and the row of the picture that shows `pose`, and whether to mirror it.
    #[inline]
    pub fn frame_of(&self, pose: &Pose) -> ([f32; 2], bool) {
        let third =
            |along: f32| usize::from(along > -HALF_SECTOR) + usize::from(along > HALF_SECTOR);
        let clip = self
            .strips
            .get(usize::from(pose.clip.0))
            .unwrap_or(&self.strips[0]);
        let strip = &clip[third(pose.heading.y) * 3 + third(pose.heading.x)];
        let frame = strip
            .frames
            .iter()
            .find(|frame| pose.clip.1 < frame.1)
            .or(strip.frames.last());
        let picture = frame.map_or(0, |frame| frame.0);
        (
            [picture % self.columns, picture / self.columns].map(|at| at as f32),
            strip.is_flipped,
        )
    }
}

impl SpriteDesign {
    pub(super) fn bake(&self, owner: &str) -> (Option<Sheet>, Vec<Clip>) {
        let (mut pictures, mut facing) = (Vec::new(), self.facing);
        let moves = self
            .frames
            .as_ref()
            .map(|frames| self.moves(frames, &mut pictures, owner));
        let (clips, mut strips): (Vec<_>, Vec<_>) = moves.into_iter().flatten().unzip();
        if pictures.is_empty() {
            if self.texture.is_none() {
                facing = Facing::Turn;
            }
            pictures.extend(
                self.texture
                    .clone()
                    .or_else(|| disc(self.radius * pixels_per_metre())),
            );
            strips = vec![headings().map(|heading| Strip {
                frames: Vec::new(),
                is_flipped: facing == Facing::Flip && heading.x < -0.1,
            })];
        }
        let sheet = self.sheet(&pictures, strips, facing);
        if sheet.is_none() {
            godot_error!(
                "{owner}: its frames do not fit one picture of {WIDEST} pixels square. Use fewer, or smaller ones."
            );
        }
        (sheet, clips)
    }

    /// Each clip with its strips, whose pictures are added to `pictures`.
    fn moves(
        &self,
        frames: &Gd<SpriteFrames>,
        pictures: &mut Vec<Gd<Texture2D>>,
        owner: &str,
    ) -> Vec<(Clip, [Strip; 9])> {
        let names = frames.get_animation_names();
        let names = names.as_slice().iter().map(GString::to_string);
        let names: Vec<_> = names
            .filter(|name| frames.get_frame_count(name) > 0)
            .collect();
        let directions = Directions::among(&names).filter(|_| self.facing == Facing::Flip);
        let pick = |name: &str, heading: Vec2| {
            let directed = directions
                .as_ref()
                .and_then(|all| all.pick(name, heading, Vec2::ZERO));
            directed
                .map(|(name, view)| (name, view.is_flipped))
                .or_else(|| {
                    let same = names.iter().position(|own| own == name);
                    let found =
                        same.or_else(|| best_match(name, names.iter().map(String::as_str)))?;
                    Some((
                        &names[found],
                        self.facing == Facing::Flip && heading.x < -0.1,
                    ))
                })
        };
        let mapped = self
            .names
            .iter_shared()
            .map(|(name, clip)| (name.to_string(), clip.to_string()));
        let mapped: Vec<_> = mapped.collect();
        for (name, clip) in mapped
            .iter()
            .filter(|(_, clip)| pick(clip, Vec2::X).is_none())
        {
            godot_warn!(
                "{owner}: its Clips maps \"{name}\" to \"{clip}\", but it has no such animation."
            );
        }
        let stems = names.iter().filter_map(|name| Some(direction_in(name)?.1));
        let own = (USUAL_CLIPS.map(String::from).into_iter())
            .chain(stems)
            .chain(names.iter().cloned());
        // With no `idle`, members stand in the walk, or else in whatever there is.
        let stand_ins = ["walk", "run"]
            .map(String::from)
            .into_iter()
            .chain(names.first().cloned());
        let all = (mapped.into_iter())
            .chain(own.map(|name| (name.to_lowercase(), name)))
            .chain(stand_ins.map(|name| ("idle".to_owned(), name)));
        let mut moves: Vec<(Clip, _)> = Vec::new();
        for (name, wanted) in all {
            let is_new =
                moves.len() < Clips::MOST && moves.iter().all(|known| known.0.name != name);
            let Some((side, _)) = pick(&wanted, Vec2::X).filter(|_| is_new) else {
                continue;
            };
            let is_still = name == "idle" && ["walk", "run"].contains(&wanted.as_str());
            let strips = headings().map(|heading| {
                let (animation, is_flipped) = pick(&wanted, heading).unwrap_or((side, false));
                let mut frames = frames_of(frames, animation, pictures);
                frames.truncate(if is_still { 1 } else { usize::MAX });
                Strip { frames, is_flipped }
            });
            let usual = USUAL_CLIPS.iter().position(|usual| *usual == name);
            let loops = usual.map_or_else(|| frames.get_animation_loop(side), |place| place < 3);
            let seconds =
                length_of(frames, side) / (frames.get_animation_speed(side) as f32).max(0.01);
            moves.push((
                Clip {
                    name,
                    seconds,
                    loops,
                },
                strips,
            ));
        }
        moves
    }

    fn sheet(
        &self,
        pictures: &[Gd<Texture2D>],
        strips: Vec<[Strip; 9]>,
        facing: Facing,
    ) -> Option<Sheet> {
        let sizes = pictures
            .iter()
            .map(|picture| picture.get_size().to_vector2i());
        let cell = sizes.reduce(Vector2i::coord_max)? + Vector2i::splat(2 * PADDING);
        let columns = ((pictures.len() as f32 * cell.y as f32 / cell.x as f32)
            .sqrt()
            .ceil() as usize)
            .clamp(1, pictures.len());
        let cells = Vector2i::new(columns as i32, pictures.len().div_ceil(columns) as i32);
        let size = cell.to_vector2() * cells.to_vector2();
        (size.x.max(size.y) <= WIDEST as f32).then_some(())?;
        let mut atlas = Image::create_empty(size.x as i32, size.y as i32, false, Format::RGBA8)?;
        for (number, picture) in (0..).zip(pictures) {
            // A server's export has no images.
            let Some(mut image) = picture
                .get_image()
                .filter(|image| !image.is_empty())
                .map(|image| image.duplicate_resource())
            else {
                continue;
            };
            image.decompress();
            image.convert(Format::RGBA8);
            let trimmed = picture
                .as_a::<AtlasTexture>()
                .map(|part| part.get_margin().position);
            let inset = (cell - picture.get_size().to_vector2i()) / 2
                + trimmed.unwrap_or_default().to_vector2i();
            let corner = Vector2i::new(number % cells.x, number / cells.x) * cell + inset;
            atlas.blit_rect(
                &image,
                Rect2i::new(Vector2i::ZERO, image.get_size()),
                corner,
            );
        }
        atlas.fix_alpha_edges();

        let corners = [
            (0.0, 0.0),
            (1.0, 0.0),
            (1.0, 1.0),
            (0.0, 0.0),
            (1.0, 1.0),
            (0.0, 1.0),
        ]
        .map(Vector2::from_tuple);
        let placed = Some(self.placed)
            .filter(Transform2D::is_finite)
            .unwrap_or(Transform2D::IDENTITY);
        let points =
            corners.map(|corner| placed * ((corner - Vector2::splat(0.5)) * cell.to_vector2()));
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        for (kind, values) in [(ArrayType::VERTEX, points), (ArrayType::TEX_UV, corners)] {
            arrays.set(
                kind.ord() as usize,
                &PackedVector2Array::from(values).to_variant(),
            );
        }
        let (mut quad, mut shader, mut material) = (
            ArrayMesh::new_gd(),
            Shader::new_gd(),
            ShaderMaterial::new_gd(),
        );
        quad.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        shader.set_code(include_str!("sprite.gdshader"));
        material.set_shader(&shader);
        material.set_shader_parameter("cells", &cells.to_vector2().to_variant());
        Some(Sheet {
            atlas: ImageTexture::create_from_image(&atlas)?,
            quad: quad.upcast(),
            material,
            facing,
            reach: points
                .iter()
                .map(|point| point.length())
                .fold(0.0, f32::max),
            strips,
            columns,
        })
    }
}

/// Those of a 3×3 square, by rows.
fn headings() -> [Vec2; 9] {
    [-3.0, -2.0, -1.0, 4.0, 0.0, 0.0, 3.0, 2.0, 1.0]
        .map(|eighths| Vec2::from_angle(eighths * FRAC_PI_4))
}

/// In frames of the usual duration.
fn length_of(frames: &Gd<SpriteFrames>, animation: &str) -> f32 {
    (0..frames.get_frame_count(animation))
        .map(|at| frames.get_frame_duration(animation, at))
        .sum()
}

fn frames_of(
    frames: &Gd<SpriteFrames>,
    animation: &str,
    pictures: &mut Vec<Gd<Texture2D>>,
) -> Vec<(usize, f32)> {
    let (length, mut played) = (length_of(frames, animation), 0.0);
    let frame = |at| {
        played += frames.get_frame_duration(animation, at);
        let picture = frames.get_frame_texture(animation, at)?;
        let number = pictures
            .iter()
            .position(|known| *known == picture)
            .unwrap_or_else(|| {
                pictures.push(picture);
                pictures.len() - 1
            });
        Some((number, played / length))
    };
    (0..frames.get_frame_count(animation))
        .filter_map(frame)
        .collect()
}

/// A disc with a mark on its +X side, for a crowd that has no pictures yet.
fn disc(radius: f32) -> Option<Gd<Texture2D>> {
    let radius = radius.clamp(2.0, 128.0);
    let side = (2.0 * radius).ceil() as i32;
    let texels = (0..side * side).flat_map(|at| {
        let point = Vec2::new((at % side) as f32, (at / side) as f32) + 0.5 - side as f32 / 2.0;
        let is_mark = point.distance(Vec2::X * radius * 0.55) < radius * 0.3;
        let shade = if is_mark { 60 } else { 220 };
        [
            shade,
            shade,
            shade,
            ((radius - point.length()).clamp(0.0, 1.0) * 255.0) as u8,
        ]
    });
    let image = Image::create_from_data(side, side, false, Format::RGBA8, &texels.collect())?;
    Some(ImageTexture::create_from_image(&image)?.upcast())
}
