//! The modifier that ducks a character under a door.

use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::register::info::PropertyInfo;
use prowl_world::rig::{Bearing, Lintel, Opening, Reflex, Stoop, duck};

use super::collider::{self, ShortenedColliders};
use super::skeleton::{self, Overrides, RigCache};
use crate::engine::connection::Connection;
use crate::engine::prelude::*;
use crate::tree::agents::character_of;
use crate::tree::behaviour_tree::BehaviourTree;

/// Metres, for a character with no collider to measure.
const USUAL_HEIGHT: f32 = 2.4;

/// Bends a humanoid's spine and knees by just enough to pass under a door, hat included.
///
/// Put it directly under the character's `Skeleton3D`. It finds the bones by their shape, whatever
/// their names, axes and scale, and measures the meshes that they move. The feet stay where the
/// animation put them.
///
/// It listens to the character's `BehaviourTree` for the signal named `signal_name`, which the
/// ready-made travel tree sends at each door. The body's capsule, cylinder or box is shortened
/// meanwhile, even while the modifier is not `active`. He straightens by himself when the tree
/// stops, when he is teleported, and when he has left the door behind. In a level with a
/// `RoomGraph` he also ducks unasked whenever a step or an animation would put his head in a lintel.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct DoorBendModifier3D {
    /// The name in the tree's `HoldSignal` or `SendSignal` that calls `bend`. Empty listens to nothing.
    #[export]
    #[init(val = "bend".into())]
    signal_name: StringName,
    /// The gap kept between the top of the character and the lintel.
    #[export(range = (0.0, 0.5, 0.005, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.05)]
    margin: f32,
    /// How long bending or straightening takes. A bend is hurried if the door is reached sooner.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.45)]
    bend_time: f32,
    /// The height to duck under when `bend` is given no door.
    #[export(range = (0.5, 4.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.1)]
    default_clearance: f32,

    /// The head. Set it only if the wrong bone is found. This group also serves the skeleton's
    /// `HeadLookModifier3D` and `CharacterAnimator`.
    #[export_group(name = "Bones")]
    #[export]
    head_bone: GString,
    /// The bone that starts at the left ankle. Set it only if the wrong legs are found.
    #[export]
    left_foot_bone: GString,
    /// The bone that starts at the right ankle. Set it only if the wrong legs are found.
    #[export]
    right_foot_bone: GString,
    /// Turn this on if he bends backwards.
    #[export]
    reverse_facing: bool,

    stoop: Stoop,
    /// The duck that is his own idea. His collider stays tall for it, so that he cannot pass.
    reflex: Reflex,
    colliders: ShortenedColliders,
    rig: RigCache,
    /// Metres from the character's origin up to his soles, and on to the top of his collider.
    stature: (f32, f32),
    has_warned_of_shape: bool,
    /// A source, its signal and our handler.
    connections: Vec<Connection>,
    base: Base<SkeletonModifier3D>,
}

number_setters!(DoorBendModifier3D {
    margin: f32,
    bend_time: f32,
    default_clearance: f32 in 0.01..=LARGEST,
});

#[godot_api]
impl DoorBendModifier3D {
    /// Ducks under `opening`: a door (or any `Node3D` on the floor with a `height`), a clearance
    /// in metres, or `true` for `default_clearance`. `false` or `null` straightens him.
    #[func(gd_self)]
    fn bend(mut this: Gd<Self>, opening: Variant) {
        if Call::on(&this, "bend").is_none() {
            return;
        }
        let default_clearance = this.bind().default_clearance;
        // Unbound, because the door's height may be a script's getter.
        match read_opening(&opening, default_clearance) {
            Ok(Some(opening)) => this.bind_mut().begin(opening),
            Ok(None) => this.bind_mut().straighten(),
            Err(problem) => godot_error!("{}: bend() {problem}.", describe(&this)),
        }
    }

    /// Stands him up again. His collider follows as soon as there is room above it.
    #[func]
    fn straighten(&mut self) {
        self.stoop.release();
    }

