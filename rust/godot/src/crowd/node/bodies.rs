//! Members who are full bodies for a while.

use glam::{Vec2, Vec3Swizzles};
use godot::classes::node::InternalMode;
use godot::classes::{CharacterBody2D, CharacterBody3D, ClassDb};
use prowl_crowd::{Crowd, MemberId};
use prowl_tree::save::SavedAgent;

use super::calls::number;
use super::{CrowdNode, Options, Runner};
use crate::crowd::level::CrowdHost;
use crate::crowd::pack_3d::member_setup::{MemberSetup, make_corpse};
use crate::engine::connection::Connection;
use crate::engine::identity::Session;
use crate::engine::prelude::*;
use crate::engine::saving::warn_of_losses;
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::scene_host::SceneHost;
use crate::world::combat::NpcVitals;
use crate::world::facing::facing_of;
use crate::world::parts::is_dead;

/// The share of `body_distance` at which a body is demoted.
const LEEWAY: f32 = 1.25;

pub(super) struct Body {
    node: u64,
    /// Whether a script asked for it, so that distance does not demote it.
    is_kept: bool,
    /// Whether its death has been shown.
    is_corpse: bool,
    _blows: Option<Connection>,
}

fn part_of<T: Inherits<Node>>(body: &Gd<Node>) -> Option<Gd<T>> {
    component(body, Among::Subtree)
}

/// From 1 to 0.
fn health_of(body: &Gd<Node>) -> f64 {
    let health = part_of::<NpcVitals>(body).map(|vitals| vitals.bind().get_health());
    health.unwrap_or(1.0) * f64::from(!is_dead(body))
}

/// The tree of `body` in mid-action.
fn mind_of(body: &Gd<Node>) -> Option<SavedAgent> {
    let bytes = part_of::<BehaviourTree>(body)?.call("save_state", &[]);
    SavedAgent::from_bytes(bytes.try_to::<PackedByteArray>().ok()?.as_slice()).ok()
}

impl Runner {
    pub(super) fn body_of(&self, member: MemberId) -> Option<Gd<Node>> {
        present(self.bodies.get(&member)?.node)
    }

    /// Notes where each body is. One that the game has freed takes its member with it.
    pub(super) fn follow_bodies(&mut self) {
        let Some(crowd) = &mut self.crowd else { return };
        for (&member, body) in &self.bodies {
            match Spatial::present(body.node) {
                Some(node) => {
                    let feet = node.bulk().map_or_else(|| node.origin(), |bulk| bulk.feet);
                    let heading = facing_of(body.node).front(&node).xz();
                    crowd.follow(member, feet, heading, health_of(&node.node()));
                }
                None if is_alive(body.node) => {}
                None => _ = crowd.remove(member),
            }
        }
        self.free_stray_bodies();
    }

    /// Frees those whose members have been removed.
    pub(super) fn free_stray_bodies(&mut self) {
        let is_stray =
            |member| (self.crowd.as_ref()).is_none_or(|crowd| crowd.health(member).is_none());
        let strays = Vec::from_iter(
            self.bodies
                .keys()
                .copied()
                .filter(|&member| is_stray(member)),
        );
        self.free_bodies(|member| strays.contains(&member));
    }

    pub(super) fn free_bodies(&mut self, is_chosen: impl Fn(MemberId) -> bool) {
        for (_, body) in self.bodies.extract_if(.., |&member, _| is_chosen(member)) {
            if let Some(mut node) = lookup::<Node>(body.node) {
                node.queue_free();
            }
        }
    }
}

impl CrowdNode {
    pub(super) fn tree_of_body(&self, member: MemberId) -> Option<Gd<BehaviourTree>> {
        part_of(&self.with(|runner| runner.body_of(member))?)
    }

    pub(super) fn board_of_body(&self, member: MemberId) -> Option<Gd<Node>> {
        self.tree_of_body(member)?.get("blackboard").try_to().ok()
    }

