//! The `NavigationMover2D` class.

use glam::Vec3;
use godot::classes::notify::NodeNotification;
use godot::classes::{
    CharacterBody2D, NavigationAgent2D, NavigationPathQueryParameters2D,
    NavigationPathQueryResult2D, NavigationServer2D,
};
use godot::prelude::*;
use prowl_core::motion::{Order, Progress, Situation, Stride, leads_to};

use super::errand::{Errand, from_plane, locate, order_from};
use crate::checks::{Call, checked_setters};
use crate::frames::on_main_thread;
use crate::scene::{child_of, living};

/// Sizes a walk's tolerances, which are in metres, for a typical sprite.
const PIXELS_PER_METRE: f32 = 32.0;

fn to_plane(point: Vec3) -> Vector2 {
    Vector2::new(point.x, point.z)
}

/// Walks its parent, seen from above, to where a tree or a script sends it.
///
/// Put it under a [CharacterBody2D]. It finds paths with the body's [NavigationAgent2D], and adds
/// one if there is none. A body with no mover gets one when its tree first moves it.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct NavigationMover2D {
    /// How fast the body walks.
    #[export(range = (1.0, 1000.0, 1.0, or_greater, suffix = "px/s"))]
    #[var(set)]
    #[init(val = 120.0)]
    speed: f32,
    /// How fast it turns its +X side to the way that it is going. At 0 the mover never turns it.
    #[export(range = (0.0, 1440.0, 1.0, or_greater, suffix = "°/s"))]
    #[var(set)]
    turn_speed: f32,
    /// How long it may make no headway before the move fails.
    #[export(range = (0.1, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 3.0)]
    stuck_time: f32,
    /// Whether your controller moves the body, by [method get_desired_velocity].
    #[export]
    velocity_only: bool,
    #[init(val = Errand::new(PIXELS_PER_METRE))]
    pub(crate) errand: Errand,
    agent: Option<Gd<NavigationAgent2D>>,
    /// The normal of what the body last ran into.
    contact: Option<Vec3>,
    desired_velocity: Vector2,
    base: Base<Node>,
}

checked_setters!(NavigationMover2D, __godot_NavigationMover2D_Funcs {
    set_speed(speed: f32);
    set_turn_speed(turn_speed: f32);
    set_stuck_time(stuck_time: f32);
});

#[godot_api]
impl INode for NavigationMover2D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.base_mut().set_physics_process_internal(true),
            NodeNotification::EXIT_TREE => self.errand.wake_tree(),
            NodeNotification::UNPARENTED => self.agent = None,
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                let this = self.to_gd();
                let _unbound = self.base_mut();
                on_main_thread(this, Self::advance);
            }
            _ => {}
        }
    }
}

#[godot_api]
impl NavigationMover2D {
    /// The body has reached its target.
    #[signal]
    fn arrived();
    /// The target is unreachable or gone, or the body is stuck.
    #[signal]
    fn failed();

    /// Walks until it is [param within] so many pixels of [param target], or touches it. The target is a
    /// global position, or a node to follow.
    #[func]
    fn move_to(&mut self, target: Variant, #[opt(default = 4.0)] within: f32) {
        let call = Call::on(&self.to_gd(), "move_to");
        if let Some(order) = call.and_then(|call| order_from(call, &target, within)) {
            self.start(order);
        }
    }

    /// Calls off the move, and stops the body.
    #[func]
    pub(crate) fn stop(&mut self) {
        self.errand.end(Progress::Idle);
        self.set_velocity(Vector2::ZERO);
    }

    /// Whether a move is under way.
    #[func]
    fn is_moving(&self) -> bool {
        self.errand.order().is_some()
    }

    /// The velocity that the body should have now.
    #[func]
    fn get_desired_velocity(&self) -> Vector2 {
        self.desired_velocity
    }
}

impl NavigationMover2D {
    pub(crate) fn start(&mut self, order: Order) {
        self.errand.start(order, self.stuck_time);
    }

    /// Whether the navmesh leads to `within` so many pixels of `point`.
    pub(crate) fn can_reach(&self, point: Vec3, within: f32) -> bool {
        let Some(body) = self.body().filter(|body| body.is_inside_tree()) else {
            return false;
        };
        let (agent, mut server) = (agent_of(&body), NavigationServer2D::singleton());
        let map = agent.get_navigation_map();
        if server.map_get_iteration_id(map) == 0 {
            return false;
        }
        let (mut query, result) = (
            NavigationPathQueryParameters2D::new_gd(),
            NavigationPathQueryResult2D::new_gd(),
        );
        query.set_map(map);
        query.set_navigation_layers(agent.get_navigation_layers());
        query.set_start_position(body.get_global_position());
        query.set_target_position(to_plane(point));
        query.set_path_search_max_polygons(agent.get_path_search_max_polygons());
        server.query_path(&query, &result);
        let path = result.get_path();
        let scale = PIXELS_PER_METRE;
        path.as_slice()
            .last()
            .is_some_and(|&end| leads_to(from_plane(end) / scale, point / scale, within / scale))
    }