    /// How far along the duck is: 0 when upright, 1 when he fits.
    #[func]
    pub fn get_bend(&self) -> f32 {
        self.stoop.weight().max(self.reflex.weight())
    }
}

#[godot_api]
impl ISkeletonModifier3D for DoorBendModifier3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if is_editor_hint() {
            return;
        }
        match what {
            // Not `ready` alone: a pooled NPC enters again, and may have a new tree by then.
            Node3DNotification::POST_ENTER_TREE => self.listen_to_character(),
            Node3DNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            Node3DNotification::EXIT_TREE => {
                (self.stoop, self.reflex) = Default::default();
                self.colliders.restore();
                self.connections.clear();
            }
            _ => {}
        }
    }

    fn physics_process(&mut self, delta: f64) {
        if !is_main_thread() {
            return on_main_thread(self.to_gd(), Self::step);
        }
        let position = origin_of(&self.character());
        if !self.base().is_active() {
            self.reflex = Reflex::default();
        }
        self.stoop
            .advance(delta as f32, position, self.stature.1, self.bend_time);
        match self.stoop.wanted() {
            Some(opening) => self.shorten_collider(opening),
            None if self.colliders.is_active() => self.colliders.restore_where_free(),
            None => {}
        }
    }

    fn process_modification_with_delta(&mut self, delta: f64) {
        let lintels = self.lintels();
        if self.stoop.opening().is_none() && lintels.is_empty() && self.reflex.is_at_rest() {
            return;
        }
        let Some(mut skeleton) = self.base().get_skeleton() else {
            return;
        };
        let (node, overrides) = (self.to_gd().upcast(), self.overrides());
        let Some(rig) = self.rig.get(&skeleton, overrides, &node) else {
            return;
        };
        let to_world = affine(skeleton.get_global_transform());
        let floor = to_world.transform_point3(rig.body.ground()).y;
        let bearing = Bearing {
            body: &rig.body,
            outline: &rig.outline,
            to_world,
            margin: self.margin,
            rise_time: self.bend_time,
        };
        rig.repose(&mut skeleton, |pose| {
            if let Some(opening) = self.stoop.opening() {
                let (ceiling, weight) = (opening.ceiling(floor) - self.margin, self.stoop.weight());
                duck(pose, &rig.body, &rig.outline, to_world, ceiling, weight);
            }
            self.reflex.apply(pose, bearing, &lintels, delta as f32);
        });
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        skeleton::suggest_bones(self.base().get_skeleton(), property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        skeleton::warnings(self.base().get_skeleton(), &self.overrides())
    }
}

impl DoorBendModifier3D {
    /// How the modifier under `skeleton`, if it has one, corrects the search for its bones.
    pub fn overrides_for(skeleton: &Gd<Skeleton3D>) -> Overrides {
        let children = skeleton.get_children();
        let bend = children
            .iter_shared()
            .find_map(|child| child.try_cast::<Self>().ok());
        bend.map(|bend| bend.bind().overrides()).unwrap_or_default()
    }