    /// Whether the member was alive, unless it has no body.
    pub(super) fn damage_body(&self, member: MemberId, amount: f32) -> Option<bool> {
        let body = self.with(|runner| runner.body_of(member))?;
        let was_alive = !is_dead(&body);
        if let Some(mut vitals) = part_of::<NpcVitals>(&body).filter(|_| was_alive) {
            vitals.call(
                if amount < 0.0 { "heal" } else { "take_damage" },
                vslice![amount.abs()],
            );
        }
        if self.is_valid() {
            self.with(Runner::follow_bodies);
            self.emit_all();
        }
        Some(was_alive)
    }

    /// Shows deaths, demotes the far, and promotes the nearest. A body is dear to make, so one a frame is enough.
    pub(super) fn tend_bodies(&self, options: &Options, level: &CrowdHost) {
        let reach = options.body_distance;
        if reach == 0.0 && self.with(|runner| runner.bodies.is_empty()) {
            return;
        }
        let targets = level.target_positions();
        let distance = |feet: Vec3| {
            targets
                .iter()
                .map(|at| at.distance(feet))
                .fold(f32::MAX, f32::min)
        };
        let (mut dead, mut far, mut nearest) = (Vec::new(), None, None);
        self.with(|runner| {
            let crowd = runner.crowd.as_ref()?;
            let mut room = options.most_bodies;
            for (&member, body) in &mut runner.bodies {
                if crowd.health(member) == Some(0.0) {
                    dead.extend(
                        (!std::mem::replace(&mut body.is_corpse, true)).then_some(body.node),
                    );
                } else if !body.is_kept {
                    room = room.saturating_sub(1);
                    let is_far = crowd
                        .position(member)
                        .is_some_and(|feet| distance(feet) > reach * LEEWAY);
                    far = far.or(is_far.then_some(member));
                }
            }
            (room > 0 && !runner.warnings.bodies).then_some(())?;
            let near = crowd
                .members()
                .map(|(member, feet)| (member, distance(feet)));
            let near = near
                .filter(|(member, metres)| *metres < reach && !runner.bodies.contains_key(member));
            // A body would not batter.
            let near = near.filter(|&(member, _)| !crowd.is_besieging(member));
            nearest = near.min_by(|a, b| a.1.total_cmp(&b.1));
            Some(())
        });
        for body in dead.into_iter().filter_map(present::<Node>) {
            match body.try_cast::<CharacterBody3D>() {
                Ok(body) => make_corpse(body),
                Err(mut body) => body.set("collision_layer", &0.to_variant()),
            }
        }
        if let Some(member) = far.filter(|_| self.is_present()) {
            self.demote(member);
        }
        if let Some((member, _)) = nearest.filter(|_| self.is_present()) {
            self.promote(member, false);
        }
    }

    pub(super) fn promote(&self, member: MemberId, is_kept: bool) -> Option<Gd<Node>> {
        if self
            .with(|runner| {
                runner
                    .bodies
                    .get_mut(&member)
                    .map(|body| body.is_kept |= is_kept)
            })
            .is_some()
        {
            return self.with(|runner| runner.body_of(member));
        }
        let ask = |crowd: &mut Crowd| {
            Some((
                crowd.position(member)?,
                crowd.heading(member)?,
                crowd.health(member)?,
            ))
        };
        let (feet, heading, health) = self.with_crowd(ask)?.filter(|state| state.2 > 0.0)?;
        let options = self.options();
        let Some(mut body) = self.make_body(&options, feet, heading) else {
            let is_new = self.is_valid()
                && !self.with(|runner| std::mem::replace(&mut runner.warnings.bodies, true));
            if self.is_valid() && (is_new || is_kept) {
                let suffix = self.spatial().dimension().suffix();
                godot_error!(
                    "{} cannot promote a member. Set its Body Scene to a scene whose root is a CharacterBody{suffix}.",
                    describe(&self.node())
                );
            }
            return None;
        };
        if let Some(mut vitals) = part_of::<NpcVitals>(&body).filter(|_| health < 1.0) {
            let most = vitals
                .get("max_health")
                .try_to_relaxed::<f64>()
                .unwrap_or(0.0);
            vitals.call("take_damage", vslice![most * (1.0 - health)]);
        }
        is_present(&body).then_some(())?;
        let _session = Session::open(&body);
        let lend = |crowd: &mut Crowd| crowd.lend(member, &mut SceneHost(node_ref(&body)));
        let Some(mind) = self
            .is_valid()
            .then(|| self.with_crowd(lend))
            .flatten()
            .flatten()
        else {
            body.queue_free();
            return None;
        };
        let (crowd, node) = (self.spatial().id(), id_of(&body));
        let pass_on = move |blow: &[&Variant]| {
            if let (Some(crowd), [target, damage]) = (lookup::<Node>(crowd), blow) {
                emit(
                    &crowd,
                    "blow_landed",
                    &[
                        number(member).to_variant(),
                        (*target).clone(),
                        (*damage).clone(),
                    ],
                );
            }
        };
        let known = Body {
            node,
            is_kept,
            is_corpse: false,
            _blows: part_of::<NpcVitals>(&body)
                .map(|vitals| Connection::new(&vitals, "blow_landed", pass_on)),
        };
        self.with(|runner| {
            runner.bodies.insert(member, known);
            runner.display.outdate();
            runner.warnings.bodies = false;
        });
        if let Some((mut board, shared)) =
            self.board_of_body(member).zip(living(&options.blackboard))
        {
            board.set("parent_board", &shared.to_variant());
        }
        let bytes = PackedByteArray::from(mind.to_bytes());
        self.tree_of_body(member)?
            .call("load_state", vslice![bytes]);
        if self.is_valid() && body.is_instance_valid() {
            emit(
                &self.node(),
                "member_promoted",
                vslice![number(member), body],
            );
        }
        is_present(&body).then_some(body)
    }

