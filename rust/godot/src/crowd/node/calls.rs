//! What scripts can ask of a crowd.

use prowl_crowd::{Crowd, MemberId, to_plain};

use super::{CrowdNode, MOST_MEMBERS};
use crate::crowd::level::CrowdHost;
use crate::engine::identity::Session;
use crate::engine::prelude::*;
use crate::engine::saving::{refuse, warn_of_losses};
use crate::tree::value::{to_key, to_value, to_variant};

pub(super) fn id(member: i64) -> MemberId {
    MemberId(member.cast_unsigned())
}

pub(super) fn number(member: MemberId) -> i64 {
    member.0.cast_signed()
}

/// Declares the methods of a class whose points are `$Vector`s, which `$to_scene` makes.
macro_rules! crowd_calls {
    ($Class:ident, $Vector:ident, $Vectors:ident, $to_scene:ident) => {
        #[godot_api(secondary)]
        impl $Class {
            /// Adds a member on the ground that is nearest to a global `position`, and returns its number.
            /// On an error it returns 0.
            #[func(gd_self)]
            fn spawn(this: Gd<Self>, position: $Vector) -> i64 {
                Self::handle(this)
                    .spawn(position.to_variant())
                    .map_or(0, number)
            }

            /// Aborts a member's tree and takes it away at once. Returns false if there is no such member.
            #[func(gd_self)]
            fn remove(this: Gd<Self>, member: i64) -> bool {
                Call::on(&this, "remove").is_some() && Self::handle(this).remove(id(member))
            }

            /// Wounds a member, or with a negative `amount` heals it. Returns false if there is no such
            /// living member.
            #[func(gd_self)]
            fn damage(this: Gd<Self>, member: i64, amount: f32) -> bool {
                Call::on(&this, "damage")
                    .and_then(|call| call.number("amount", amount, -LARGEST..=LARGEST))
                    .is_some_and(|amount| Self::handle(this).damage(id(member), amount))
            }

            /// Puts a member on the ground that is nearest to a global `position`. Returns false if there
            /// is no such member.
            #[func(gd_self)]
            fn teleport(this: Gd<Self>, member: i64, position: $Vector) -> bool {
                Self::handle(this).teleport(id(member), position.to_variant()) == Some(true)
            }

            /// Makes a living member a full body, from [member body_scene], and returns that. It goes on with
            /// the member's tree, keys and health, and keeps its number. It stays until [method demote].
            #[func(gd_self)]
            fn promote(this: Gd<Self>, member: i64) -> Option<Gd<Node>> {
                Call::in_scene(&this, "promote")?;
                Self::handle(this).promote(id(member), true)
            }

            /// Frees a member's body, and has the member go on from there. Returns false if it has none.
            #[func(gd_self)]
            fn demote(this: Gd<Self>, member: i64) -> bool {
                Call::in_scene(&this, "demote").is_some() && Self::handle(this).demote(id(member))
            }

            /// The body that a member has been promoted to, or null.
            #[func]
            fn get_body(&self, member: i64) -> Option<Gd<Node>> {
                self.runner.body_of(id(member))
            }

            /// Whether `member` exists and is not dead.
            #[func]
            fn is_alive(&self, member: i64) -> bool {
                self.get_member_health(member) > 0.0
            }

            /// How many members are alive.
            #[func]
            fn get_member_count(&self) -> i64 {
                (self.runner.crowd.as_ref()).map_or(0, |crowd| crowd.living_count()) as i64
            }

            /// The living members.
            #[func]
            fn get_members(&self) -> PackedInt64Array {
                let members = self.runner.crowd.iter().flat_map(|crowd| crowd.members());
                members.map(|(member, _)| number(member)).collect()
            }

            /// Where the living members are, in the order of [method get_members].
            #[func]
            fn get_positions(&self) -> $Vectors {
                let members = self.runner.crowd.iter().flat_map(|crowd| crowd.members());
                members.map(|(_, feet)| $to_scene(feet)).collect()
            }

            /// The living members whose feet are within `radius` metres of a global position, the nearest first.
            #[func(gd_self)]
            fn find_members(this: Gd<Self>, centre: $Vector, radius: f32) -> PackedInt64Array {
                let found = Self::handle(this).find(centre.to_variant(), radius);
                found.into_iter().flatten().map(number).collect()
            }

            /// The first living member on a line, as `member` and the `position` where the line meets it.
            /// It is empty if there is none. Walls do not count, so end the line at the first of those.
            #[func(gd_self)]
            fn intersect_ray(this: Gd<Self>, from: $Vector, to: $Vector) -> VarDictionary {
                let hit = Self::handle(this).intersect_ray(from.to_variant(), to.to_variant());
                hit.map_or_else(VarDictionary::new, |(member, point)| {
                    vdict! { "member" => number(member), "position" => $to_scene(point) }
                })
            }

            /// Where a member's feet are, or `INF` if there is no such member.
            #[func]
            fn get_member_position(&self, member: i64) -> $Vector {
                let feet =
                    (self.runner.crowd.as_ref()).and_then(|crowd| crowd.position(id(member)));
                $to_scene(feet.unwrap_or(Vec3::INFINITY))
            }

            /// A member's health, from 1 (unharmed) to 0 (dead or gone).
            #[func]
            fn get_member_health(&self, member: i64) -> f64 {
                let health =
                    (self.runner.crowd.as_ref()).and_then(|crowd| crowd.health(id(member)));
                health.unwrap_or(0.0)
            }

            /// What a member has under `key`, or `default` if that is unset or the member is gone.
            #[func(gd_self)]
            fn get_value(
                this: Gd<Self>,
                member: i64,
                key: StringName,
                #[opt(default = OptionalArg::default())] default: OptionalArg,
            ) -> Variant {
                let value = Self::handle(this).value(id(member), key);
                value.filter(|value| !value.is_nil()).unwrap_or(default.0)
            }

            /// Writes one of the keys that the tree declares, for one member. Null erases it. An array or a
            /// dictionary is copied.
            #[func(gd_self)]
            fn set_value(this: Gd<Self>, member: i64, key: StringName, value: Variant) {
                if Call::on(&this, "set_value").is_some() {
                    Self::handle(this).set_value(id(member), key, value);
                }
            }

            /// Sends an event to one member's state machines, as `BehaviourTree.send_event` does.
            #[func(gd_self)]
            fn send_event(
                this: Gd<Self>,
                member: i64,
                event: StringName,
                #[opt(default = OptionalArg::default())] value: OptionalArg,
            ) {
                if Call::on(&this, "send_event").is_some() {
                    Self::handle(this).send_event(id(member), event, value.0);
                }
            }

            /// The nodes that a member is running, from the root down: each one's `name` or, failing that, its kind.
            #[func(gd_self)]
            fn get_running_nodes(this: Gd<Self>, member: i64) -> PackedStringArray {
                Self::handle(this).running_nodes(id(member))
            }

            /// One [MultiMesh] that draws all the members, or null before the first physics frame. From then
            /// on they are no longer drawn in tiles, which the engine can cull and simplify. Each instance's
            /// custom data ends with how fresh its last wound is, and a number of its own from 0 to 1. In 3D it
            /// starts with the number of its clip and the share of that played.
            #[func(gd_self)]
            fn get_multimesh(this: Gd<Self>) -> Option<Gd<godot::classes::MultiMesh>> {
                Call::on(&this, "get_multimesh")?;
                Self::handle(this).multimesh()
            }

            /// `step_ms`, the time that the last frame's work took, and the totals so far of `ticks`,
            /// `sight_answers`, `rays` and `path_searches`.
            #[func]
            fn get_statistics(&self) -> VarDictionary {
                let work = (self.runner.crowd.as_ref()).map(|crowd| crowd.work());
                let work = work.unwrap_or_default();
                vdict! {
                    "step_ms" => self.runner.costs.milliseconds,
                    "ticks" => work.ticks.cast_signed(),
                    "sight_answers" => work.sight_answers.cast_signed(),
                    "rays" => work.rays.cast_signed(),
                    "path_searches" => work.searches.cast_signed(),
                }
            }

            /// Every member in mid-stride, with its tree and its keys. One that has a body is saved as a
            /// plain member. The shared [member blackboard] has a `save_state` of its own.
            #[func(gd_self)]
            fn save_state(this: Gd<Self>) -> PackedByteArray {
                Self::handle(this).save().unwrap_or_default().into()
            }

            /// Replaces the members with those from [method save_state]. Damaged bytes change nothing, and
            /// give `ERR_INVALID_DATA`.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
                Self::handle(this).load(bytes.as_slice())
            }
        }
    };
}
pub(super) use crowd_calls;