    fn overrides(&self) -> Overrides {
        Overrides {
            head: self.head_bone.clone(),
            feet: [self.left_foot_bone.clone(), self.right_foot_bone.clone()],
            reverse_facing: self.reverse_facing,
        }
    }

    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        this.bind_mut().physics_process(delta);
    }

    /// The body that he moves with, or failing that the modifier itself.
    fn character(&self) -> Gd<Node3D> {
        let character = character_of(&self.to_gd().upcast());
        character
            .and_then(|node| node.try_cast().ok())
            .unwrap_or_else(|| self.to_gd().upcast())
    }

    fn begin(&mut self, opening: Opening) {
        let node = self.to_gd().upcast::<Node>();
        if Call::in_scene(&node, "bend").is_none() {
            return;
        }
        if let Some(skeleton) = self.base().get_skeleton() {
            self.rig.recheck_meshes(&skeleton);
        }
        let position = origin_of(&self.character());
        let body = self.character().upcast();
        let span = self.colliders.full_span(&body);
        self.stature = span.map_or((0.0, USUAL_HEIGHT), |s| {
            (s.bottom - position.y, s.top - s.bottom)
        });
        if collider::has_only_rigid_shapes(&body) && !self.has_warned_of_shape {
            self.has_warned_of_shape = true;
            godot_warn!(
                "{}: the body's collider cannot be shortened. Give it an upright capsule, \
                 cylinder or box.",
                describe(&node)
            );
        }
        self.stoop.begin(opening, position);
        if !is_editor_hint() {
            self.shorten_collider(opening);
        }
    }

    fn lintels(&self) -> Vec<Lintel> {
        if is_editor_hint() || !self.base().is_inside_tree() {
            return Vec::new();
        }
        let position = origin_of(&self.character());
        crate::world::rooms::graph_of(&self.to_gd().upcast())
            .map_or_else(Vec::new, |graph| Lintel::around(&graph, position))
    }

    fn shorten_collider(&mut self, opening: Opening) {
        let character = self.character();
        let floor = character.get_global_position().y + self.stature.0;
        self.colliders
            .fit_under(&character.upcast(), opening.ceiling(floor) - self.margin);
    }

    fn listen_to_character(&mut self) {
        let Some(character) = character_of(&self.to_gd().upcast()) else {
            return;
        };
        descendants(&character).for_each(|node| self.listen_if_tree(&node));
        self.listen(&character, "child_entered_tree", |mut this, arguments| {
            if let Some(child) = arguments.first().and_then(|child| child.try_to().ok()) {
                this.bind_mut().listen_if_tree(&child);
            }
        });
    }

    fn listen_if_tree(&mut self, node: &Gd<Node>) {
        let is_known = self
            .connections
            .iter()
            .any(|known| known.emitter == node.instance_id());
        if is_known || !is::<BehaviourTree>(node) {
            return;
        }
        self.listen(node, "stopped", |mut this, _| this.bind_mut().straighten());
        self.listen(node, "signal_sent", |this, arguments| {
            let &[name, value] = arguments else { return };
            // An earlier handler may have put him in a pool.
            if name.stringify() == GString::from(&this.bind().signal_name) && this.is_inside_tree()
            {
                Self::bend(this, value.clone());
            }
        });
    }

    fn listen(
        &mut self,
        source: &Gd<Node>,
        signal: &'static str,
        handle: fn(Gd<Self>, &[&Variant]),
    ) {
        let id = self.to_gd().instance_id();
        self.connections
            .push(Connection::new(source, signal, move |arguments| {
                if let Some(this) = lookup(id) {
                    handle(this, arguments);
                }
            }));
    }
}

/// `None` asks him to straighten. The error ends the sentence "bend() ...".
fn read_opening(value: &Variant, default_clearance: f32) -> Result<Option<Opening>, String> {
    let number = |value: &Variant| {
        let whole = || Some(value.try_to::<i64>().ok()? as f64);
        value.try_to::<f64>().ok().or_else(whole)
    };
    let (clearance, threshold) = if value.is_nil() || value.try_to().is_ok_and(|on: bool| !on) {
        return Ok(None);
    } else if value.get_type() == VariantType::BOOL {
        (default_clearance, None)
    } else if let Some(metres) = number(value) {
        (metres as f32, None)
    } else {
        let door = value.try_to::<Gd<Node3D>>().ok().filter(is_present);
        let door = door.ok_or("takes a door in the scene tree, a height in metres or a bool")?;
        let threshold = origin_of(&door);
        let scale = door.get_global_basis().col_b().length();
        let height = number(&door.get("height")).ok_or("was given a node with no `height`")?;
        (height as f32 * scale, Some(threshold))
    };
    if clearance.is_finite() && clearance > 0.0 {
        Ok(Some(Opening {
            clearance,
            threshold,
        }))
    } else {
        Err(format!("needs a height above zero, not {clearance}"))
    }
}
