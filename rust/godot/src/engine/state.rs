//! The one owner of all that no node owns: what belongs to each world, and to the process.
//!
//! A module keeps its state in a type of its own, and asks for it by that type. It is made on first
//! use, and dropped with its world or at [`shut_down`]. So what must be undone is undone in a `Drop`.
//! Asking costs a search, so what runs for every agent on every frame keeps the `Rc` that it was given.
//!
//! Each thread has its own state, and the main thread's is the game's. Others reach it by [`post`].

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use godot::init::is_main_thread;
use godot::prelude::*;

thread_local! {
    static ROOT: Root = Root::default();
}

static CROSS_THREAD: CrossThread = CrossThread {
    is_manual: AtomicBool::new(false),
    posted: Mutex::new(Vec::new()),
};

#[derive(Default)]
struct Root {
    global: Store,
    /// By the id of their `World3D` or `World2D`.
    worlds: RefCell<Vec<(InstanceId, Rc<Store>)>>,
}

/// The little that all threads share.
struct CrossThread {
    is_manual: AtomicBool,
    posted: Mutex<Vec<Box<dyn FnOnce() + Send>>>,
}

/// At most one value of each type.
#[derive(Default)]
pub struct Store(RefCell<Vec<(TypeId, Rc<dyn Any>)>>);

impl Store {
    /// Its `T`, which is made if it has none.
    #[inline]
    pub fn get<T: Default + 'static>(&self) -> Rc<RefCell<T>> {
        self.find().unwrap_or_else(|| self.add())
    }

    #[inline]
    pub fn find<T: 'static>(&self) -> Option<Rc<RefCell<T>>> {
        let values = self.0.borrow();
        let (_, value) = values.iter().find(|(id, _)| *id == TypeId::of::<T>())?;
        value.clone().downcast().ok()
    }

    pub fn remove<T: 'static>(&self) {
        // Its `Drop` may use the store, so it is held until that is no longer borrowed.
        let _removed = self.find::<T>();
        self.0
            .borrow_mut()
            .retain(|(id, _)| *id != TypeId::of::<T>());
    }

    #[cold]
    fn add<T: Default + 'static>(&self) -> Rc<RefCell<T>> {
        let value = Rc::<RefCell<T>>::default();
        self.0.borrow_mut().push((TypeId::of::<T>(), value.clone()));
        value
    }
}

/// The `T` that all worlds share.
#[inline]
pub fn global<T: Default + 'static>() -> Rc<RefCell<T>> {
    ROOT.with(|root| root.global.get())
}

/// As [`global`], but none is made. A worker thread may outlive this library, so make nothing on one
/// that holds Godot's values.
#[inline]
pub fn find_global<T: 'static>() -> Option<Rc<RefCell<T>>> {
    ROOT.with(|root| root.global.find())
}

/// The state of the world with this id. That of a freed world goes when the next world gets its own.
pub fn of_world(world: InstanceId) -> Rc<Store> {
    ROOT.with(|root| {
        let mut worlds = root.worlds.borrow_mut();
        if let Some((_, store)) = worlds.iter().find(|(id, _)| *id == world) {
            return store.clone();
        }
        worlds.retain(|(id, _)| id.lookup_validity());
        let store = Rc::<Store>::default();
        worlds.push((world, store.clone()));
        store
    })
}

pub fn any_world_has<T: 'static>() -> bool {
    let has = |(_, store): &(_, Rc<Store>)| store.find::<T>().is_some();
    ROOT.with(|root| root.worlds.borrow().iter().any(has))
}

/// Does `job` on the main thread: now if this is it, or else at its next [`run_posted`].
pub fn post(job: impl FnOnce() + Send + 'static) {
    if is_main_thread() {
        return job();
    }
    let posted = CROSS_THREAD.posted.lock();
    posted
        .unwrap_or_else(PoisonError::into_inner)
        .push(Box::new(job));
}

/// Call it on the main thread.
pub fn run_posted() {
    let posted = CROSS_THREAD.posted.lock();
    let jobs = std::mem::take(&mut *posted.unwrap_or_else(PoisonError::into_inner));
    jobs.into_iter().for_each(|job| job());
}

/// Whether trees and crowds wait for `BehaviourServer.step`.
pub fn is_manual() -> bool {
    CROSS_THREAD.is_manual.load(Ordering::Relaxed)
}

pub fn set_manual(is_manual: bool) {
    CROSS_THREAD.is_manual.store(is_manual, Ordering::Relaxed);
}

/// Drops everything, and then whatever that has made anew.
pub fn shut_down() {
    ROOT.with(|root| {
        root.worlds.take();
        while !root.global.0.take().is_empty() {}
    });
}
