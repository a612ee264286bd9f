//! Which way a body faces, where its transform does not tell: a flipped sprite, or a model whose front is +Z.
//!
//! Its mover writes this, and its senses and its animator read it, with no bind and no search.

mod flip;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use foldhash::HashMap;

use self::flip::Flip;
pub use self::flip::is_sprite;
use crate::engine::prelude::*;

/// What a sprite's clips are to show.
#[derive(Clone, Copy, PartialEq)]
pub struct Aspect {
    /// A unit vector in the body's own space.
    pub direction: Vector2,
    /// Whether whoever picks the clip also flips the sprite to suit it.
    pub flips: bool,
}

/// One body's.
#[derive(Default)]
pub struct Facing {
    pub(super) has_model_front: Cell<bool>,
    pub(super) is_side_on: Cell<bool>,
    /// The global unit vector that a 2D body faces along, unless that is its +X.
    pub(super) direction: Cell<Option<Vector2>>,
    /// Whether what is under it counts as being on its other side.
    pub(super) is_mirrored: Cell<bool>,
    /// `None` with no mover.
    pub(super) aspect: Cell<Option<Aspect>>,
    /// Whether anything looks along it.
    pub(super) has_eyes: Cell<bool>,
    flip: RefCell<Flip>,
}

#[derive(Default)]
struct Facings {
    by_body: HashMap<u64, Weak<Facing>>,
    /// How many there may be before those that nobody keeps are dropped.
    room: usize,
}

/// That of the body with this id. It stays good while it is kept, whether or not the body has a mover.
pub fn facing_of(body: u64) -> Rc<Facing> {
    let facings = global::<Facings>();
    let mut facings = facings.borrow_mut();
    if let Some(known) = facings.by_body.get(&body).and_then(Weak::upgrade) {
        return known;
    }
    if facings.by_body.len() >= facings.room {
        facings.by_body.retain(|_, known| known.strong_count() > 0);
        facings.room = 2 * facings.by_body.len() + 64;
    }
    let facing = Rc::default();
    facings.by_body.insert(body, Rc::downgrade(&facing));
    facing
}

impl Facing {
    /// Whether a 3D body's front is +Z.
    pub fn has_model_front(&self) -> bool {
        self.has_model_front.get()
    }

    /// Whether it is a 2D body that gravity holds to a floor.
    pub fn is_side_on(&self) -> bool {
        self.is_side_on.get()
    }

    /// The level unit vector that `body` faces along.
    pub fn front(&self, body: &Spatial) -> Vec3 {
        match body {
            Spatial::Two(body) => {
                let own = || body.get_global_transform().a;
                from_plane(self.direction.get().unwrap_or_else(own)).normalize_or(Vec3::X)
            }
            Spatial::Three(body) => {
                let back = to_core(body.get_global_basis().col_c());
                let sign = if self.has_model_front() { 1.0 } else { -1.0 };
                back.with_y(0.0).normalize_or(Vec3::Z) * sign
            }
        }
    }

    /// Where `part`, which is under `body`, counts as being, and the unit vector that it looks along.
    pub fn eye(&self, body: &Spatial, part: &Spatial) -> Option<(Vec3, Vec3)> {
        match (part, body) {
            (Spatial::Three(part), _) => {
                let pose = part.get_global_transform();
                let mut forward = to_core(-pose.basis.col_c()).try_normalize()?;
                // One that has been turned round by hand already looks the right way.
                if self.has_model_front() && forward.dot(self.front(body)) < -0.1 {
                    forward *= Vec3::new(-1.0, 1.0, -1.0);
                }
                Some((to_core(pose.origin), forward))
            }
            (Spatial::Two(part), body) => {
                self.has_eyes.set(true);
                let mut pose = part.get_global_transform();
                if let (Some(direction), Spatial::Two(body)) = (self.direction.get(), body) {
                    pose = self.swing(pose, body.get_global_transform(), direction);
                }
                Some((to_metres(pose.origin), from_plane(pose.a).try_normalize()?))
            }
        }
    }

    /// Finds the sprites of `body` afresh.
    pub(super) fn survey(&self, body: &Gd<Node2D>) {
        self.with_flip(|flip| flip.survey(body));
    }

    pub(super) fn set_flipped(&self, is_flipped: bool) {
        self.with_flip(|flip| flip.set(is_flipped));
    }

    /// Leaves the sprites to a game that has flipped them itself, unless it `insists`.
    pub(super) fn keep_flip(&self, insists: bool) {
        self.with_flip(|flip| flip.keep(insists));
    }

    /// A sprite's script may call back meanwhile, and then changes nothing.
    fn with_flip(&self, work: impl FnOnce(&mut Flip)) {
        if let Ok(mut flip) = self.flip.try_borrow_mut() {
            work(&mut flip);
        }
    }

    /// The global `pose` of a part of `body`, once that faces along `direction`.
    fn swing(&self, mut pose: Transform2D, body: Transform2D, direction: Vector2) -> Transform2D {
        let mut front = body.a;
        if pose.determinant() * body.determinant() < 0.0 {
            // It is under something that has been flipped by its scale.
            front = -front;
        } else if self.is_mirrored.get() && body.determinant() != 0.0 {
            pose = body * Transform2D::FLIP_X * body.affine_inverse() * pose;
            front = -front;
        }
        pose.a = pose.a.rotated(front.angle_to(direction));
        pose
    }
}