    pub(super) fn demote(&self, member: MemberId) -> bool {
        let Some(mut body) = self.with(|runner| runner.body_of(member)) else {
            return false;
        };
        if !self.take_back(member, &body) {
            return false;
        }
        self.with(|runner| runner.free_bodies(|one| one == member));
        // It is freed at the end of the frame, and does nothing until then.
        body.set_process_mode(godot::classes::node::ProcessMode::DISABLED);
        body.set("visible", &false.to_variant());
        if self.is_valid() && body.is_instance_valid() {
            emit(
                &self.node(),
                "member_demoted",
                vslice![number(member), body],
            );
        }
        self.emit_all();
        true
    }

    /// Gives whether the crowd and the body are still there.
    fn take_back(&self, member: MemberId, body: &Gd<Node>) -> bool {
        let _session = Session::open(body);
        let (mind, mut scene) = (mind_of(body), SceneHost(node_ref(body)));
        if !(self.is_valid() && is_present(body)) {
            return false;
        }
        let losses = self.with(|runner| {
            runner.follow_bodies();
            runner.display.outdate();
            Some(
                runner
                    .crowd
                    .as_mut()?
                    .take_back(member, mind.as_ref(), &mut scene),
            )
        });
        warn_of_losses(&self.node(), losses.unwrap_or_default());
        true
    }

