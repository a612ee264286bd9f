//! A body that is seen from above: it follows paths, among the other walkers.

use godot::classes::character_body_2d::MotionMode;
use godot::classes::{CharacterBody2D, RigidBody2D};
use prowl_world::motion::{Collision, Destination, Shove, Situation, Stride};

use super::{BRAKING, NavigationMover2D};
use crate::engine::prelude::*;
use crate::world::motion::feelers_2d::Feelers;
use crate::world::motion::navigator_2d::Navigator;
use crate::world::motion::routes::past_doors;
use crate::world::motion::shared::Map;

impl NavigationMover2D {
    pub(super) fn navigator(this: &mut Gd<Self>, body: &Gd<Node2D>) -> Navigator {
        let known = this.bind_mut().navigator.take();
        let navigator = Navigator::of(body, known);
        this.bind_mut().navigator = Some(navigator.clone());
        navigator
    }

    /// One physics frame.
    pub(super) fn follow(mut this: Gd<Self>, body: Gd<Node2D>, delta: f32) -> Stride {
        let mut feelers = Feelers::new(&body);
        let now = this.bind_mut().situation(&body, &feelers, delta);
        let order = this.bind().errand.order();
        let is_idle = this.bind().errand.pilot.is_idle();
        let goal = order.and_then(|order| feelers.destination(order.goal, order.within));
        if order.is_some() && goal.is_none() {
            return Stride::Failed;
        }
        let mut navigator = (!is_idle).then(|| Self::navigator(&mut this, &body));
        feelers.sought = goal.and_then(|goal| goal.body).map(|(id, _)| id);
        feelers.confined_to = this.bind().errand.confined_to.clone();
        feelers.map = navigator.as_ref().and_then(Navigator::map);
        if let Some((navigator, goal)) = navigator.as_mut().zip(goal)
            && this
                .bind_mut()
                .errand
                .wants_path(now.bulk.feet, goal.ground, navigator.map_state())
        {
            let serial = this.bind().errand.serial;
            let way = navigator.plan(&goal, &mut feelers);
            if !is_present(&this) || this.bind().errand.serial != serial || !navigator.is_usable() {
                return Stride::Stand;
            }
            this.bind_mut()
                .errand
                .pilot
                .set_path(way, now.bulk.feet, goal.ground);
        }
        let obstacles = navigator
            .as_ref()
            .map_or_else(Vec::new, |navigator| navigator.obstacles(&body, &now.bulk));
        let mut mover = this.bind_mut();
        let stride = mover
            .errand
            .step(&now, goal.as_ref(), &obstacles, &mut feelers);
        let wanted = match stride {
            Stride::Go { direction, limit } => direction * now.speed.min(limit / delta),
            Stride::Wait
                if mover
                    .errand
                    .gives_up(&body.upcast(), || navigator?.lack_of_navmesh()) =>
            {
                return Stride::Failed;
            }
            _ => Vec3::ZERO,
        };
        let safe = mover.want(wanted).filter(|_| wanted != Vec3::ZERO);
        let velocity = mover
            .errand
            .pilot
            .heed_avoidance(wanted, safe, &now, &mut feelers);
        let velocity = past_doors(&feelers.body(), &now.bulk, velocity, delta);
        mover.walk(velocity, &now, goal.as_ref());
        stride
    }

    fn situation(&mut self, body: &Gd<Node2D>, feelers: &Feelers, delta: f32) -> Situation {
        self.errand.enter(|| Map::Flat, id_of(body));
        if let Some(driven) = self.driven_body() {
            self.errand.shove.notice(to_metres(driven.get_velocity()));
        }
        Situation {
            id: id_of(body),
            frame: physics_frame(),
            bulk: feelers.bulk,
            layers: feelers.layers.0,
            mask: feelers.layers.1,
            contact: self.contact,
            speed: (self.speed * self.errand.order().map_or(1.0, |order| order.pace)).max(0.0)
                / pixels_per_metre(),
            is_shoved: self.errand.shove.is_strong(),
            can_make_way: true,
            is_busy: self.errand.facing.is_some(),
            delta,
        }
    }

    fn walk(&mut self, walking: Vec3, now: &Situation, goal: Option<&Destination>) {
        (self.desired_velocity, self.contact) = (to_pixels(walking), None);
        self.way = self.desired_velocity;
        if let Some(mut body) = self.driven_body() {
            let velocity = self.errand.shove.blend(walking, BRAKING * now.delta);
            body.set_velocity(to_pixels(velocity));
            if velocity != Vec3::ZERO {
                slide_from_above(&mut body);
            }
            self.errand.shove.leave(to_metres(body.get_velocity()));
        }
        let body = self.body().and_then(|body| body.as_a::<CharacterBody2D>());
        let Some(collision) = body
            .filter(|_| walking != Vec3::ZERO)
            .and_then(|body| body.get_last_slide_collision())
        else {
            return;
        };
        let collider = collision.get_collider_id();
        let loose = lookup::<RigidBody2D>(collider).filter(|thing| !thing.is_freeze_enabled());
        self.contact = Some(Collision {
            collider,
            is_loose: loose.is_some(),
        });
        if let Some(mut thing) = loose {
            let normal = from_plane(collision.get_normal());
            let state = (to_metres(thing.get_linear_velocity()), thing.get_mass());
            let placed = thing.get_global_transform();
            let has_room = |motion| !thing.test_move(placed, to_pixels(motion));
            let impulse = Shove::impulse((walking, normal), state, now.delta, has_room);
            thing
                .apply_central_impulse_ex()
                .impulse(to_pixels(impulse))
                .done();
        }
        if let Some(goal) = goal {
            self.errand.bump(collider, now.bulk.feet, goal);
        }
    }
}

/// Godot's default mode is for a side view, where a wall below is a floor, and one beside stops all sliding.
fn slide_from_above(body: &mut Gd<CharacterBody2D>) {
    let mode = body.get_motion_mode();
    body.set_motion_mode(MotionMode::FLOATING);
    body.move_and_slide();
    body.set_motion_mode(mode);
}
