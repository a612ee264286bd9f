//! One physics frame of a 3D mover. Each bind costs a system call, so most frames take none but that of
//! their notification. Scripts run only while the mover is unbound.

use prowl_world::motion::{Destination, Goal, Link, Manner, Order, Progress, Situation, Stride};

use super::{NavigationMover3D, links};
use crate::engine::prelude::*;
use crate::world::budgets::Budget;
use crate::world::motion::feelers_3d::Feelers;
use crate::world::motion::finder::world_map_of;
use crate::world::motion::navigator_3d::Navigator;
use crate::world::motion::shared::Map;

/// What a frame has found out so far.
struct Frame {
    body: Gd<Node3D>,
    now: Situation,
    goal: Option<Destination>,
    feelers: Feelers,
}

/// A part of a frame that may run scripts.
enum Unbound {
    /// Ends the move, and tells whether the body has arrived.
    Finish(bool),
    HandToScript(Option<Order>),
    FindAgent(Frame),
    FindPath(Frame),
    ReachLink(Frame, Link),
    /// The manner of the leap on this frame, and on the last.
    ShowLeap(Gd<Node3D>, Option<Manner>, Option<Manner>),
}

pub(super) fn position(body: &Gd<Node3D>) -> Vec3 {
    match is_present(body) {
        true => to_core(direct(body).get_global_transform().origin),
        false => Vec3::ZERO,
    }
}

pub(super) fn run(mover: &mut NavigationMover3D) {
    if !is_main_thread() {
        return step_unbound(mover, |mut this| {
            let next = this.bind_mut().begin();
            carry_on(this, next);
        });
    }
    if let next @ Some(_) = mover.begin() {
        let this = mover.to_gd();
        let _unbound = mover.base_mut();
        carry_on(this, next);
    }
}

