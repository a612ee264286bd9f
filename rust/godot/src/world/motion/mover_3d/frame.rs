//! One physics frame of a 3D mover. Signals are emitted only while the mover is unbound.

use prowl_world::motion::{Destination, Goal, Order, Progress, Situation, Stride};

use super::{NavigationMover3D, links};
use crate::engine::prelude::*;
use crate::world::budgets::Budget;
use crate::world::motion::feelers_3d::Feelers;
use crate::world::motion::navigator_3d::{Navigator, world_map_of};
use crate::world::motion::shared::Map;

pub(super) fn position(body: &Gd<Node3D>) -> Vec3 {
    if body.is_inside_tree() {
        origin_of(body)
    } else {
        Vec3::ZERO
    }
}

pub(super) fn run(mut this: Gd<NavigationMover3D>) {
    let delta = this.get_physics_process_delta_time() as f32;
    let mut mover = this.bind_mut();
    mover.errand.clock += f64::from(delta);
    let (order, body) = (mover.errand.order(), mover.body());
    if let Some(advice) = order.and_then(|_| mover.missing_piece()) {
        if !std::mem::replace(&mut mover.has_warned, true) {
            godot_warn!("{} cannot move. {advice}", mover.base().get_path());
        }
        drop(mover);
        return finish(this, false);
    }
    let Some(mut body) = body.filter(|_| delta > 0.0) else {
        return;
    };
    let driven = mover.driven_body();
    if let Some(driven) = &driven {
        mover.errand.shove.notice(to_core(driven.get_velocity()));
    }
    let mut feelers = mover.feelers(&body);
    let now = mover.situation(&body, &feelers, delta);
    mover
        .errand
        .enter(|| Map::Spatial(world_map_of(&body)), id_of(&body));
    mover.errand.ride(&now);
    mover.check_leap(now.bulk.feet);
    if let Some(seconds) = mover.on_link {
        let is_late = seconds > mover.link_time.max(0.0);
        mover.on_link = (!is_late).then_some(seconds + delta);
        mover.errand.coast(&now);
        drop(mover);
        if is_late && order.is_some() {
            finish(this, false);
        }
        return;
    }
    if mover.mode == NavigationMover3D::MODE_SCRIPT {
        mover.turn(&mut body, Vec3::ZERO, delta);
        mover.errand.coast(&now);
        drop(mover);
        return hand_to_script(this, order);
    }
    let is_lost = driven.is_some_and(|mut driven| {
        let is_supported =
            mover.legs.is_supported(&driven) || mover.errand.pilot.landing().is_some();
        mover.fall.watch(&mut driven, is_supported, &feelers, delta)
    });
    drop(mover);
    if is_lost && order.is_some() {
        finish(this, false);
    } else {
        follow(this, body, &now, &mut feelers);
    }
}

pub(super) fn finish(mut this: Gd<NavigationMover3D>, has_arrived: bool) {
    this.bind_mut().end(if has_arrived {
        Progress::Arrived
    } else {
        Progress::Failed
    });
    this.emit_signal(if has_arrived { "arrived" } else { "failed" }, &[]);
}