    /// Turns the body towards `point`, and tells whether it now faces it as well as it ever will.
    pub(crate) fn face(&mut self, point: Vec3) -> bool {
        self.errand.facing = Some(point);
        self.body()
            .filter(|_| self.turn_speed > 0.0)
            .is_none_or(|body| body.get_angle_to(to_plane(point)).abs() < 0.2)
    }

    fn body(&self) -> Option<Gd<Node2D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn driven_body(&self) -> Option<Gd<CharacterBody2D>> {
        self.base()
            .get_parent()
            .filter(|_| !self.velocity_only)?
            .try_cast()
            .ok()
    }

    fn set_velocity(&mut self, velocity: Vector2) {
        self.desired_velocity = velocity;
        if let Some(mut body) = self.driven_body() {
            body.set_velocity(velocity);
        }
    }

    fn advance(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time() as f32;
        let mover = this.bind();
        mover.turn(delta);
        let Some(order) = mover.errand.order().filter(|_| delta > 0.0) else {
            return;
        };
        let body = mover
            .body()
            .filter(|_| mover.velocity_only || mover.driven_body().is_some());
        drop(mover);
        let stride = match body {
            Some(body) => Self::follow(this.clone(), body, order, delta),
            None => {
                godot_warn!(
                    "{} cannot move. Put it directly under a CharacterBody2D.",
                    this.get_path()
                );
                Stride::Failed
            }
        };
        let (progress, signal) = match stride {
            Stride::Arrived => (Progress::Arrived, "arrived"),
            Stride::Failed => (Progress::Failed, "failed"),
            _ => return,
        };
        this.bind_mut().stop();
        this.bind_mut().errand.end(progress);
        this.emit_signal(signal, &[]);
    }

    fn follow(mut this: Gd<Self>, body: Gd<Node2D>, order: Order, delta: f32) -> Stride {
        let Some(goal) = locate(order.goal) else {
            return Stride::Failed;
        };
        let known = living(&this.bind().agent).filter(|agent| agent.is_inside_tree());
        let mut agent = known.unwrap_or_else(|| agent_of(&body));
        let (server, map) = (NavigationServer2D::singleton(), agent.get_navigation_map());
        let mut mover = this.bind_mut();
        mover.agent = Some(agent.clone());
        let (serial, position) = (mover.errand.serial, from_plane(body.get_global_position()));
        if mover
            .errand
            .wants_path(position, goal, delta, || server.map_get_iteration_id(map))
        {
            // The agent emits signals as it finds a path.
            drop(mover);
            let is_ready = server.map_get_iteration_id(map) > 0;
            if is_ready {
                agent.set_target_position(to_plane(goal));
                agent.get_next_path_position();
            }
            mover = this.bind_mut();
            if mover.errand.serial != serial || !agent.is_instance_valid() {
                return Stride::Wait;
            }
            let path = if is_ready {
                agent.get_current_navigation_path()
            } else {
                PackedVector2Array::new()
            };
            mover.errand.set_path(
                path.as_slice()
                    .iter()
                    .map(|&point| from_plane(point))
                    .collect(),
                Vec::new(),
                goal,
            );
        }
        let speed = (mover.speed * order.pace).max(0.0);
        let now = Situation {
            position,
            goal,
            contact: mover.contact.take(),
            speed,
            delta,
        };
        let stride = mover.errand.step(now, &body.clone().upcast(), || {
            !server.map_get_regions(map).is_empty()
        });
        match stride {
            Stride::Go { direction, limit } => {
                mover.walk(to_plane(direction) * speed.min(limit / delta))
            }
            _ => mover.set_velocity(Vector2::ZERO),
        }
        stride
    }

    fn walk(&mut self, velocity: Vector2) {
        self.set_velocity(velocity);
        let Some(mut body) = self.driven_body() else {
            return;
        };
        body.move_and_slide();
        if let Some(collision) = body.get_last_slide_collision() {
            self.contact = Some(from_plane(collision.get_normal()));
            self.errand.bump(
                collision.get_collider_id(),
                from_plane(body.get_global_position()),
            );
        }
    }

    fn turn(&self, delta: f32) {
        let Some(mut body) = self.body().filter(|_| self.turn_speed > 0.0) else {
            return;
        };
        let heading = self.errand.facing.map_or(self.desired_velocity, |point| {
            to_plane(point) - body.get_global_position()
        });
        if heading.is_finite() && heading != Vector2::ZERO {
            let most = self.turn_speed.to_radians() * delta;
            let angle = Vector2::from_angle(body.get_global_rotation()).angle_to(heading);
            body.rotate(angle.clamp(-most, most));
        }
    }
}

fn agent_of(body: &Gd<Node2D>) -> Gd<NavigationAgent2D> {
    child_of(&body.clone().upcast()).unwrap_or_else(|| {
        let mut agent = NavigationAgent2D::new_alloc();
        agent.set_name("NavigationAgent2D");
        agent.set_path_search_max_polygons(0);
        body.clone().add_child(&agent);
        agent
    })
}