impl CrowdNode {
    fn point(&self, call: Call, name: &str, value: &Variant) -> Option<Vec3> {
        call.point(name, value, self.spatial().dimension())
    }

    pub(super) fn spawn(&self, position: Variant) -> Option<MemberId> {
        let call = Call::on(&self.node(), "spawn")?;
        let position = self.point(call, "position", &position)?;
        self.prepare();
        let member = self.with(|runner| {
            let crowd = runner.crowd.as_mut();
            runner.display.outdate();
            (crowd.filter(|crowd| crowd.instance_count() < MOST_MEMBERS))?.spawn(position)
        });
        let need =
            format_args!("a tree that a crowd can run, and fewer than {MOST_MEMBERS} members");
        call.require(member.is_some(), need)?;
        member
    }

    pub(super) fn remove(&self, member: MemberId) -> bool {
        self.change(|crowd| crowd.remove(member))
    }

    pub(super) fn damage(&self, member: MemberId, amount: f32) -> bool {
        (self.damage_body(member, amount))
            .unwrap_or_else(|| self.change(|crowd| crowd.damage(member, amount)))
    }

    pub(super) fn teleport(&self, member: MemberId, position: Variant) -> Option<bool> {
        let point = self.point(Call::on(&self.node(), "teleport")?, "position", &position)?;
        match self.with(|runner| runner.body_of(member)) {
            Some(mut body) => body.set("global_position", &position),
            None => return Some(self.change(|crowd| crowd.teleport(member, point))),
        }
        Some(true)
    }

