//! The scene, as a crowd asks about it and acts on it.

mod colliders;
pub mod doors;
mod scenery;
mod shapes;

use std::sync::Arc;

use godot::classes::{CharacterBody2D, CharacterBody3D};
use prowl_crowd::CrowdLevel;
use prowl_tree::host::Host;
use prowl_world::bulk::Bulk;
use prowl_world::rooms::RoomGraph;

pub use self::scenery::Scenery;
use crate::engine::prelude::*;
use crate::tree::scene_host::SceneHost;
use crate::world::combat::NpcVitals;
use crate::world::factions::{Attitude, attitude_between, attitude_of_faction, members_group};
use crate::world::parts::is_dead;
use crate::world::rooms::building_of;
use crate::world::roster::members_of;
use crate::world::senses::{Rays, bulk_of_target, carrier_of, is_concealed, visibility_of};

/// What of a level matters to one crowd.
pub struct Outlook {
    pub target_group: StringName,
    pub faction: StringName,
    pub navigation_layers: u32,
    pub collision_layer: u32,
    pub collision_mask: u32,
    pub avoidance_mask: u32,
    pub sight_mask: u32,
    pub occlusion_mask: u32,
}

impl Outlook {
    fn attitude(&self, crowd: &Gd<Node>, other: &Gd<Node>) -> Option<Attitude> {
        (!self.faction.is_empty())
            .then(|| attitude_of_faction(crowd, &self.faction.to_string(), other))?
    }

    pub fn is_friend(&self, crowd: &Gd<Node>, other: &Gd<Node>) -> bool {
        self.attitude(crowd, other) == Some(Attitude::Friend)
    }

    pub fn is_foe_of(&self, crowd: &Gd<Node>, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|outlook| outlook.faction.to_string());
        !own.is_empty()
            && !theirs.is_empty()
            && attitude_between(crowd, &own, &theirs) == Attitude::Foe
    }

    /// Those whom `crowd` hunts, seen or not.
    fn targets(&self, crowd: &Spatial) -> Vec<Spatial> {
        let (mut all, node) = (members_of(crowd, &self.target_group), crowd.node());
        if !self.faction.is_empty() {
            let members = members_of(crowd, &members_group()).into_iter();
            all.extend(members.filter(|member| !member.node().is_in_group(&self.target_group)));
        }
        all.retain(|one| {
            self.attitude(&node, &one.node())
                .is_none_or(|it| it == Attitude::Foe)
        });
        all
    }
}

/// None of its methods runs a script.
pub struct CrowdHost {
    /// Its paths start from the crowd.
    host: SceneHost,
    crowd: Spatial,
    targets: Vec<Spatial>,
    /// Of those that are alive and in the open, each with its visibility.
    in_the_open: Vec<(NodeRef, f32)>,
    collision_layer: u32,
    /// For colliders, and for tiles' occlusion.
    sight_masks: (u32, u32),
    /// Made for the first ray.
    rays: Option<Rays>,
}

impl CrowdHost {
    /// A target's properties may be scripted, so nothing may be bound, and the crowd may be gone afterwards.
    pub fn new(crowd: Spatial, outlook: &Outlook) -> Self {
        let (host, mut targets) = (SceneHost(NodeRef(crowd.id())), outlook.targets(&crowd));
        let in_the_open = targets.iter().filter_map(|target| {
            let is_open = target.is_present() && !is_concealed(target) && !is_dead(&target.node());
            Some((
                NodeRef(target.id()),
                is_open.then(|| visibility_of(target))??,
            ))
        });
        let in_the_open = in_the_open.collect();
        targets.retain(Spatial::is_present);
        Self {
            host,
            crowd,
            targets,
            in_the_open,
            collision_layer: outlook.collision_layer,
            sight_masks: (outlook.sight_mask, outlook.occlusion_mask),
            rays: None,
        }
    }

    pub fn crowd(&self) -> &Spatial {
        &self.crowd
    }

    pub fn has_targets(&self) -> bool {
        !self.targets.is_empty()
    }

