//! Classes that come in 2D and in 3D, and hold one struct that does their work.

use std::ops::{Deref, DerefMut};

use godot::classes::notify::CanvasItemNotification;
use godot::obj::{Bounds, GdMut, GdRef, bounds};

use super::prelude::*;

/// A node of either class.
pub(crate) enum Twin<Two: GodotClass, Three: GodotClass> {
    Two(Gd<Two>),
    Three(Gd<Three>),
}

impl<Two: GodotClass, Three: GodotClass> Clone for Twin<Two, Three> {
    fn clone(&self) -> Self {
        match self {
            Self::Two(node) => Self::Two(node.clone()),
            Self::Three(node) => Self::Three(node.clone()),
        }
    }
}

impl<Two, Three> Twin<Two, Three>
where
    Two: Inherits<Node> + Inherits<Node2D> + Bounds<Declarer = bounds::DeclUser>,
    Three: Inherits<Node> + Inherits<Node3D> + Bounds<Declarer = bounds::DeclUser>,
{
    pub fn of(node: &Gd<impl Inherits<Node>>) -> Option<Self> {
        let node = node.clone().upcast::<Node>();
        (node.as_a().map(Self::Three)).or_else(|| node.as_a().map(Self::Two))
    }

    pub fn lookup(id: impl Id) -> Option<Self> {
        Self::of(&lookup::<Node>(id)?)
    }

    /// The one with this id, if it is in the scene tree.
    pub fn present(id: impl Id) -> Option<Self> {
        Self::of(&present::<Node>(id)?)
    }

    pub fn node(&self) -> Gd<Node> {
        self.spatial().node()
    }

    pub fn spatial(&self) -> Spatial {
        match self {
            Self::Two(node) => Spatial::Two(node.clone().upcast()),
            Self::Three(node) => Spatial::Three(node.clone().upcast()),
        }
    }

    pub fn id(&self) -> u64 {
        match self {
            Self::Two(node) => id_of(node),
            Self::Three(node) => id_of(node),
        }
    }

    /// The struct that it holds.
    pub fn bind(&self) -> Bound<GdRef<'_, Two>, GdRef<'_, Three>> {
        match self {
            Self::Two(node) => Bound::Two(node.bind()),
            Self::Three(node) => Bound::Three(node.bind()),
        }
    }

    pub fn bind_mut(&mut self) -> Bound<GdMut<'_, Two>, GdMut<'_, Three>> {
        match self {
            Self::Two(node) => Bound::Two(node.bind_mut()),
            Self::Three(node) => Bound::Three(node.bind_mut()),
        }
    }
}

pub(crate) enum Bound<Two, Three> {
    Two(Two),
    Three(Three),
}

impl<Two, Three, Shared> Deref for Bound<Two, Three>
where
    Two: Deref<Target: Deref<Target = Shared>>,
    Three: Deref<Target: Deref<Target = Shared>>,
{
    type Target = Shared;

    fn deref(&self) -> &Shared {
        match self {
            Self::Two(class) => class,
            Self::Three(class) => class,
        }
    }
}

impl<Two, Three, Shared> DerefMut for Bound<Two, Three>
where
    Two: DerefMut<Target: DerefMut<Target = Shared>>,
    Three: DerefMut<Target: DerefMut<Target = Shared>>,
{
    fn deref_mut(&mut self) -> &mut Shared {
        match self {
            Self::Two(class) => class,
            Self::Three(class) => class,
        }
    }
}

/// A notification that means the same in both. They, unlike virtual methods, still arrive when a
/// script extends the class.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    EnteredWorld,
    LeftWorld,
    LeftTree,
    VisibilityChanged,
    Moved,
    Ready,
    /// It and all under it are in the scene tree.
    Settled,
    ChildrenChanged,
    Renamed,
    Frame,
    PhysicsFrame,
    /// A physics frame that `set_physics_process` has asked for.
    Step,
    Other,
}

