//! The checks on a script's call of a method. One that fails says what, where and why.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;
use godot::init::is_main_thread;
use godot::prelude::*;

use crate::engine::convert::to_core;
use crate::engine::scene::{describe, is_present, lookup};
use crate::engine::space::{Dimension, to_metres};

/// No number or coordinate may be larger, so that products of a few still fit an `f32`.
pub const LARGEST: f64 = 1e9;
/// A time, a distance, a speed or the like.
pub const AMOUNT: RangeInclusive<f64> = 0.0..=LARGEST;
pub const SHARE: RangeInclusive<f64> = 0.0..=1.0;

/// A script's call of a method. Each check gives `None` once it has reported an error.
#[derive(Clone, Copy)]
pub struct Call {
    /// `None` for a static method.
    node: Option<InstanceId>,
    method: &'static str,
}

impl Call {
    /// A call on `node`. Other threads may use a node only until it is in the scene tree.
    pub fn on<T: Inherits<Node>>(node: &Gd<T>, method: &'static str) -> Option<Self> {
        let call = Self {
            node: Some(node.instance_id()),
            method,
        };
        call.on_main_thread_if(is_present(node))
    }

    /// A call that means nothing unless `node` is in the scene tree.
    pub fn in_scene<T: Inherits<Node>>(node: &Gd<T>, method: &'static str) -> Option<Self> {
        let call = Self::on(node, method)?;
        call.require(is_present(node), "the node to be in the scene tree")?;
        Some(call)
    }

    /// A call with no node, whose `method` starts with its class.
    pub fn of_class(method: &'static str) -> Option<Self> {
        Self::anywhere(method).on_main_thread_if(true)
    }

    /// As [`of_class`](Self::of_class), on any thread.
    pub fn anywhere(method: &'static str) -> Self {
        Self { node: None, method }
    }

    /// `need` ends the sentence "method() needs ...".
    pub fn require(self, is_met: bool, need: impl Display) -> Option<()> {
        if !is_met {
            let node = self.node.and_then(lookup::<Node>);
            let place = node.map(|node| format!("{}: ", describe(&node)));
            let (place, method) = (place.unwrap_or_default(), self.method);
            godot_error!("{place}{method}() needs {need}.");
        }
        is_met.then_some(())
    }

    pub fn number<T: Into<f64> + Display + Copy>(
        self,
        name: &str,
        value: T,
        range: RangeInclusive<f64>,
    ) -> Option<T> {
        let (least, most) = (range.start(), range.end());
        let need = format_args!("`{name}` to be from {least} to {most}, not {value}");
        self.require(range.contains(&value.into()), need)?;
        Some(value)
    }

    pub fn position(self, name: &str, value: Vector3) -> Option<Vec3> {
        let position = to_core(value);
        self.require(
            is_position(position),
            format_args!(
                "`{name}` to be a finite position within {LARGEST} of the origin, not {value}"
            ),
        )?;
        Some(position)
    }

    /// A position in a level of this `dimension`, in metres.
    pub fn point(self, name: &str, value: &Variant, dimension: Dimension) -> Option<Vec3> {
        let (point, class) = match dimension {
            Dimension::Two => (value.try_to_relaxed().ok().map(to_metres), "Vector2"),
            Dimension::Three => (value.try_to_relaxed().ok().map(to_core), "Vector3"),
        };
        let point = point.filter(|&point| is_position(point));
        self.require(
            point.is_some(),
            format_args!(
                "`{name}` to be a finite position, a {class} within {LARGEST} of the origin, not {value}"
            ),
        )?;
        point
    }

    /// A node or null. Methods take nodes as variants, because for a parameter of a class, typed
    /// GDScript passes on the address of a freed object unchecked.
    pub fn optional_node<T: Inherits<Node>>(
        self,
        name: &str,
        value: &Variant,
    ) -> Option<Option<Gd<T>>> {
        let node = value.try_to::<Gd<T>>().ok();
        let is_null = value.get_type() == VariantType::NIL
            || (value.get_type() == VariantType::OBJECT && value.object_id_unchecked().is_none());
        let class = T::class_id();
        let need = format_args!("`{name}` to be a living {class} or null, not {value}");
        self.require(node.is_some() || is_null, need)?;
        Some(node)
    }

    /// A node that is in the scene tree.
    pub fn present_node<T: Inherits<Node>>(self, name: &str, value: &Variant) -> Option<Gd<T>> {
        let node = value.try_to::<Gd<T>>().ok().filter(is_present);
        let class = T::class_id();
        let need = format_args!("`{name}` to be a {class} that is in the scene tree, not {value}");
        self.require(node.is_some(), need)?;
        node
    }

    fn on_main_thread_if(self, is_needed: bool) -> Option<Self> {
        let need = "the main thread. Use call_deferred";
        self.require(!is_needed || is_main_thread(), need)?;
        Some(self)
    }
}

pub fn report_thread<T: Inherits<Node>>(node: &Gd<T>) {
    godot_error!(
        "{}: this must be done on the main thread. Use call_deferred.",
        describe(node)
    );
}

pub fn is_position(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(LARGEST as f32)).all()
}

/// A Variant parameter that defaults to null. gdext gives defaults only to types that cannot be changed in place.
#[derive(Clone, Debug, Default)]
pub struct OptionalArg(pub Variant);

impl GodotConvert for OptionalArg {
    type Via = Variant;

    fn godot_shape() -> godot::meta::shape::GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for OptionalArg {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for OptionalArg {
    fn try_from_godot(variant: Variant) -> Result<Self, ConvertError> {
        Ok(Self(variant))
    }
}

// SAFETY: the only default that is ever declared is null, which cannot be changed.
unsafe impl godot::meta::GodotImmutable for OptionalArg {}
