//! Drawing a crowd: its looks are baked once, and its members are the instances of a few `MultiMesh`es.

mod batch;
mod model;
mod sheet;
mod sprites;
mod tiles;

use godot::classes::{Engine, MultiMesh, Os};
use prowl_crowd::{Clip, Crowd, Pose};

pub use self::model::ModelDesign;
pub use self::sheet::{Facing, SpriteDesign};
use self::sprites::Sprites;
use self::tiles::Tiles;
use crate::engine::prelude::*;

/// What a crowd's properties say of its looks.
pub enum Design {
    Model(ModelDesign),
    Sprites(SpriteDesign),
}

/// Looks that are ready to be drawn.
pub enum Looks {
    Model(Tiles),
    Sprites(Sprites),
}

impl Design {
    /// It may run a model's scripts. Problems are reported as those of the node that `owner` describes.
    pub fn bake(self, owner: &str) -> (Option<Looks>, Vec<Clip>) {
        match self {
            Self::Model(design) => {
                let (mesh, clips) = design.bake(owner);
                let tiles = mesh.map(|mesh| Tiles::new(mesh, !clips.is_empty(), design.style));
                (tiles.map(Looks::Model), clips)
            }
            Self::Sprites(design) => {
                let (sheet, clips) = design.bake(owner);
                (
                    sheet.map(|sheet| Looks::Sprites(Sprites::new(sheet))),
                    clips,
                )
            }
        }
    }
}

/// It is drawn on each frame that is shown, and not on each physics frame. The engine's interpolation
/// would mix the numbers of clips, and the members who change rows, so it does its own.
#[derive(Default)]
pub struct Display {
    looks: Option<Looks>,
    /// Members as they were before the last step, if physics is interpolated.
    earlier: Vec<Pose>,
    /// Whether a script holds the one `MultiMesh` that must then draw them all.
    is_whole: bool,
    is_current: bool,
}

impl Display {
    pub fn set_looks(&mut self, mut looks: Option<Looks>) {
        match (&mut looks, self.looks.take()) {
            (Some(Looks::Model(new)), Some(Looks::Model(old))) => new.succeed(old),
            (Some(Looks::Sprites(new)), Some(Looks::Sprites(old))) => new.succeed(old),
            (None, old) => looks = old,
            _ => {}
        }
        (self.looks, self.is_current) = (looks, false);
    }

    pub fn set_style(&mut self, casts_shadows: bool, lod_bias: f32) {
        if let Some(Looks::Model(tiles)) = &mut self.looks {
            tiles.set_style((casts_shadows, lod_bias));
        }
    }

    pub fn outdate(&mut self) {
        self.is_current = false;
    }

    /// Call it before each step.
    pub fn note_poses(&mut self, node: &Spatial, crowd: Option<&Crowd>) {
        self.earlier.clear();
        if let Some(crowd) = crowd.filter(|_| node.node().is_physics_interpolated_and_enabled()) {
            self.earlier.extend(crowd.poses());
        }
    }

    /// Gives the nodes that it has made, which the crowd must add once it is not bound.
    pub fn draw(&mut self, node: &Spatial, crowd: Option<&Crowd>) -> Vec<Gd<Node>> {
        let mut made = Vec::new();
        let is_moving = !self.earlier.is_empty() && node.node().can_process();
        let is_due = !std::mem::replace(&mut self.is_current, true) || is_moving;
        let is_shown = || self.is_whole || !Os::singleton().has_feature("dedicated_server");
        let (Some(looks), Some(crowd), true) = (&mut self.looks, crowd, is_due && is_shown())
        else {
            return made;
        };
        let count = crowd.mesh().map_or(0, |_| usize::MAX);
        let (earlier, share) = (
            &self.earlier,
            Engine::singleton().get_physics_interpolation_fraction() as f32,
        );
        let poses = || {
            (crowd.poses().take(count).enumerate()).map(|(index, pose)| {
                earlier
                    .get(index)
                    .map_or(pose, |earlier| pose.since(earlier, share))
            })
        };
        match (looks, node) {
            (Looks::Model(tiles), _) => tiles.draw(&mut made, poses, self.is_whole),
            (Looks::Sprites(sprites), Spatial::Two(node)) => {
                sprites.draw(node, &mut made, poses(), self.is_whole)
            }
            _ => {}
        }
        made
    }

    /// Has one `MultiMesh` draw them all from now on.
    pub fn make_whole(&mut self) {
        self.is_current &= std::mem::replace(&mut self.is_whole, true);
    }

    /// The first, which is the only one once it is whole.
    pub fn multimesh(&self) -> Option<Gd<MultiMesh>> {
        match self.looks.as_ref()? {
            Looks::Model(tiles) => tiles.first(),
            Looks::Sprites(sprites) => sprites.first(),
        }
    }
}
