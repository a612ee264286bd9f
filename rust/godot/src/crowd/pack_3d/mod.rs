//! The `NpcPack3D` class.

pub(super) mod member_setup;
mod saving;

use godot::classes::CharacterBody3D;
use member_setup::MemberSetup;
use prowl_random::Random;
use prowl_world::bulk::Bulk;
use prowl_world::rooms::{Spawner, Traveller};

use self::saving::Recruit;
pub use self::saving::SavedPack;
use super::defaults::{BAKING_GRACE, Missing, tree_or_default};
use crate::engine::identity::{Identity, identify};
use crate::engine::prelude::*;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::navmesh::navmesh_of;
use crate::world::rooms::graph_of;

/// The most clones that are made in one frame, so that a large count causes no hitch.
const CLONES_A_FRAME: usize = 8;
/// A larger count would only fill the memory.
const MOST_MEMBERS: f64 = 100_000.0;

/// Turns every character that is put under it into a monster, and clones one up to a count.
///
/// A [CharacterBody3D] is given whichever of these it lacks: a [BehaviourTree], a [SightSensor3D],
/// [NpcVitals], a [NavigationMover3D] and a [CharacterAnimator]. Any other model is first put inside a
/// new body. It is fitted as a [Stalker3D]'s is. That happens on the next physics frame, with the properties as they are then.
/// For more than about 200, use an [NpcCrowd3D].
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct NpcPack3D {
    /// The tree that members run. Left empty, it is the ready-made `horde.bt.ron`.
    #[export]
    behaviour: Option<Gd<BehaviourTreeResource>>,
    /// The character to clone. Left empty, it is the first that was put under the pack.
    #[export]
    template: Option<Gd<PackedScene>>,
    /// Setting it makes clones, or frees the newest clones, until so many members are alive.
    /// The dead are not replaced.
    #[export(range = (0.0, 200.0, 1.0, or_greater))]
    #[var(set = set_count)]
    count: i64,
    /// How far from this node the clones are scattered, on the navmesh. They go farther if there is no
    /// room, but never into a safe room, behind a locked door, or into each other.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 10.0)]
    spawn_radius: f32,
    /// Whether the scripts of a character and its parts stop getting frames and input.
    #[export]
    disable_scripts: bool,
    /// Whether a character keeps only its body's first collision shape. Areas are left alone.
    #[export]
    disable_extra_colliders: bool,

    /// How fast a member goes at a pace of 1.
    #[export_group(name = "Members")]
    #[export(range = (0.1, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 4.0)]
    speed: f32,
    /// The damage that kills a member. With 0, nothing does.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 100.0)]
    max_health: f32,
    /// How long the dead lie before they are freed. With 0 they stay.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 3.0)]
    corpse_time: f64,
    /// The group whose members are looked for. Each monster takes the nearest that it sees.
    #[export]
    #[init(val = "player".into())]
    target_group: StringName,
    /// The distance within which a target is noticed.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 20.0)]
    sight_range: f32,
    /// The time between a member's ticks, and between its looks. Ticks slow down beyond one and a
    /// half times [member sight_range] from every target.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.2)]
    tick_interval: f64,
    /// The physics layers that members are on.
    #[export(flags_3d_physics)]
    #[init(val = 3)]
    collision_layer: u32,
    /// The physics layers that they collide with. Their own are added, so they are solid to each other.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,

    /// The living, oldest first.
    members: Vec<NodeRef>,
    recruits: Vec<Recruit>,
    /// The characters that it started with.
    founders: Vec<Identity>,
    /// A copy of the first character of each make as it came, outside the scene tree.
    copies: Vec<(u32, NodeRef)>,
    /// A [member count] that has yet to be met.
    wanted: Option<usize>,
    /// The navmesh that it waits for.
    ground: Missing,
    base: Base<Node3D>,
}

number_setters!(NpcPack3D {
    spawn_radius: f32,
    speed: f32,
    max_health: f32,
    corpse_time: f64,
    sight_range: f32,
    tick_interval: f64,
});

#[godot_api]
impl INode3D for NpcPack3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE | Node3DNotification::CHILD_ORDER_CHANGED => {
                self.base_mut().set_physics_process_internal(true)
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => {
                self.base_mut().set_physics_process_internal(false);
                step_unbound(self, |this| {
                    Self::adopt_children(&this);
                    Self::meet_count(this);
                });
            }
            Node3DNotification::PREDELETE => self
                .copies
                .drain(..)
                .filter_map(|(_, copy)| lookup::<Node>(copy))
                .for_each(Gd::free),
            _ => {}
        }
    }
}