    pub fn target_positions(&self) -> Vec<Vec3> {
        let present = self.targets.iter().filter(|target| target.is_present());
        present.map(Spatial::origin).collect()
    }

    /// Whether `node` is a target, a part of one, or the body that one is a part of.
    fn is_of_target(&self, node: &Gd<Node>) -> bool {
        self.targets.iter().any(|target| {
            let body = carrier_of(target).unwrap_or_else(|| target.clone()).node();
            body == *node || body.is_ancestor_of(node)
        })
    }
}

impl Host for CrowdHost {
    fn is_alive(&mut self, node: NodeRef) -> bool {
        self.host.is_alive(node)
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        self.host.position_of(node)
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        self.host.find_node(path)
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        self.host.path_of(node)
    }
}

impl CrowdLevel for CrowdHost {
    fn targets(&mut self) -> Vec<NodeRef> {
        self.in_the_open.iter().map(|target| target.0).collect()
    }

    fn bulk_of(&mut self, node: NodeRef) -> Option<Bulk> {
        bulk_of_target(&Spatial::present(node)?)
    }

    fn visibility_of(&mut self, target: NodeRef) -> f32 {
        let found = self.in_the_open.iter().find(|known| known.0 == target);
        found.map_or(0.0, |known| known.1)
    }

    fn can_block(&mut self, target: NodeRef) -> bool {
        let body = character_of(target).map(|body| body.node());
        // Another peer's body is moved by that peer.
        body.filter(|body| body.is_multiplayer_authority())
            .is_some_and(|body| {
                let mask = match_class! { body,
                    body @ CharacterBody2D => body.get_collision_mask(),
                    body @ CharacterBody3D => body.get_collision_mask(),
                    _ => 0,
                };
                mask & self.collision_layer != 0
            })
    }

    fn building(&mut self) -> Option<Arc<RoomGraph>> {
        building_of(&self.crowd.node())
    }

    fn cast_ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        if self.rays.is_none() {
            // A level may be put under its crowd, so the crowd is not what the rays pass.
            let own = self.targets.first()?.node();
            let rays = Rays::new(&self.crowd, own, self.sight_masks.0)?;
            self.rays = Some(rays.with_occluders(self.sight_masks.1));
        }
        let end = self.rays.as_mut()?.reach(from, to, &self.targets);
        (end != to).then_some(end)
    }
}

/// The character body that `target` is, or is a part of.
fn character_of(target: NodeRef) -> Option<Spatial> {
    let target = Spatial::present(target)?;
    let is_character =
        |one: &Spatial| is::<CharacterBody3D>(&one.node()) || is::<CharacterBody2D>(&one.node());
    (Some(target.clone()).filter(is_character)).or_else(|| carrier_of(&target).filter(is_character))
}

/// Moves the body of `target` by so many metres, as far as its own collisions allow.
pub fn hold_back(target: NodeRef, offset: Vec3) {
    if let Some(body) = character_of(target) {
        match_class! { body.node(),
            mut body @ CharacterBody2D => drop(body.move_and_collide(to_pixels(offset))),
            mut body @ CharacterBody3D => drop(body.move_and_collide(to_godot(offset))),
            _ => {}
        }
    }
}

/// Calls `method` on `target` or the body that it is a part of. Failing that, it wounds their vitals.
pub fn wound(target: Gd<Node>, method: &StringName, damage: f64, crowd: &Gd<Node>) {
    let body = Spatial::present(id_of(&target)).and_then(|part| carrier_of(&part));
    let both = [Some(target), body.map(|body| body.node())];
    let both = || both.iter().flatten().filter(|_| !method.is_empty());
    if let Some(taker) = both().find(|one| one.has_method(method)) {
        if taker.clone().try_call(method, vslice![damage]).is_err() {
            godot_error!(
                "A blow could not call {method}({damage}) on its target. Give that method one float parameter, or change Damage Method on {}.",
                describe(crowd)
            );
        }
    } else if let Some(vitals) = both().find_map(|one| component(one, Among::Children)) {
        NpcVitals::wound(vitals, damage.clamp(0.0, LARGEST) as f32, None);
    }
}
