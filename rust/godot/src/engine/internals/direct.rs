//! The engine's methods that every body calls on every frame, straight through Godot's C interface.
//!
//! For each call, gdext takes a global lock and looks the object up twice, which costs several times
//! what these methods do. Here it is looked up once.

use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::classes::{
    CharacterBody3D, CollisionObject3D, Engine, KinematicCollision3D, NavigationAgent2D,
    NavigationAgent3D, PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use godot::sys;

/// Has methods of `object` by their own names. Those of a freed object do nothing, and give the default.
pub fn direct<T: GodotClass>(object: &Gd<T>) -> Direct<'_, T> {
    Direct(object)
}

pub struct Direct<'a, T: GodotClass>(&'a Gd<T>);

#[cold]
fn find_method(class: &str, method: &str, hash: i64) -> *mut () {
    let [class, method] = [class, method].map(StringName::from);
    // SAFETY: both names outlive the call.
    let found = unsafe {
        sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash)
    };
    assert!(!found.is_null(), "Godot has no {class}.{method}");
    found.cast_mut().cast()
}

/// With `[T]`, classes that inherit it have them too. After each method comes the hash of its signature, from Godot's `extension_api.json`. Its types must be
/// those that Godot passes by pointer: every integer is an `i64`, and every float an `f64`.
macro_rules! methods {
    ($(impl [$($T:ident)?] $Self:ty as $Class:ident {
        $(fn $method:ident($($argument:ident: $Type:ty),*) $(-> $Answer:ty)? = $hash:literal;)*
    })*) => {$(
        impl$(<$T: Inherits<$Class>>)? Direct<'_, $Self> {$(
            #[inline]
            pub fn $method(&self, $($argument: $Type),*) $(-> $Answer)? {
                static METHOD: AtomicPtr<()> = AtomicPtr::new(null_mut());
                let mut method = METHOD.load(Ordering::Relaxed);
                if method.is_null() {
                    method = find_method(stringify!($Class), stringify!($method), $hash);
                    METHOD.store(method, Ordering::Relaxed);
                }
                let arguments: &[sys::GDExtensionConstTypePtr] = &[$((&raw const $argument).cast()),*];
                let mut answer = methods!(@nothing $($Answer)?);
                let id = self.0.instance_id_unchecked().to_i64().cast_unsigned();
                // SAFETY: the object has just been found alive, and is of the class. The hash fixes the types.
                unsafe {
                    let object = sys::interface_fn!(object_get_instance_from_id)(id);
                    if !object.is_null() {
                        sys::interface_fn!(object_method_bind_ptrcall)(
                            method.cast_const().cast(),
                            object,
                            arguments.as_ptr(),
                            (&raw mut answer).cast(),
                        );
                    }
                }
                answer
            }
        )*}
    )*};
    (@nothing) => { () };
    (@nothing $Answer:ty) => { <$Answer>::default() };
}

methods! {
    impl[] Engine as Engine {
        fn get_physics_frames() -> u64 = 3_905_245_786;
        fn is_in_physics_frame() -> bool = 36_873_697;
    }
    impl[T] T as Node {
        fn is_inside_tree() -> bool = 36_873_697;
        fn get_physics_process_delta_time() -> f64 = 1_740_695_150;
    }
    impl[T] T as Node3D {
        fn get_global_transform() -> Transform3D = 3_229_777_777;
        fn set_global_position(position: Vector3) = 3_460_891_852;
        fn global_rotate(axis: Vector3, angle: f64) = 3_436_291_937;
    }
    impl[T] T as CollisionObject3D {
        fn get_collision_layer() -> i64 = 3_905_245_786;
        fn get_collision_mask() -> i64 = 3_905_245_786;
    }
    impl[] CharacterBody3D as CharacterBody3D {
        fn get_velocity() -> Vector3 = 3_360_562_783;
        fn set_velocity(velocity: Vector3) = 3_460_891_852;
        fn is_on_floor() -> bool = 36_873_697;
        fn get_motion_mode() -> i64 = 3_529_553_604;
    }
    impl[] KinematicCollision3D as KinematicCollision3D {
        fn get_travel() -> Vector3 = 3_360_562_783;
    }
    impl[] PhysicsRayQueryParameters3D as PhysicsRayQueryParameters3D {
        fn set_from(from: Vector3) = 3_460_891_852;
        fn set_to(to: Vector3) = 3_460_891_852;
        fn set_hit_from_inside(is_hit: bool) = 2_586_408_642;
        fn set_collision_mask(mask: i64) = 1_286_410_249;
    }
    // Their maps are `Rid`s, as numbers.
    impl[] NavigationAgent2D as NavigationAgent2D {
        fn get_navigation_map() -> u64 = 2_944_877_500;
        fn get_navigation_layers() -> i64 = 3_905_245_786;
        fn get_avoidance_enabled() -> bool = 36_873_697;
    }
    impl[] NavigationAgent3D as NavigationAgent3D {
        fn get_navigation_map() -> u64 = 2_944_877_500;
        fn get_navigation_layers() -> i64 = 3_905_245_786;
        fn get_avoidance_enabled() -> bool = 36_873_697;
    }
}
