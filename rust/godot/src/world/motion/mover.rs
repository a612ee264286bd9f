//! A handle to a mover of either kind.

use super::NavigationMover3D;
use super::errand::Errand;
use super::mover_2d::NavigationMover2D;
use crate::engine::prelude::*;

/// What to tell the user if `mover`, which works in levels of one kind, is under a body of the other.
pub(super) fn dimension_mistake(mover: &Gd<Node>, own: Dimension) -> Option<String> {
    wrong_dimension(mover, own, &mover.get_parent()?)
}

pub(super) fn report_dimension(mover: &Gd<Node>, own: Dimension) {
    if let Some(mistake) = dimension_mistake(mover, own).filter(|_| !is_editor_hint()) {
        godot_error!("{}: {mistake}.", describe(mover));
    }
}

/// All that it takes and gives is in metres.
#[derive(Clone)]
pub(crate) enum Mover {
    Two(Gd<NavigationMover2D>),
    Three(Gd<NavigationMover3D>),
}

impl Mover {
    /// The one directly under `body`.
    pub fn of(body: &Gd<impl Inherits<Node>>) -> Option<Self> {
        match is::<Node2D>(&body.clone().upcast()) {
            true => component(body, Among::Children).map(Self::Two),
            false => component(body, Among::Children).map(Self::Three),
        }
    }

    pub fn with_errand<R>(&self, work: impl FnOnce(&mut Errand) -> R) -> R {
        match self.clone() {
            Self::Two(mut mover) => work(&mut mover.bind_mut().errand),
            Self::Three(mut mover) => work(&mut mover.bind_mut().errand),
        }
    }

    /// Puts the body somewhere, and calls off its move.
    pub fn teleport(&self, position: Vec3) {
        match self.clone() {
            Self::Two(mover) => NavigationMover2D::teleport(mover, to_pixels(position)),
            Self::Three(mover) => NavigationMover3D::teleport(mover, to_godot(position)),
        }
    }

    pub fn is_on_link(&self) -> bool {
        match self {
            Self::Two(mover) => mover.bind().rest_of_leap().is_some(),
            Self::Three(mover) => mover.bind().is_on_link(),
        }
    }

    /// What is left of the present walk.
    pub fn waypoints_ahead(&self) -> Vec<Vec3> {
        if let Self::Two(mover) = self
            && mover.clone().bind_mut().is_side_on()
        {
            return mover.bind().leaps_ahead();
        }
        self.with_errand(|errand| {
            (errand.pilot.walk()).map_or_else(Vec::new, |walk| walk.waypoints_ahead().to_vec())
        })
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Two(mover) => mover.clone().upcast(),
            Self::Three(mover) => mover.clone().upcast(),
        }
    }

    /// Metres a second.
    pub fn speed(&self) -> f32 {
        self.node().get("speed").try_to().unwrap_or(0.0) / self.units()
    }

    /// Its script may run.
    pub fn set_speed(&self, speed: f32) {
        self.node()
            .set("speed", &(speed * self.units()).to_variant());
    }

    fn units(&self) -> f32 {
        match self {
            Self::Two(_) => pixels_per_metre(),
            Self::Three(_) => 1.0,
        }
    }
}
