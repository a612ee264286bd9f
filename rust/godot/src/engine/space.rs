//! The edge between a 2D or 3D level and the core, which works in metres on a ground with a height.
//!
//! A 2D point `(x, y)` is `(x, 0, y)` there. In all that users see, a `Vector2` is in pixels.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Affine3A, Vec2, Vec3};
use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use prowl_tree::blackboard::Value;

use super::connection::Connection;
use super::convert::{affine, from_plane, to_core, to_godot, to_plane};
use super::scene::{Downcast, Id, as_node, id_of, is_present, lookup, origin_of, present};
use super::state::global;

const SCALE_SETTING: &str = "prowl/2d/pixels_per_metre";
/// A person is then a tile or two of a usual tile set.
const USUAL_SCALE: f32 = 32.0;

/// The bits of the setting's value. Crowds read it on their threads.
static SCALE: AtomicU32 = AtomicU32::new(USUAL_SCALE.to_bits());

#[derive(Default)]
struct ScaleWatch(Option<Connection>);

/// Lists the setting in Project Settings, and reads it.
pub fn declare_scale() {
    let mut settings = ProjectSettings::singleton();
    if !settings.has_setting(SCALE_SETTING) {
        settings.set_setting(SCALE_SETTING, &USUAL_SCALE.to_variant());
    }
    settings.set_initial_value(SCALE_SETTING, &USUAL_SCALE.to_variant());
    settings.set_as_basic(SCALE_SETTING, true);
    let info = vdict! {
        "name" => SCALE_SETTING,
        "type" => VariantType::FLOAT.ord(),
        "hint" => PropertyHint::RANGE.ord(),
        "hint_string" => "1,512,0.1,or_greater,suffix:px",
    };
    settings.add_property_info(&info);
    let watch = Connection::new(&settings, "settings_changed", |_| read_scale());
    global::<ScaleWatch>().borrow_mut().0 = Some(watch);
    read_scale();
}

fn read_scale() {
    let setting = ProjectSettings::singleton().get_setting_with_override(SCALE_SETTING);
    match setting.try_to_relaxed::<f32>() {
        Ok(scale) if scale.is_finite() && scale > 0.0 => {
            SCALE.store(scale.to_bits(), Ordering::Relaxed)
        }
        _ => godot_error!(
            "The project setting {SCALE_SETTING} is {setting}; make it a number above 0. Until then it counts as {}.",
            pixels_per_metre()
        ),
    }
}

pub fn pixels_per_metre() -> f32 {
    f32::from_bits(SCALE.load(Ordering::Relaxed))
}

pub fn to_metres(point: Vector2) -> Vec3 {
    from_plane(point) / pixels_per_metre()
}

pub fn to_pixels(point: Vec3) -> Vector2 {
    to_plane(point * pixels_per_metre())
}

/// A point of a 2D level that is in metres already, laid on the ground.
pub fn on_plane(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

/// Where a node in the scene tree is, in metres. 2D nodes are at `(x, 0, y)`.
pub fn global_position(node: Gd<Node>) -> Option<Vec3> {
    Some(Spatial::present(id_of(&node))?.origin())
}

/// The same in the scene's own units, for saves, which must outlast a change of scale.
pub fn scene_position(node: Gd<Node>) -> Option<Vec3> {
    match_class! { node.is_inside_tree().then_some(node)?,
        node @ Node3D => Some(origin_of(&node)),
        node @ Node2D => Some(from_plane(node.get_global_position())),
        _ => None,
    }
}

/// Which kind of level something is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dimension {
    Two,
    #[default]
    Three,
}

impl Dimension {
    /// The end of a class's name, and the word for it in a message.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Two => "2D",
            Self::Three => "3D",
        }
    }

    /// A point as a script gets it.
    pub fn variant(self, point: Vec3) -> Variant {
        match self {
            Self::Two => to_pixels(point).to_variant(),
            Self::Three => to_godot(point).to_variant(),
        }
    }

    /// `point`, less its height if there is no such thing.
    pub fn grounded(self, point: Vec3) -> Vec3 {
        match self {
            Self::Two => point.with_y(0.0),
            Self::Three => point,
        }
    }

    /// A point as a key holds it.
    pub fn value(self, point: Vec3) -> Value {
        match self {
            Self::Two => Vec2::from(to_pixels(point).to_array()).into(),
            Self::Three => point.into(),
        }
    }
}

