//! The scene, as a crowd asks about it. None of this runs a script.

use godot::classes::{
    CharacterBody3D, CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
};
use prowl_crowd::CrowdLevel;
use prowl_tree::host::Host;
use prowl_world::bulk::Bulk;

use crate::engine::prelude::*;
use crate::tree::scene_host::SceneHost;
use crate::world::senses::{bulk_of_target, is_concealed, is_moving_npc};

/// How many NPCs one ray may newly pass.
const MOST_NPCS: usize = 16;

type Caster = (
    Gd<PhysicsDirectSpaceState3D>,
    Gd<PhysicsRayQueryParameters3D>,
);

pub struct CrowdHost {
    /// Its paths start from the crowd.
    host: SceneHost,
    crowd: Gd<Node3D>,
    targets: Vec<Gd<Node3D>>,
    sight_mask: u32,
    /// Made for the first ray.
    caster: Option<Caster>,
    position_key: Variant,
    collider_key: Variant,
}

impl CrowdHost {
    pub fn new(crowd: Gd<Node3D>, target_group: &StringName, sight_mask: u32) -> Self {
        Self {
            host: SceneHost(node_ref(&crowd)),
            targets: group_members(&crowd, target_group),
            crowd,
            sight_mask,
            caster: None,
            position_key: "position".to_variant(),
            collider_key: "collider".to_variant(),
        }
    }

    pub fn has_targets(&self) -> bool {
        !self.targets.is_empty()
    }

    fn make_caster(&self) -> Option<Caster> {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_collision_mask(self.sight_mask);
        // A target may be a marker or a camera inside its own body.
        let bodies = self.targets.iter().filter_map(|target| {
            let above = || ancestors(&target.clone().upcast()).find_map(|node| node.as_a());
            target.as_a::<CollisionObject3D>().or_else(above)
        });
        query.set_exclude(&bodies.map(|body| body.get_rid()).collect::<Array<Rid>>());
        Some((self.crowd.get_world_3d()?.get_direct_space_state()?, query))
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
        let in_the_open = self.targets.iter().filter(|target| !is_concealed(*target));
        in_the_open.map(node_ref).collect()
    }

    fn bulk_of(&mut self, node: NodeRef) -> Option<Bulk> {
        bulk_of_target(&Spatial::present(node)?)
    }

    fn cast_ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        if self.caster.is_none() {
            self.caster = self.make_caster();
        }
        let (space, query) = self.caster.as_mut()?;
        query.set_from(to_godot(from));
        query.set_to(to_godot(to));
        let mut hit = space.intersect_ray(&*query);
        for _ in 0..MOST_NPCS {
            let body: Option<Gd<CharacterBody3D>> = hit.get(&self.collider_key)?.try_to().ok();
            let Some(npc) = body.filter(|body| is_moving_npc(&body.clone().upcast())) else {
                break;
            };
            let mut passed = query.get_exclude();
            passed.push(npc.get_rid());
            query.set_exclude(&passed);
            hit = space.intersect_ray(&*query);
        }
        hit.get(&self.position_key)?.try_to().ok().map(to_core)
    }
}