#[godot_api]
impl NpcPack3D {
    /// A character has been given its parts. `body` is the character, or the body that was put round it.
    #[signal]
    fn member_joined(body: Gd<CharacterBody3D>);

    /// A member's health has run out.
    #[signal]
    fn member_died(body: Gd<CharacterBody3D>);

    /// The living members, oldest first.
    #[func]
    fn get_members(&self) -> Array<Gd<CharacterBody3D>> {
        self.members
            .iter()
            .filter_map(|&member| self.child(member))
            .collect()
    }

    #[func]
    fn set_count(&mut self, count: i64) {
        if accepts_number(&self.to_gd(), "count", count as f64, 0.0..=MOST_MEMBERS) {
            (self.count, self.wanted) = (count, Some(count as usize));
        }
        self.base_mut().set_physics_process_internal(true);
    }

    #[func(gd_self)]
    fn _on_member_died(mut this: Gd<Self>, body: Variant) {
        // One that has been moved out of the pack is no longer the pack's to free.
        let body = body
            .try_to::<Gd<Node>>()
            .ok()
            .and_then(|body| this.bind().child::<CharacterBody3D>(node_ref(&body)));
        let Some(body) = body else { return };
        // A member that was loaded dead is a corpse already, and no news.
        let id = node_ref(&body);
        if !this.bind().members.contains(&id) && body.get_collision_layer() == 0 {
            return;
        }
        let corpse_time = this.bind().corpse_time;
        Self::make_corpse(&mut this, body.clone(), corpse_time);
        if body.is_instance_valid() {
            emit(&this, "member_died", vslice![body]);
        }
    }
}

impl NpcPack3D {
    fn child<T: Inherits<Node>>(&self, node: NodeRef) -> Option<Gd<T>> {
        lookup::<T>(node).filter(|child| {
            let child = child.upcast_ref::<Node>();
            !child.is_queued_for_deletion() && child.get_parent() == Some(self.to_gd().upcast())
        })
    }

    fn adopt_children(this: &Gd<Self>) {
        let mut this = this.clone();
        let children: Vec<_> = this.get_children().iter_shared().collect();
        let children = children
            .iter()
            .filter(|child| !child.is_queued_for_deletion());
        let mut children: Vec<_> = children.map(node_ref).collect();
        let mut pack = this.bind_mut();
        pack.members.retain(|member| children.contains(member));
        pack.recruits.retain(|one| children.contains(&one.body));
        children.retain(|&child| pack.recruits.iter().all(|one| one.body != child));
        let is_founding = pack.copies.is_empty();
        drop(pack);
        for child in children {
            let character = is_present(&this)
                .then(|| this.bind().child::<Node3D>(child))
                .flatten()
                .filter(member_setup::is_character);
            let Some(character) = character else { continue };
            let original = Identity {
                place: Some(to_core(character.get_position())),
                ..identify(&this.clone().upcast(), &character.clone().upcast())
            };
            let make = original.make;
            if this.bind().copies.iter().all(|(known, _)| *known != make) {
                let copy = node_ref(&character.duplicate_node());
                this.bind_mut().copies.push((make, copy));
            }
            if is_founding {
                this.bind_mut().founders.push(original.clone());
            }
            Self::add_member(&mut this, character, Some(original));
        }
    }

