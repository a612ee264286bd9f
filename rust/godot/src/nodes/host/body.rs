//! How an agent that is a node walks: through its mover.

use std::rc::Rc;

use godot::classes::{CharacterBody2D, CharacterBody3D};
use godot::obj::NewAlloc;
use prowl_nodes::parts::{Body, Waypoint};
use prowl_world::motion::{Goal, Order, Progress, is_near};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::facing::facing_of;
use crate::world::motion::errand::ErrandStatus;
use crate::world::motion::mover_2d::NavigationMover2D;
use crate::world::motion::waypoints::waypoints_of;
use crate::world::motion::{Mover, NavigationMover3D, could_reach, stands_at};

impl NodeHost {
    /// The agent's mover, of class `M`. A character body, of class `B`, with none is given one.
    fn mover_for<M: Inherits<Node> + NewAlloc, B: Inherits<Node>>(&self) -> Option<Gd<M>> {
        self.component().or_else(|| {
            self.agent_node()?.try_cast::<B>().ok()?;
            let mover = M::new_alloc();
            self.add_component(mover.clone().upcast());
            Some(mover)
        })
    }

    fn mover_3d(&self) -> Option<Gd<NavigationMover3D>> {
        self.mover_for::<_, CharacterBody3D>()
    }

    /// `None` at once for a 3D agent, so ask for this one first.
    pub(super) fn mover_2d(&self) -> Option<Gd<NavigationMover2D>> {
        self.agent_2d()?;
        self.mover_for::<_, CharacterBody2D>()
    }

    /// The mover that the agent has already.
    pub(super) fn mover(&self) -> Option<Mover> {
        match self.agent_2d() {
            Some(_) => self.component().map(Mover::Two),
            None => self.component().map(Mover::Three),
        }
    }

    /// The same, or the one that a character body is given.
    pub(super) fn own_mover(&self) -> Option<Mover> {
        (self.mover_2d().map(Mover::Two)).or_else(|| self.mover_3d().map(Mover::Three))
    }

    fn errand_status(&self) -> Option<Rc<ErrandStatus>> {
        let known = self.errand.borrow().upgrade();
        known.or_else(|| {
            let status = self.mover()?.with_errand(|errand| errand.status.clone());
            self.errand.replace(Rc::downgrade(&status));
            Some(status)
        })
    }

    /// Where `point` is now, if the ground has moved since the agent first heard of it.
    pub(super) fn follow_ground(&self, point: Vec3) -> Vec3 {
        let status = self.errand_status();
        status.map_or(point, |status| status.pins.borrow_mut().locate(point))
    }

    fn agent_2d(&self) -> Option<Gd<Node2D>> {
        lookup(self.agent)
    }

    pub(super) fn agent_3d(&self) -> Option<Gd<Node3D>> {
        present(self.agent)
    }
}

impl Body for NodeHost {
    fn position(&self) -> Vec3 {
        self.agent_node()
            .and_then(global_position)
            .unwrap_or_default()
    }

    fn forward(&self) -> Vec3 {
        let agent = present::<Node>(self.agent).as_ref().and_then(Spatial::of);
        agent.map_or(Vec3::NEG_Z, |agent| facing_of(self.agent.0).front(&agent))
    }

    fn move_to(&mut self, order: Order) {
        if let Some(mut mover) = self.mover_2d() {
            return mover.bind_mut().start(order);
        }
        let is_new = self.component::<NavigationMover3D>().is_none();
        if let Some(mut mover) = self.mover_3d() {
            mover.bind_mut().start(order);
            // There was nothing to pin it in when the tree named it.
            if let Goal::Point(point) = order.goal
                && is_new
            {
                self.follow_ground(point);
            }
        }
    }

    fn progress(&self) -> Progress {
        self.errand_status()
            .map_or_else(Progress::default, |status| status.progress.get())
    }

    fn is_making_way(&self) -> bool {
        self.errand_status()
            .is_some_and(|status| status.is_making_way.get())
    }

    fn stop(&mut self) {
        match self.mover() {
            Some(Mover::Two(mut mover)) => mover.bind_mut().stop(),
            Some(Mover::Three(mut mover)) => mover.bind_mut().stop(),
            None => {}
        }
    }

    fn face(&mut self, point: Vec3) -> bool {
        // In 2D it takes a mover to flip a sprite, also one that never walks.
        if let Some(mut mover) = self
            .agent_2d()
            .and_then(|_| self.mover_for::<NavigationMover2D, Node2D>())
        {
            return mover.bind_mut().face(point);
        }
        if let Some(mut mover) = self.mover_3d() {
            return mover.bind_mut().face(point);
        }
        // Something that cannot walk, such as a turret, turns at once.
        let way = (point - self.position()).with_y(0.0).try_normalize();
        if let Some((mut agent, way)) = self.agent_3d().zip(way) {
            agent.global_rotate(
                Vector3::UP,
                to_godot(self.forward()).signed_angle_to(to_godot(way), Vector3::UP),
            );
        }
        true
    }

    fn stop_facing(&mut self) {
        if let Some(mover) = self.mover() {
            mover.with_errand(|errand| errand.facing = None);
        }
    }

    fn reports_back(&mut self) -> bool {
        self.errand_status()
            .inspect(|status| status.sleeper.set(Some(self.tree())))
            .is_some()
    }

    fn is_at(&self, goal: Goal, position: Vec3, within: f32) -> bool {
        let goal = as_located(goal, position);
        if let Some(mut mover) = self.mover_2d() {
            return mover.bind_mut().is_at(goal, within);
        }
        match self.component::<NavigationMover3D>() {
            Some(mut mover) => mover.bind_mut().is_at(goal, within),
            None => match self.agent_3d() {
                Some(agent) => stands_at(&agent, goal, within),
                None => is_near(self.position(), position, within),
            },
        }
    }

    fn waypoints(&self, route: NodeRef) -> Vec<Waypoint> {
        lookup::<Node>(route).map(waypoints_of).unwrap_or_default()
    }

    fn can_reach(&self, goal: Goal, position: Vec3, within: f32) -> bool {
        let goal = as_located(goal, position);
        if let Some(mover) = self.mover_2d() {
            return NavigationMover2D::can_reach(mover, goal, within);
        }
        match self.mover_3d() {
            Some(mover) => NavigationMover3D::can_reach(mover, goal, within),
            None => self
                .agent_3d()
                .is_some_and(|agent| could_reach(&agent, goal, within)),
        }
    }
}

/// A point is where the ground has taken it.
fn as_located(goal: Goal, position: Vec3) -> Goal {
    match goal {
        Goal::Point(_) => Goal::Point(position),
        node => node,
    }
}