/// A node that has a place in a level of either kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Spatial {
    Two(Gd<Node2D>),
    Three(Gd<Node3D>),
}

impl Spatial {
    pub fn of(node: &Gd<impl Inherits<Node>>) -> Option<Self> {
        let id = id_of(node);
        (lookup(id).map(Self::Three)).or_else(|| lookup(id).map(Self::Two))
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Two(node) => as_node(node),
            Self::Three(node) => as_node(node),
        }
    }

    /// The node with this id, if it has a place in the scene tree.
    pub fn present(id: impl Id) -> Option<Self> {
        let id = id.number();
        (present(id).map(Self::Three)).or_else(|| present(id).map(Self::Two))
    }

    pub fn id(&self) -> u64 {
        match self {
            Self::Two(node) => id_of(node),
            Self::Three(node) => id_of(node),
        }
    }

    /// Its parent, if that is of the same dimension.
    pub fn parent(&self) -> Option<Self> {
        Self::of(&self.node().get_parent()?).filter(|it| it.dimension() == self.dimension())
    }

    /// Whether it and all above it are.
    pub fn is_visible(&self) -> bool {
        match self {
            Self::Two(node) => node.is_visible_in_tree(),
            Self::Three(node) => node.is_visible_in_tree(),
        }
    }

    /// Whether it can still be used, after a script has run.
    pub fn is_present(&self) -> bool {
        match self {
            Self::Two(node) => is_present(node),
            Self::Three(node) => is_present(node),
        }
    }

    /// The id of its `World2D` or `World3D`.
    pub fn world(&self) -> Option<InstanceId> {
        self.world_in(&self.node().get_viewport()?)
    }

    /// The id of the world that it would have in `viewport`.
    pub fn world_in(&self, viewport: &Gd<godot::classes::Viewport>) -> Option<InstanceId> {
        Some(match self {
            Self::Two(_) => viewport.find_world_2d()?.instance_id(),
            Self::Three(_) => viewport.find_world_3d()?.instance_id(),
        })
    }

    pub fn dimension(&self) -> Dimension {
        match self {
            Self::Two(_) => Dimension::Two,
            Self::Three(_) => Dimension::Three,
        }
    }

    /// Where it is, in metres. It must be in the scene tree.
    pub fn origin(&self) -> Vec3 {
        match self {
            Self::Two(node) => to_metres(node.get_global_position()),
            Self::Three(node) => to_core(node.get_global_position()),
        }
    }

    /// From its own space to the level's, both in metres. A 2D node's front is its +X.
    pub fn transform(&self) -> Affine3A {
        match self {
            Self::Two(node) => {
                let Transform2D { a, b, origin } = node.get_global_transform();
                let [x, z] = [a, b].map(|axis| from_plane(axis).into());
                Affine3A::from_cols(x, Vec3::Y.into(), z, to_metres(origin).into())
            }
            Self::Three(node) => affine(node.get_global_transform()),
        }
    }
}

/// A [`Spatial`], or a handle that is always one.
pub trait Placed: Sized {
    fn spatial(&self) -> Spatial;

    fn from_spatial(spatial: Spatial) -> Option<Self>;
}

impl Placed for Spatial {
    fn spatial(&self) -> Spatial {
        self.clone()
    }

    fn from_spatial(spatial: Spatial) -> Option<Self> {
        Some(spatial)
    }
}

impl Placed for Gd<Node2D> {
    fn spatial(&self) -> Spatial {
        Spatial::Two(self.clone())
    }

    fn from_spatial(spatial: Spatial) -> Option<Self> {
        spatial.node().as_a()
    }
}

impl Placed for Gd<Node3D> {
    fn spatial(&self) -> Spatial {
        Spatial::Three(self.clone())
    }

    fn from_spatial(spatial: Spatial) -> Option<Self> {
        spatial.node().as_a()
    }
}

/// What to tell the user if `part`, which works in levels of one kind, is under a body of the other.
pub fn wrong_dimension(part: &Gd<Node>, wanted: Dimension, body: &Gd<Node>) -> Option<String> {
    let found = Spatial::of(body)?.dimension();
    let class = part.get_class().to_string();
    (found != wanted).then(|| {
        format!(
            "a {class} works only in {}, and \"{}\" is {}; use a {}{} instead",
            wanted.suffix(),
            body.get_name(),
            found.suffix(),
            class.trim_end_matches(wanted.suffix()),
            found.suffix()
        )
    })
}