    /// Does `work` while the living who have bodies hold copies of their minds.
    pub(super) fn as_plain_members<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let members = self.with(|runner| Vec::from_iter(runner.bodies.keys().copied()));
        let take_back = |member| {
            let body = self
                .is_valid()
                .then(|| self.with(|runner| runner.body_of(member)))??;
            (!is_dead(&body) && self.take_back(member, &body)).then(|| (member, node_ref(&body)))
        };
        let lent: Vec<_> = members.into_iter().filter_map(take_back).collect();
        let done = self.is_present().then(work).flatten();
        for (member, body) in lent.into_iter().filter(|_| self.is_valid()) {
            self.with_crowd(|crowd| crowd.lend(member, &mut SceneHost(body)));
        }
        done
    }

    /// A body with all its parts, in the scene. Scripts that list the crowd's children do not find it, and
    /// so neither does a save of the scene.
    fn make_body(&self, options: &Options, feet: Vec3, heading: Vec2) -> Option<Gd<Node>> {
        let made = options.body_scene.as_ref()?.instantiate()?;
        let behaviour = self
            .is_present()
            .then(|| self.with(|runner| runner.resource.clone().flatten()));
        let mut body = match (
            behaviour.map(|tree| (tree, self.spatial())),
            Spatial::of(&made),
        ) {
            (Some((behaviour, Spatial::Three(crowd))), Some(Spatial::Three(mut body))) => {
                let holder = holder_under(&crowd, Node3D::new_alloc);
                let turn = Basis::from_axis_angle(Vector3::UP, (-heading.x).atan2(-heading.y));
                let placed = Transform3D::new(turn * body.get_basis(), to_godot(feet));
                body.set_transform(holder.get_global_transform().affine_inverse() * placed);
                let own = body.as_a::<CharacterBody3D>();
                let layers = own.map(|own| (own.get_collision_layer(), own.get_collision_mask()));
                let Options {
                    settings, outlook, ..
                } = options;
                let (collision_layer, collision_mask) =
                    layers.unwrap_or((outlook.collision_layer, outlook.collision_mask));
                let setup = MemberSetup {
                    behaviour,
                    disables_scripts: false,
                    disables_extra_colliders: false,
                    speed: settings.speed,
                    max_health: settings.max_health,
                    target_group: outlook.target_group.clone(),
                    sight_range: settings.sight_range,
                    tick_interval: settings.tick_interval.into(),
                    collision_layer,
                    collision_mask,
                    on_death: Callable::from_fn("Prowl", |_| {}),
                };
                let mut body = setup.equip(body, holder.upcast())?;
                // Its origin may be in its middle.
                let sunk = bulk_of(&body.clone().upcast()).map_or(0.0, |bulk| feet.y - bulk.feet.y);
                body.global_translate(Vector3::UP * sunk.max(0.0));
                body.upcast::<Node>()
            }
            (Some((behaviour, Spatial::Two(crowd))), Some(Spatial::Two(mut body)))
                if is::<CharacterBody2D>(&made) =>
            {
                let mut holder = holder_under(&crowd, Node2D::new_alloc);
                holder.set_y_sort_enabled(true);
                body.set_position(holder.to_local(to_pixels(feet)));
                equip_2d(&made, behaviour.to_variant(), options);
                holder.add_child_ex(&body).force_readable_name(true).done();
                made
            }
            _ => {
                made.free();
                return None;
            }
        };
        if is_present(&body) {
            let ears = format!("HearingSensor{}", Spatial::of(&body)?.dimension().suffix());
            ensure_part(&body, &ears, &vdict! { "memory" => 1.0 });
        }
        if is_present(&body) && !options.outlook.faction.is_empty() {
            ensure_part(
                &body,
                "NpcFaction",
                &vdict! { "faction" => &options.outlook.faction },
            );
        }
        is_present(&body).then(|| body.reset_physics_interpolation())?;
        Some(body)
    }
}

fn holder_under<T: Inherits<Node>>(crowd: &Gd<T>, make: fn() -> Gd<T>) -> Gd<T> {
    let mut crowd = crowd.clone().upcast::<Node>();
    crowd.try_get_node_as("Bodies").unwrap_or_else(|| {
        let holder = make();
        let mut node = holder.clone().upcast::<Node>();
        node.set_name("Bodies");
        crowd
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        holder
    })
}

fn equip_2d(body: &Gd<Node>, behaviour: Variant, options: &Options) {
    let (settings, group) = (&options.settings, &options.outlook.target_group);
    ensure_part(
        body,
        "NavigationMover2D",
        &vdict! { "speed" => settings.speed * pixels_per_metre() },
    );
    let eyes = vdict! {
        "target_group" => group,
        "range" => settings.sight_range,
        "field_of_view" => settings.field_of_view.to_degrees(),
        "notice_time" => 0.0,
    };
    ensure_part(body, "SightSensor2D", &eyes);
    ensure_part(
        body,
        "BehaviourTree",
        &vdict! { "behaviour" => &behaviour, "player_group" => group },
    );
    ensure_part(
        body,
        "NpcVitals",
        &vdict! { "max_health" => settings.max_health, "stun_threshold" => 0.0 },
    );
}

/// Gives `body` a node of this class, with these `properties`, unless it has one.
fn ensure_part(body: &Gd<Node>, class: &str, properties: &VarDictionary) {
    if !family(body).any(|node| node.is_class(class))
        && let Ok(mut part) = ClassDb::singleton().instantiate(class).try_to::<Gd<Node>>()
    {
        (properties.iter_shared()).for_each(|(name, value)| part.set(&name.to_string(), &value));
        body.clone()
            .add_child_ex(&part)
            .force_readable_name(true)
            .done();
    }
}