fn follow(
    mut this: Gd<NavigationMover3D>,
    mut body: Gd<Node3D>,
    now: &Situation,
    feelers: &mut Feelers,
) {
    let order = this.bind().errand.order();
    let goal = order.and_then(|order| {
        this.bind_mut()
            .destination(order.goal, order.within, feelers)
    });
    if order.is_some() && goal.is_none() {
        return finish(this, false);
    }
    feelers.confined_to = this.bind().errand.confined_to.clone();
    feelers.sought = goal.and_then(|goal| goal.body).map(|(id, _)| id);
    let is_idle = this.bind().errand.pilot.is_idle();
    let mut navigator = (!is_idle).then(|| navigator_of(&mut this, &body));
    if let Some(navigator) = &mut navigator {
        feelers.navigation_layers = navigator.map_state().1;
        if goal.is_some_and(|goal| !plan(&mut this, navigator, &body, &goal, now, feelers)) {
            return;
        }
    }
    let obstacles = navigator
        .as_ref()
        .map_or_else(Vec::new, |navigator| navigator.obstacles(&body, &now.bulk));
    let mut mover = this.bind_mut();
    let stride = match mover.errand.step(now, goal.as_ref(), &obstacles, feelers) {
        Stride::Wait
            if mover
                .errand
                .gives_up(&body.clone().upcast(), || navigator?.lack_of_navmesh()) =>
        {
            Stride::Failed
        }
        stride => stride,
    };
    match stride {
        Stride::Go { direction, limit } => {
            mover.walk(&mut body, (direction, limit), now, goal.as_ref(), feelers)
        }
        Stride::Leap(feet, manner) => mover.leap_to(&mut body, feet, manner, now),
        Stride::Stand | Stride::Wait => mover.stand(&mut body, feelers, now.delta),
        Stride::Link(link) => {
            drop(mover);
            return links::reach(this, &link, now, feelers);
        }
        Stride::Arrived | Stride::Failed => {
            // A tree may end one move and begin the next on every frame, and the body must still fall and ride.
            let (bump, momentum) = (mover.bump, mover.momentum);
            mover.stand(&mut body, feelers, now.delta);
            (mover.bump, mover.momentum) = (bump, momentum);
            drop(mover);
            return finish(this, stride == Stride::Arrived);
        }
    }
    drop(mover);
    let manner = match stride {
        Stride::Leap(_, manner) => Some(manner),
        _ => None,
    };
    links::show(this, &body, manner);
}

fn navigator_of(this: &mut Gd<NavigationMover3D>, body: &Gd<Node3D>) -> Navigator {
    let known = this.bind_mut().navigator.take();
    let navigator = Navigator::of(body, known);
    this.bind_mut().navigator = Some(navigator.clone());
    navigator
}

/// Finds a path if one is due. False if a handler of the agent's signals has ended the move.
fn plan(
    this: &mut Gd<NavigationMover3D>,
    navigator: &mut Navigator,
    body: &Gd<Node3D>,
    goal: &Destination,
    now: &Situation,
    feelers: &mut Feelers,
) -> bool {
    let mut mover = this.bind_mut();
    let (serial, is_map_behind) = (mover.errand.serial, mover.errand.is_map_behind());
    let wants_path = mover
        .errand
        .wants_path(now.bulk.feet, goal.ground, navigator.map_state());
    let is_postponed = wants_path && Budget::Paths.refuses(body.instance_id(), || 1);
    if let Some(walk) = mover.errand.pilot.walk_mut() {
        walk.set_postponed(is_postponed);
    }
    drop(mover);
    if wants_path && !is_postponed {
        let way = navigator.plan(body, goal, is_map_behind, feelers);
        if !is_present(this) || this.bind().errand.serial != serial || !navigator.is_usable() {
            return false;
        }
        this.bind_mut()
            .errand
            .pilot
            .set_path(way, now.bulk.feet, goal.ground);
    }
    true
}

fn hand_to_script(mut this: Gd<NavigationMover3D>, order: Option<Order>) {
    let mut mover = this.bind_mut();
    let (current, speed) = (order.map(|_| mover.errand.serial), mover.speed);
    let previous = std::mem::replace(&mut mover.requested, current);
    drop(mover);
    let Some(order) = order else {
        if previous.is_some() {
            this.emit_signal("move_cancelled", &[]);
        }
        return;
    };
    if !this.has_connections("move_requested") {
        godot_warn!(
            "{} is in the Script mode. Connect a script to its move_requested signal.",
            this.get_path()
        );
        return finish(this, false);
    }
    let target = match order.goal {
        Goal::Point(point) => Some(to_godot(point).to_variant()),
        Goal::Node(id) => lookup::<Node>(id).map(|node| node.to_variant()),
    };
    match target {
        None => finish(this, false),
        Some(_) if previous == current => {}
        Some(target) => {
            let (speed, is_straight) = (speed * order.pace, order.via.is_some());
            let request = vslice![target, order.within, speed, is_straight];
            this.emit_signal("move_requested", request);
        }
    }
}
