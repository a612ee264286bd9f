//! What scripts can ask of a crowd.

use godot::classes::MultiMesh;
use prowl_crowd::{Crowd, MemberId, to_plain};

use super::{MOST_MEMBERS, NpcCrowd3D, events};
use crate::engine::identity::Session;
use crate::engine::prelude::*;
use crate::engine::saving::{refuse, warn_of_losses};
use crate::tree::value::{to_key, to_value, to_variant};

fn id(member: i64) -> MemberId {
    MemberId(member.cast_unsigned())
}

fn number(member: MemberId) -> i64 {
    member.0.cast_signed()
}

#[godot_api(secondary)]
impl NpcCrowd3D {
    /// Adds a member on the ground that is nearest to a global `position`, and returns its number.
    /// On an error it returns 0.
    #[func]
    fn spawn(&mut self, position: Vector3) -> i64 {
        let member = Call::on(&self.to_gd(), "spawn").and_then(|call| {
            let position = call.position("position", position)?;
            let crowd = self
                .prepared()
                .filter(|crowd| crowd.instance_count() < MOST_MEMBERS);
            let member = crowd.and_then(|crowd| crowd.spawn(position));
            call.require(
                member.is_some(),
                format_args!("a tree that a crowd can run, and fewer than {MOST_MEMBERS} members"),
            )?;
            member
        });
        member.map_or(0, number)
    }

