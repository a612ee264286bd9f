//! Which way a 2D body faces, and how that is shown.

use std::rc::Rc;

use godot::classes::Control;

use super::NavigationMover2D;
use crate::engine::prelude::*;
use crate::world::facing::{Aspect, Facing, facing_of, is_sprite};
use crate::world::motion::feelers_2d::Feelers;
use crate::world::rig::animator::CharacterAnimator;
use crate::world::rig::compass::Compass;
use crate::world::rig::mixer::Mixer;

/// Degrees a second, where `turn_speed` is 0.
const USUAL_TURN: f32 = 540.0;
/// Radians within which a body faces something.
const FACED: f32 = 0.2;
/// The share of a direction that must be sideways for a sprite to change sides.
const SIDEWAYS: f32 = 0.2;
/// Seconds for which the game has the facing after it has rotated the body.
const GAMES_TURN: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Flip,
    Clips,
    Turn,
    Unseen,
}

/// What a body has to show a direction with.
pub(super) struct Looks {
    /// Of the body, when it was surveyed.
    children: i32,
    has_sprite: bool,
    /// Whether nothing about it would be wrong upside down.
    may_turn: bool,
    has_animator: bool,
    /// With the id of its mixer.
    pub compass: Option<(u64, Compass)>,
}

impl Looks {
    fn of(body: &Gd<Node2D>) -> Self {
        let node = body.clone().upcast();
        let compass = Compass::under(&node);
        Self {
            children: body.get_child_count(),
            has_sprite: family(body).any(|node| is_sprite(&node)),
            may_turn: Feelers::new(body).is_round()
                && descendants_of::<Control>(&node).next().is_none(),
            has_animator: component::<CharacterAnimator>(body, Among::Subtree).is_some(),
            compass: compass.map(|(mixer, compass)| (id_of(&mixer.node()), compass)),
        }
    }
}

/// It is taken out of the mover while it works, as showing a clip emits signals.
#[derive(Default)]
pub(super) struct Heading {
    pub facing: Rc<Facing>,
    pub looks: Option<Looks>,
    /// The global unit vector that it is turning to. A sprite shows this at once.
    wanted: Option<Vector2>,
    /// The body's own +X and +Y, as they were left.
    axes: Option<[Vector2; 2]>,
    /// Seconds left for which the game has the facing.
    games_turn: f32,
    /// Whether a tree has ever told it to face something.
    pub is_asked: bool,
}

impl Heading {
    pub fn of(body: &Gd<Node2D>) -> Self {
        Self {
            facing: facing_of(id_of(body)),
            ..Self::default()
        }
    }

    /// Leaves the body as its scene had it.
    pub fn leave(&self) {
        self.facing.set_flipped(false);
        self.facing.direction.set(None);
        self.facing.aspect.set(None);
        self.facing.is_side_on.set(false);
    }

    /// Has the body face along its +X again.
    pub fn forget(&mut self) {
        (self.wanted, self.axes, self.games_turn) = (None, None, 0.0);
        self.facing.direction.set(None);
    }

    pub fn survey(&mut self, body: &Gd<Node2D>) -> &Looks {
        self.looks
            .take_if(|looks| looks.children != body.get_child_count());
        self.looks.get_or_insert_with(|| {
            self.facing.survey(body);
            Looks::of(body)
        })
    }

    fn style(&mut self, body: &Gd<Node2D>, mode: i32, turn_speed: f32) -> Style {
        let is_side_on = self.facing.is_side_on();
        let matters = self.is_asked || self.facing.has_eyes.get();
        let looks = self.survey(body);
        match mode {
            NavigationMover2D::FACING_FLIP => Style::Flip,
            NavigationMover2D::FACING_TURN => Style::Turn,
            NavigationMover2D::FACING_UNSEEN => Style::Unseen,
            NavigationMover2D::FACING_AUTO if turn_speed > 0.0 && !is_side_on => Style::Turn,
            _ if looks.compass.is_some() => Style::Clips,
            NavigationMover2D::FACING_CLIPS => Style::Flip,
            _ if looks.has_sprite || is_side_on => Style::Flip,
            _ if looks.may_turn && matters => Style::Turn,
            _ => Style::Unseen,
        }
    }

    pub fn front(&self, body: &Gd<Node2D>) -> Vector2 {
        to_plane(self.facing.front(&Spatial::Two(body.clone())))
    }

    /// The unit vector to turn to for `way`. From the side there are only left and right.
    fn aim(&self, way: Vector2) -> Option<Vector2> {
        let way = way.try_normalized().filter(|way| way.is_finite())?;
        match self.facing.is_side_on() {
            true => (way.x.abs() > 0.05).then(|| Vector2::RIGHT * way.x.signum()),
            false => Some(way),
        }
    }