    pub(super) fn find(&self, centre: Variant, radius: f32) -> Option<Vec<MemberId>> {
        let call = Call::on(&self.node(), "find_members")?;
        let centre = self.point(call, "centre", &centre)?;
        let radius = call.number("radius", radius, AMOUNT)?;
        self.with_crowd(|crowd| crowd.find(centre, radius))
    }

    pub(super) fn intersect_ray(&self, from: Variant, to: Variant) -> Option<(MemberId, Vec3)> {
        let call = Call::on(&self.node(), "intersect_ray")?;
        let (from, to) = (
            self.point(call, "from", &from)?,
            self.point(call, "to", &to)?,
        );
        // A 2D line would only graze their soles.
        let lift = Vec3::Y * f32::from(self.spatial().dimension() == Dimension::Two);
        self.with_crowd(|crowd| crowd.intersect_ray(from + lift, to + lift))?
    }

    pub(super) fn value(&self, member: MemberId, key: StringName) -> Option<Variant> {
        match self.board_of_body(member) {
            Some(mut board) => Some(board.call("get_value", vslice![key])),
            None => self.with_crowd(|crowd| to_variant(&crowd.value(member, &to_key(&key)))),
        }
    }

    pub(super) fn set_value(&self, member: MemberId, key: StringName, value: Variant) {
        if let Some(mut board) = self.board_of_body(member) {
            board.call("set_value", vslice![key, value]);
            return;
        }
        let (key, node) = (to_key(&key), self.node());
        let board = node.get("blackboard").try_to().ok();
        let written = to_plain(to_value(&value), &key).and_then(|value| {
            self.with(|runner| runner.share_blackboard(&node, board.as_ref()));
            let written = self.with_crowd(|crowd| crowd.set_value(member, &key, value));
            (written.ok_or("the crowd has no members")?).map_err(|error| error.to_string())
        });
        match written {
            Ok(()) => self.emit_all(),
            Err(error) => godot_error!("{}: {error}.", describe(&node)),
        }
    }

    pub(super) fn send_event(&self, member: MemberId, event: StringName, value: Variant) {
        if let Some(mut tree) = self.tree_of_body(member) {
            tree.call("send_event", vslice![event, value]);
            return;
        }
        let name = to_key(&event);
        let sent = to_plain(to_value(&value), &name).and_then(|value| {
            let sent = self.with_crowd(|crowd| crowd.send_event(member, name.as_str(), &value));
            (sent.ok_or("the crowd has no members")?).map_err(|error| error.to_string())
        });
        if let Err(error) = sent {
            godot_error!("{}: {error}", describe(&self.node()));
        }
    }

    pub(super) fn running_nodes(&self, member: MemberId) -> PackedStringArray {
        if let Some(tree) = self.tree_of_body(member) {
            return tree.bind().get_running_nodes();
        }
        let names = self.with_crowd(|crowd| crowd.running_nodes(member));
        names.iter().flatten().map(GString::from).collect()
    }

    pub(super) fn save(&self) -> Option<Vec<u8>> {
        let call = Call::in_scene(&self.node(), "save_state")?;
        self.as_plain_members(|| self.with_level(call, |crowd, level| crowd.save(level)))
    }

    pub(super) fn load(&self, bytes: &[u8]) -> Error {
        let loaded = Call::in_scene(&self.node(), "load_state")
            .and_then(|call| self.with_level(call, |crowd, level| crowd.load(bytes, level)));
        match loaded {
            None => Error::ERR_UNCONFIGURED,
            Some(Err(error)) => refuse(&self.node(), error),
            Some(Ok(losses)) => {
                warn_of_losses(&self.node(), losses);
                self.with(|runner| {
                    runner.wanted = None;
                    runner.free_bodies(|_| true);
                    runner.display.outdate();
                });
                self.keep_doors_broken();
                self.emit_all();
                Error::OK
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut Crowd) -> bool) -> bool {
        let is_done = self.with(|runner| {
            let is_done = runner.crowd.as_mut().is_some_and(change);
            runner.display.outdate();
            runner.free_stray_bodies();
            is_done
        });
        self.emit_all();
        is_done
    }

    fn with_level<T>(
        &self,
        call: Call,
        work: impl FnOnce(&mut Crowd, &mut CrowdHost) -> T,
    ) -> Option<T> {
        let _session = Session::open(&self.node());
        let options = self.prepare();
        let mut level = CrowdHost::new(self.spatial(), &options.outlook);
        self.is_present().then_some(())?;
        self.with(|runner| runner.survey(&level, &options.outlook));
        let done = self.with_crowd(|crowd| work(crowd, &mut level));
        call.require(done.is_some(), "a tree that a crowd can run")?;
        done
    }
}