    fn meet_count(mut this: Gd<Self>) {
        let Some(wanted) = is_present(&this).then(|| this.bind().wanted).flatten() else {
            return;
        };
        let missing = wanted.saturating_sub(this.bind().members.len());
        if missing == 0 {
            return this.bind_mut().free_clones_beyond(wanted);
        }
        this.set_physics_process_internal(true);
        let ground = navmesh_of(&this.clone().upcast::<Node>(), 1);
        let centre = ground
            .as_ref()
            .and_then(|ground| ground.nearest(origin_of(&this), f32::INFINITY));
        let Some((ground, centre)) = ground.zip(centre) else {
            return this.bind_mut().wait_for_ground();
        };
        let graph = graph_of(&this.clone().upcast());
        let traveller = Traveller::default();
        let building = graph.as_deref().map(|graph| (graph, &traveller));
        let spawner = Spawner::new(&ground, centre, building);
        let targets = group_members(&this.clone().upcast(), &this.bind().target_group);
        let living = this.bind().get_members();
        let bodies = living.iter_shared().map(Gd::upcast).chain(targets);
        let mut taken: Vec<Bulk> = bodies.map(|body| bulk_or_person(&body)).collect();
        // A clone can be measured only once it is in place, so the last member stands in for it.
        let mut size = living.back().map_or(Bulk::person(Vec3::ZERO), |body| {
            bulk_or_person(&body.upcast())
        });
        for _ in 0..missing.min(CLONES_A_FRAME) {
            let Some(mut clone) = is_present(&this)
                .then(|| Self::make_clone(&mut this))
                .flatten()
            else {
                return;
            };
            let mut random = Random::new(godot::global::randi().cast_unsigned());
            let radius = this.bind().spawn_radius;
            let Some(spot) = spawner.find(size, &taken, radius, &mut random) else {
                clone.free();
                this.bind_mut().wanted = None;
                return godot_warn!(
                    "{} has no room for {wanted} members. They need free navmesh that joins its own, outside safe rooms.",
                    describe(&this)
                );
            };
            clone.set_position(this.to_local(to_godot(spot)));
            clone.rotate_y(random.between(0.0, std::f64::consts::TAU) as f32);
            if let Some(body) = Self::add_member(&mut this, clone, None) {
                size = bulk_or_person(&body.upcast());
                taken.push(Bulk { feet: spot, ..size });
            }
        }
    }

    fn make_clone(this: &mut Gd<Self>) -> Option<Gd<Node3D>> {
        let template = this.bind().template.clone();
        let first = this.bind().copies.first().copied();
        let original = first.and_then(|(_, copy)| lookup::<Node>(copy));
        let made = template.map_or_else(
            || original.map(|original| original.duplicate_node()),
            |template| template.instantiate(),
        );
        let clone = made.and_then(|node| node.try_cast::<Node3D>().map_err(Gd::free).ok());
        if clone.is_none() {
            this.bind_mut().wanted = None;
            godot_warn!(
                "{} has nothing to clone. Put a character under it, or set Template to a 3D scene.",
                describe(this)
            );
        }
        clone
    }

    /// Adding nodes runs their scripts, so nothing is bound meanwhile.
    fn add_member(
        this: &mut Gd<Self>,
        character: Gd<Node3D>,
        original: Option<Identity>,
    ) -> Option<Gd<CharacterBody3D>> {
        let setup = this.bind().member_setup();
        let body = setup
            .equip(character, this.clone().upcast())
            .filter(|_| this.is_instance_valid())?;
        this.bind_mut().members.push(node_ref(&body));
        this.bind_mut().recruits.push(Recruit {
            body: node_ref(&body),
            original,
            corpse_timer: None,
        });
        emit(this, "member_joined", vslice![body]);
        Some(body).filter(is_present)
    }

    fn free_clones_beyond(&mut self, wanted: usize) {
        self.wanted = None;
        let is_clone = |member: &NodeRef| {
            (self.recruits.iter()).any(|one| one.body == *member && one.original.is_none())
        };
        while self.members.len() > wanted
            && let Some(newest) = self.members.iter().rposition(is_clone)
        {
            lookup::<Node>(self.members.remove(newest))
                .into_iter()
                .for_each(|mut clone| clone.queue_free());
        }
    }

    fn wait_for_ground(&mut self) {
        let delta = self.base().get_physics_process_delta_time();
        if self.ground.is_due(true, delta, BAKING_GRACE) {
            godot_warn!(
                "{} has no navmesh to put clones on. Add a NavigationRegion3D to the level and bake it.",
                describe(&self.to_gd())
            );
        }
    }

    fn member_setup(&self) -> MemberSetup {
        MemberSetup {
            behaviour: tree_or_default(self.behaviour.clone()),
            disables_scripts: self.disable_scripts,
            disables_extra_colliders: self.disable_extra_colliders,
            speed: self.speed,
            max_health: self.max_health,
            target_group: self.target_group.clone(),
            sight_range: self.sight_range,
            tick_interval: self.tick_interval,
            collision_layer: self.collision_layer,
            collision_mask: self.collision_mask | self.collision_layer,
            on_death: Callable::from_object_method(&self.to_gd(), "_on_member_died"),
        }
    }
}