fn carry_on(mut this: Gd<NavigationMover3D>, mut next: Option<Unbound>) {
    while let Some(part) = next {
        next = match part {
            Unbound::Finish(has_arrived) => return finish(this, has_arrived),
            Unbound::HandToScript(order) => return hand_to_script(this, order),
            Unbound::FindAgent(frame) => {
                let navigator = Navigator::of(&frame.body, None);
                if !is_present(&this) || !navigator.is_usable() {
                    return;
                }
                let mut mover = this.bind_mut();
                mover.navigator = Some(navigator);
                mover.navigate(frame)
            }
            Unbound::FindPath(frame) => find_path(&mut this, frame),
            Unbound::ReachLink(mut frame, link) => {
                return links::reach(this, &link, &frame.now, &mut frame.feelers);
            }
            Unbound::ShowLeap(body, manner, shown) => return links::show(&body, manner, shown),
        };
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

/// The frame goes on, unless a handler of the agent's signals has ended the move.
fn find_path(this: &mut Gd<NavigationMover3D>, mut frame: Frame) -> Option<Unbound> {
    let mover = this.bind();
    let (serial, is_map_behind) = (mover.errand.serial, mover.errand.is_map_behind());
    let (mut navigator, goal) = mover.navigator.clone().zip(frame.goal)?;
    drop(mover);
    let way = navigator.plan(&frame.body, &goal, is_map_behind, &mut frame.feelers);
    let mut mover = (is_present(this) && navigator.is_usable())
        .then(|| this.bind_mut())
        .filter(|mover| mover.errand.serial == serial)?;
    (mover.errand.pilot).set_path(way, frame.now.bulk.feet, goal.ground);
    mover.stride(frame)
}

impl NavigationMover3D {
    fn begin(&mut self) -> Option<Unbound> {
        let (order, body) = (self.errand.order(), self.body());
        let delta = match &body {
            Some(body) => direct(body).get_physics_process_delta_time(),
            None => self.base().get_physics_process_delta_time(),
        } as f32;
        self.errand.clock += f64::from(delta);
        if let Some(advice) = order.and_then(|_| self.missing_piece()) {
            if !std::mem::replace(&mut self.has_warned, true) {
                godot_warn!("{} cannot move. {advice}", self.base().get_path());
            }
            return Some(Unbound::Finish(false));
        }
        let mut body = body.filter(|_| delta > 0.0)?;
        let driven = self.driven_body();
        if let Some(driven) = &driven {
            (self.errand.shove).notice(to_core(direct(driven).get_velocity()));
        }
        let feelers = self.feelers(&body);
        let now = self.situation(&body, &feelers, delta);
        (self.errand).enter(|| Map::Spatial(world_map_of(&body)), id_of(&body));
        self.errand.ride(&now);
        self.check_leap(now.bulk.feet);
        if let Some(seconds) = self.on_link {
            let is_late = seconds > self.link_time.max(0.0);
            self.on_link = (!is_late).then_some(seconds + delta);
            self.errand.coast(&now);
            return (is_late && order.is_some()).then_some(Unbound::Finish(false));
        }
        if self.mode == Self::MODE_SCRIPT {
            self.turn(&mut body, Vec3::ZERO, delta);
            self.errand.coast(&now);
            return Some(Unbound::HandToScript(order));
        }
        let is_lost = driven.is_some_and(|mut driven| {
            let is_supported =
                self.legs.is_supported(&driven) || self.errand.pilot.landing().is_some();
            self.fall.watch(&mut driven, is_supported, &feelers, delta)
        });
        if is_lost && order.is_some() {
            return Some(Unbound::Finish(false));
        }
        self.follow(Frame {
            body,
            now,
            goal: None,
            feelers,
        })
    }

    fn follow(&mut self, mut frame: Frame) -> Option<Unbound> {
        if let Some(order) = self.errand.order() {
            frame.goal = self.destination(order.goal, order.within, &frame.feelers);
            if frame.goal.is_none() {
                return Some(Unbound::Finish(false));
            }
        }
        frame.feelers.confined_to = self.errand.confined_to.clone();
        frame.feelers.sought = frame.goal.and_then(|goal| goal.body).map(|(id, _)| id);
        if self.errand.pilot.is_idle() {
            self.stride(frame)
        } else if self.navigator.as_ref().is_some_and(Navigator::is_usable) {
            self.navigate(frame)
        } else {
            Some(Unbound::FindAgent(frame))
        }
    }

    /// Has a path found first, if one is due.
    fn navigate(&mut self, mut frame: Frame) -> Option<Unbound> {
        let map_state = self.navigator.as_ref()?.map_state();
        frame.feelers.navigation_layers = map_state.1;
        if let Some(goal) = frame.goal {
            let wants_path = (self.errand).wants_path(frame.now.bulk.feet, goal.ground, map_state);
            let is_postponed = wants_path && Budget::Paths.refuses(frame.body.instance_id(), || 1);
            if let Some(walk) = self.errand.pilot.walk_mut() {
                walk.set_postponed(is_postponed);
            }
            if wants_path && !is_postponed {
                return Some(Unbound::FindPath(frame));
            }
        }
        self.stride(frame)
    }

    fn stride(&mut self, mut frame: Frame) -> Option<Unbound> {
        let (body, now, feelers) = (&mut frame.body, &frame.now, &mut frame.feelers);
        let (goal, errand) = (frame.goal.as_ref(), &mut self.errand);
        let navigator = self.navigator.as_ref().filter(|_| !errand.pilot.is_idle());
        let obstacles = navigator.map_or_else(Vec::new, |it| it.obstacles(body, &now.bulk));
        let stride = match errand.step(now, goal, &obstacles, feelers) {
            Stride::Wait if errand.gives_up(&as_node(body), || navigator?.lack_of_navmesh()) => {
                Stride::Failed
            }
            stride => stride,
        };
        let mut leap = None;
        match stride {
            Stride::Go { direction, limit } => {
                self.walk(body, (direction, limit), now, goal, feelers)
            }
            Stride::Leap(feet, manner) => {
                self.leap_to(body, feet, manner, now);
                leap = Some(manner);
            }
            Stride::Stand | Stride::Wait => self.stand(body, feelers, now.delta),
            Stride::Link(link) => return Some(Unbound::ReachLink(frame, link)),
            Stride::Arrived | Stride::Failed => {
                // A tree may end one move and begin the next on every frame, and the body must still fall and ride.
                let (bump, momentum) = (self.bump, self.momentum);
                self.stand(body, feelers, now.delta);
                (self.bump, self.momentum) = (bump, momentum);
                return Some(Unbound::Finish(stride == Stride::Arrived));
            }
        }
        let shown = std::mem::replace(&mut self.shown_leap, leap);
        (shown != leap).then(|| Unbound::ShowLeap(frame.body, leap, shown))
    }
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
