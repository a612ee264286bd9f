//! Asking a host for a part by its type.

use std::any::TypeId;

use better_any::{Tid, TidExt, tid};

/// Something that a host may offer to nodes, such as a body. It is a trait, marked with
/// [`part!`](crate::part).
pub trait Part: 'static {
    /// The trait's name, for messages.
    const NAME: &'static str;
    /// The trait's object, for a host that may borrow.
    type Object<'a>: ?Sized + 'a;
}

/// Makes a trait a [`Part`], which hosts can [`offer!`](crate::offer) and nodes can ask for.
///
/// Give its questions `&self` and its actions `&mut self`: a [`Look`](crate::prelude::Look) gets
/// only the questions.
#[macro_export]
macro_rules! part {
    ($name:ident) => {
        impl $crate::parts::Part for dyn $name {
            const NAME: &'static str = stringify!($name);
            type Object<'a> = dyn $name + 'a;
        }
    };
}

/// Answers a [`Request`] with a host, if it asks for one of the listed parts.
///
/// In `offer!(request, self => Body, Senses if self.has_eyes => "add eyes")`, the second part is
/// offered only on a condition. Otherwise the node fails, and warns with that advice.
#[macro_export]
macro_rules! offer {
    ($request:ident, $host:expr => $($part:ident $(if $is_there:expr => $advice:expr)?),+ $(,)?) => {
        $(if $request.part().is::<dyn $part>() {
            $(if !$is_there {
                return $request.refuse($advice);
            })?
            return $request.grant::<dyn $part>($host);
        })+
    };
}

/// Names a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartId {
    id: TypeId,
    name: &'static str,
}

impl PartId {
    /// That of `P`.
    pub const fn of<P: Part + ?Sized>() -> Self {
        Self {
            id: TypeId::of::<P>(),
            name: P::NAME,
        }
    }

    /// Whether it is that of `P`.
    #[inline]
    pub fn is<P: Part + ?Sized>(self) -> bool {
        self.id == TypeId::of::<P>()
    }

    /// The name of the part's trait.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// A node's request for a part. Answer it with [`offer!`](crate::offer).
pub struct Request<'a, 'r> {
    part: PartId,
    answer: &'r mut dyn Tid<'a>,
    advice: Option<&'static str>,
}

#[doc(hidden)]
impl<'a> Request<'a, '_> {
    #[inline]
    pub fn part(&self) -> PartId {
        self.part
    }

    #[inline]
    pub fn grant<P: Part + ?Sized>(&mut self, part: &'a mut P::Object<'a>) {
        if let Some(Answer::<P>(answer)) = self.answer.downcast_mut() {
            *answer = Some(part);
        }
    }

    pub fn refuse(&mut self, advice: &'static str) {
        self.advice = Some(advice);
    }
}

/// `Any` cannot carry this, as it borrows.
pub struct Answer<'a, P: Part + ?Sized>(Option<&'a mut P::Object<'a>>);

tid! { impl<'a, P: 'static> TidAble<'a> for Answer<'a, P> where P: Part + ?Sized }

/// The part `P` that `offer` grants, or its advice if it has any.
#[inline]
pub(crate) fn ask_for<'a, P: Part + ?Sized>(
    offer: impl FnOnce(&mut Request<'a, '_>),
) -> Result<&'a mut P::Object<'a>, Option<&'static str>> {
    let mut answer = Answer::<P>(None);
    let mut request = Request {
        part: PartId::of::<P>(),
        answer: &mut answer,
        advice: None,
    };
    offer(&mut request);
    let advice = request.advice;
    answer.0.ok_or(advice)
}