macro_rules! event_from {
    ($Notification:ident, $enter:ident, $exit:ident) => {
        impl From<$Notification> for Event {
            fn from(what: $Notification) -> Self {
                match what {
                    $Notification::$enter => Self::EnteredWorld,
                    $Notification::$exit => Self::LeftWorld,
                    $Notification::TRANSFORM_CHANGED => Self::Moved,
                    $Notification::READY => Self::Ready,
                    $Notification::POST_ENTER_TREE => Self::Settled,
                    $Notification::CHILD_ORDER_CHANGED => Self::ChildrenChanged,
                    $Notification::PATH_RENAMED => Self::Renamed,
                    $Notification::INTERNAL_PROCESS => Self::Frame,
                    $Notification::INTERNAL_PHYSICS_PROCESS => Self::PhysicsFrame,
                    $Notification::PHYSICS_PROCESS => Self::Step,
                    $Notification::EXIT_TREE => Self::LeftTree,
                    $Notification::VISIBILITY_CHANGED => Self::VisibilityChanged,
                    _ => Self::Other,
                }
            }
        }
    };
}

event_from!(CanvasItemNotification, ENTER_CANVAS, EXIT_CANVAS);
event_from!(Node3DNotification, ENTER_WORLD, EXIT_WORLD);

/// Work that may run scripts, and so is done while the node is not bound.
pub(crate) type Unbound = Option<fn(Gd<Node>)>;

/// Declares a class that holds a `$Shared`, which has `new(Spatial)`, `notify(Event) -> Unbound` and
/// `warnings()`. Each property is a field of that, or is written and read by the methods that it names.
/// A number may give the range that it must be `in`.
macro_rules! twin_class {
    (@get $shared:expr, $name:ident) => { $shared.$name.clone() };
    (@get $shared:expr, $name:ident, $get:ident) => { $shared.$get() };
    (@set $shared:expr, $value:ident, $name:ident) => { $shared.$name = $value };
    (@set $shared:expr, $value:ident, $name:ident, $set:ident) => { $shared.$set($value) };
    (
        $(#[$($attribute:tt)*])*
        $Class:ident($Base:ident, $Notification:ident) holds $Shared:ident {
            $($(#[$($button_attribute:tt)*])* button $button:ident;)?
            $(overrides { $($override:tt)* })?
            properties {
                $($(#[$($hint:tt)*])* $name:ident: $type:ty $(, set $set:ident $(get $get:ident)?)? $(, in $range:expr)?;)*
            }
            $($member:tt)*
        }
    ) => { pastey::paste! {
        #[derive(GodotClass)]
        $(#[$($attribute)*])*
        pub struct $Class {
            $($(#[$($button_attribute)*])* $button: PhantomVar<Callable>,)?
            $($(#[$($hint)*])* #[var(get, set)] $name: PhantomVar<$type>,)*
            shared: $Shared,
            base: Base<$Base>,
        }

        impl std::ops::Deref for $Class {
            type Target = $Shared;

            fn deref(&self) -> &$Shared {
                &self.shared
            }
        }

        impl std::ops::DerefMut for $Class {
            fn deref_mut(&mut self) -> &mut $Shared {
                &mut self.shared
            }
        }

        #[godot_api]
        impl [<I $Base>] for $Class {
            fn init(base: Base<$Base>) -> Self {
                Self {
                    $($button: PhantomVar::default(),)?
                    $($name: PhantomVar::default(),)*
                    shared: $Shared::new(base.to_init_gd().spatial()),
                    base,
                }
            }

            fn on_notification(&mut self, what: $Notification) {
                if let Some(work) = self.shared.notify(what.into()) {
                    let node = self.to_gd().upcast::<Node>();
                    let _unbound = self.base_mut();
                    on_main_thread(node, work);
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.shared.warnings()
            }

            $($($override)*)?
        }

        #[godot_api]
        impl $Class {
            $($member)*

            $(
                #[func]
                fn [<get_ $name>](&self) -> $type {
                    twin_class!(@get self.shared, $name $($(, $get)?)?)
                }

                #[func]
                fn [<set_ $name>](&mut self, value: $type) {
                    $(if !accepts_number(&self.to_gd(), stringify!($name), value, $range) {
                        return;
                    })?
                    twin_class!(@set self.shared, value, $name $(, $set)?)
                }
            )*
        }
    }};
}
pub(crate) use twin_class;