    /// Whether it faces along `way` as well as it ever will.
    pub fn faces(&self, body: &Gd<Node2D>, way: Vector2) -> bool {
        let is_faced = |way| self.front(body).angle_to(way).abs() < FACED;
        self.games_turn > 0.0 || self.aim(way).is_none_or(is_faced)
    }

    /// Turns along `way` for `delta` seconds, which may be endless. With no way it ends its last turn.
    pub fn turn(&mut self, body: &mut Gd<Node2D>, way: Vector2, settings: (i32, f32), delta: f32) {
        let (mode, turn_speed) = settings;
        let style = self.style(body, mode, turn_speed);
        if self.axes.is_none() && style == Style::Clips {
            self.take_clips_direction();
        }
        self.heed_game(body, style, delta);
        let aim = self.aim(way).filter(|_| self.games_turn <= 0.0);
        let front = self.front(body);
        self.wanted = aim.or(self.wanted.filter(|_| style != Style::Turn));
        let wanted = self.wanted.unwrap_or(front);
        let rate = if turn_speed > 0.0 {
            turn_speed
        } else {
            USUAL_TURN
        };
        let most = rate.to_radians() * delta;
        let angle = front.angle_to(wanted);
        if style == Style::Turn {
            // It may have faced another way than its +X until now.
            let lag = self
                .facing
                .direction
                .take()
                .map(|_| self.front(body).angle_to(front));
            let angle = angle.clamp(-most, most) + lag.unwrap_or(0.0);
            if angle.abs() > 1e-5 {
                body.rotate(angle);
            }
        } else if self.wanted.is_some() {
            let is_done = angle.abs() <= most || self.facing.is_side_on();
            let front = if is_done {
                wanted
            } else {
                front.rotated(most.copysign(angle))
            };
            self.facing.direction.set(Some(front));
        }
        let Transform2D { a, b, .. } = body.get_transform();
        self.axes = Some([a, b]);
        self.show(body, style, mode != NavigationMover2D::FACING_AUTO);
    }

    /// A body starts by facing as its clip does.
    fn take_clips_direction(&mut self) {
        let on_screen = || {
            let (mixer, compass) = self.looks.as_ref()?.compass.as_ref()?;
            compass.on_screen(&Mixer::of(lookup(*mixer)?)?)
        };
        self.wanted = self.facing.direction.get().or_else(on_screen);
        self.facing.direction.set(self.wanted);
    }

    /// A body that the game rotates or mirrors faces along its +X.
    fn heed_game(&mut self, body: &Gd<Node2D>, style: Style, delta: f32) {
        self.games_turn = (self.games_turn - delta).max(0.0);
        let Transform2D { a, b, .. } = body.get_transform();
        let Some([x, y]) = self.axes.filter(|[x, _]| x.angle_to(a).abs() > 1e-3) else {
            return;
        };
        self.wanted = None;
        self.facing.direction.set(None);
        if style != Style::Turn && x.cross(y) * a.cross(b) > 0.0 {
            self.games_turn = GAMES_TURN;
        }
    }

    fn show(&mut self, body: &Gd<Node2D>, style: Style, insists: bool) {
        let placed = body.get_global_transform();
        let own = self
            .wanted
            .filter(|_| style != Style::Turn)
            .and_then(|wanted| {
                let along = |axis: Vector2| axis.normalized_or_zero().dot(wanted);
                Vector2::new(along(placed.a), along(placed.b)).try_normalized()
            });
        let (facing, direction) = (&self.facing, own.unwrap_or(Vector2::RIGHT));
        if direction.x.abs() > SIDEWAYS {
            facing.is_mirrored.set(direction.x < 0.0);
        }
        facing.aspect.set(Some(Aspect {
            direction: if style == Style::Flip {
                Vector2::RIGHT
            } else {
                direction
            },
            flips: style == Style::Clips,
        }));
        facing.keep_flip(insists);
        let looks = self.looks.as_mut().filter(|looks| !looks.has_animator);
        match (style, looks.and_then(|looks| looks.compass.as_mut())) {
            (Style::Flip, _) => facing.set_flipped(facing.is_mirrored.get()),
            (Style::Turn | Style::Unseen, _) => facing.set_flipped(false),
            (Style::Clips, Some((mixer, compass))) if own.is_some() => {
                let mixer = compass.point(direction).then(|| Mixer::of(lookup(*mixer)?));
                if let Some(is_flipped) = mixer.flatten().and_then(|it| compass.turn_gait(&it)) {
                    facing.set_flipped(is_flipped);
                }
            }
            (Style::Clips, _) => {}
        }
    }
}