    /// Aborts a member's tree and takes it away at once. Returns false if there is no such member.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, member: i64) -> bool {
        Call::on(&this, "remove").is_some() && Self::change(this, |crowd| crowd.remove(id(member)))
    }

    /// Wounds a member, or with a negative `amount` heals it. Returns false if there is no such
    /// living member.
    #[func(gd_self)]
    fn damage(this: Gd<Self>, member: i64, amount: f32) -> bool {
        Call::on(&this, "damage")
            .and_then(|call| call.number("amount", amount, -LARGEST..=LARGEST))
            .is_some_and(|amount| Self::change(this, |crowd| crowd.damage(id(member), amount)))
    }

    /// Puts a member on the ground that is nearest to a global `position`. Returns false if there
    /// is no such member.
    #[func(gd_self)]
    fn teleport(this: Gd<Self>, member: i64, position: Vector3) -> bool {
        Call::on(&this, "teleport")
            .and_then(|call| call.position("position", position))
            .is_some_and(|position| {
                Self::change(this, |crowd| crowd.teleport(id(member), position))
            })
    }

    /// Whether `member` exists and is not dead.
    #[func]
    fn is_alive(&self, member: i64) -> bool {
        self.get_member_health(member) > 0.0
    }

    /// How many members are alive.
    #[func]
    fn get_member_count(&self) -> i64 {
        self.crowd.as_ref().map_or(0, Crowd::living_count) as i64
    }

    /// The living members.
    #[func]
    fn get_members(&self) -> PackedInt64Array {
        self.members().map(|(member, _)| number(member)).collect()
    }

    /// Where the living members are, in the order of [method get_members].
    #[func]
    fn get_positions(&self) -> PackedVector3Array {
        self.members().map(|(_, feet)| to_godot(feet)).collect()
    }

    /// The living members whose feet are within `radius` of a global position, the nearest first.
    #[func]
    fn find_members(&self, centre: Vector3, radius: f32) -> PackedInt64Array {
        let found = Call::on(&self.to_gd(), "find_members").and_then(|call| {
            let centre = call.position("centre", centre)?;
            let radius = call.number("radius", radius, AMOUNT)?;
            Some(self.crowd.as_ref()?.find(centre, radius))
        });
        found.into_iter().flatten().map(number).collect()
    }

    /// The first living member on a line, as `member` and the `position` where the line meets it.
    /// It is empty if there is none. Walls do not count, so end the line at the first of those.
    #[func]
    fn intersect_ray(&self, from: Vector3, to: Vector3) -> VarDictionary {
        let hit = Call::on(&self.to_gd(), "intersect_ray").and_then(|call| {
            let (from, to) = (call.position("from", from)?, call.position("to", to)?);
            self.crowd.as_ref()?.intersect_ray(from, to)
        });
        hit.map_or_else(VarDictionary::new, |(member, point)| {
            vdict! { "member" => number(member), "position" => to_godot(point) }
        })
    }

    /// Where a member's feet are, or `Vector3.INF` if there is no such member.
    #[func]
    fn get_member_position(&self, member: i64) -> Vector3 {
        self.ask(member, Crowd::position)
            .map_or(Vector3::INF, to_godot)
    }

    /// A member's health, from 1 (unharmed) to 0 (dead or gone).
    #[func]
    fn get_member_health(&self, member: i64) -> f64 {
        self.ask(member, Crowd::health).unwrap_or(0.0)
    }

    /// What a member has under `key`, or `default` if that is unset or the member is gone.
    #[func]
    fn get_value(
        &self,
        member: i64,
        key: StringName,
        #[opt(default = OptionalArg::default())] default: OptionalArg,
    ) -> Variant {
        let value = self.ask(member, |crowd, id| {
            Some(to_variant(&crowd.value(id, &to_key(&key))))
        });
        value.filter(|value| !value.is_nil()).unwrap_or(default.0)
    }

    /// Writes one of the keys that the tree declares, for one member. Null erases it. An array or a
    /// dictionary is copied.
    #[func(gd_self)]
    fn set_value(mut this: Gd<Self>, member: i64, key: StringName, value: Variant) {
        if Call::on(&this, "set_value").is_none() {
            return;
        }
        let key = to_key(&key);
        let written = to_plain(to_value(&value), &key).and_then(|value| {
            let mut node = this.bind_mut();
            node.share_blackboard();
            let crowd = node.crowd.as_mut().ok_or("the crowd has no members")?;
            crowd
                .set_value(id(member), &key, value)
                .map_err(|error| error.to_string())
        });
        match written {
            Ok(()) => events::emit_all(&this),
            Err(error) => godot_error!("{}: {error}.", describe(&this)),
        }
    }

    /// Sends an event to one member's state machines, as `BehaviourTree.send_event` does.
    #[func(gd_self)]
    fn send_event(
        mut this: Gd<Self>,
        member: i64,
        event: StringName,
        #[opt(default = OptionalArg::default())] value: OptionalArg,
    ) {
        if Call::on(&this, "send_event").is_none() {
            return;
        }
        let name = to_key(&event);
        let sent = to_plain(to_value(&value.0), &name).and_then(|value| {
            let mut node = this.bind_mut();
            let crowd = node.crowd.as_mut().ok_or("the crowd has no members")?;
            let sent = crowd.send_event(id(member), name.as_str(), &value);
            sent.map_err(|error| error.to_string())
        });
        if let Err(error) = sent {
            godot_error!("{}: {error}", describe(&this));
        }
    }

    /// The nodes that a member is running, from the root down: each one's `name` or, failing that, its kind.
    #[func]
    fn get_running_nodes(&self, member: i64) -> PackedStringArray {
        self.crowd
            .iter()
            .flat_map(|crowd| crowd.running_nodes(id(member)))
            .map(|name| GString::from(&name))
            .collect()
    }

    /// What draws the members, or null before the first physics frame. Each instance's custom data is
    /// the number of its clip, the share of that played, how fresh its last wound is, and a number
    /// of its own from 0 to 1.
    #[func]
    fn get_multimesh(&self) -> Option<Gd<MultiMesh>> {
        Some(self.display.as_ref()?.multimesh.clone())
    }

    /// `step_ms`, the time that the last frame's work took, and the totals so far of `ticks`,
    /// `sight_answers`, `rays` and `path_searches`.
    #[func]
    fn get_statistics(&self) -> VarDictionary {
        let work = self.crowd.as_ref().map(Crowd::work).unwrap_or_default();
        vdict! {
            "step_ms" => self.costs.milliseconds,
            "ticks" => work.ticks.cast_signed(),
            "sight_answers" => work.sight_answers.cast_signed(),
            "rays" => work.rays.cast_signed(),
            "path_searches" => work.searches.cast_signed(),
        }
    }

    /// Every member in mid-stride, with its tree and its keys.
    /// The shared [member blackboard] has a `save_state` of its own.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        self.with_world("save_state", |crowd, world| crowd.save(world))
            .unwrap_or_default()
            .into()
    }

    /// Replaces the members with those from [method save_state]. Damaged bytes change nothing, and
    /// give `ERR_INVALID_DATA`.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let loaded = this.bind_mut().with_world("load_state", |crowd, world| {
            crowd.load(bytes.as_slice(), world)
        });
        match loaded {
            None => Error::ERR_UNCONFIGURED,
            Some(Err(error)) => refuse(&this, error),
            Some(Ok(losses)) => {
                warn_of_losses(&this, losses);
                this.bind_mut().wanted = None;
                events::emit_all(&this);
                Error::OK
            }
        }
    }
}

impl NpcCrowd3D {
    fn members(&self) -> impl Iterator<Item = (MemberId, Vec3)> {
        self.crowd.iter().flat_map(Crowd::members)
    }

    fn ask<T>(&self, member: i64, read: impl FnOnce(&Crowd, MemberId) -> Option<T>) -> Option<T> {
        read(self.crowd.as_ref()?, id(member))
    }

    fn change(mut this: Gd<Self>, change: impl FnOnce(&mut Crowd) -> bool) -> bool {
        let is_done = this.bind_mut().crowd_mut().is_some_and(change);
        events::emit_all(&this);
        is_done
    }

    fn with_world<T>(
        &mut self,
        method: &'static str,
        work: impl FnOnce(&mut Crowd, &mut crate::crowd::host::CrowdHost) -> T,
    ) -> Option<T> {
        let call = Call::in_scene(&self.to_gd(), method)?;
        let (_session, mut world) = (Session::open(&self.to_gd()), self.world());
        let done = self.prepared().map(|crowd| work(crowd, &mut world));
        call.require(done.is_some(), "a tree that a crowd can run")?;
        done
    }
}
