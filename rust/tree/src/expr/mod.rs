//! Small typed expressions over blackboard keys, as in `when: "health < 0.2 and not alert"`.

mod check;
mod eval;
mod functions;
mod lexer;
mod members;
mod parser;
mod shortcut;
mod terms;

pub(crate) use eval::Reader;
pub use functions::{FUNCTIONS, Function};
pub use members::Members;
pub(crate) use parser::parse;
pub(crate) use shortcut::Shortcut;
pub use terms::Term;
pub(crate) use terms::terms;

use crate::blackboard::{Slot, Text, Units, Value, ValueType};
use crate::syntax::Span;

/// The most words, numbers and symbols in one expression.
pub const MAX_TOKENS: usize = 1000;
/// The deepest nesting of brackets and signs in one expression.
pub const MAX_NESTING: usize = 64;

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Constant(Value),
    Key(Slot),
    /// `metres(key)`, for a key in those units.
    Metres(Slot, Units),
    Not(Box<Expr>),
    Member(Box<(Expr, Text)>),
    Binary(Operator, Box<(Expr, Expr)>),
    Call(&'static Function, Box<[Expr]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// An expression of any type.
#[derive(Clone, Debug)]
pub struct Formula {
    pub(crate) expr: Expr,
    pub(crate) value_type: ValueType,
    /// The bits of the slots that it reads.
    pub(crate) reads: u64,
    /// Whether it is known to read a node's properties.
    pub(crate) reads_nodes: bool,
}

impl Formula {
    pub(crate) fn constant(value: Value) -> Self {
        Self {
            value_type: value.value_type().unwrap_or(ValueType::Any),
            expr: Expr::Constant(value),
            reads: 0,
            reads_nodes: false,
        }
    }

    /// The type of its result.
    #[doc(hidden)]
    pub fn value_type(&self) -> ValueType {
        self.value_type
    }

    /// Its value, if it is a plain literal.
    #[doc(hidden)]
    pub fn as_constant(&self) -> Option<&Value> {
        match &self.expr {
            Expr::Constant(value) => Some(value),
            _ => None,
        }
    }
}

/// An expression that is true or false. A sleeping agent wakes only when its answer changes.
#[derive(Clone, Copy, Debug)]
pub struct Test(pub(crate) u32);

/// The keys that an expression names, with the place of each in `text`, backticks included.
/// It gives those before the first unreadable character, if there is one.
pub fn key_mentions(text: &str) -> Vec<(Span, &str)> {
    let (tokens, _) = lexer::tokens(text);
    let is_call = |index: usize| {
        tokens
            .get(index + 1)
            .is_some_and(|next| next.0 == lexer::Token::Symbol("("))
    };
    let is_member = |index: usize| index > 0 && tokens[index - 1].0 == lexer::Token::Symbol(".");
    let mention = |(index, (token, span)): (usize, &(lexer::Token<'_>, Span))| {
        (matches!(token, lexer::Token::Name(_)) && !is_call(index) && !is_member(index))
            .then(|| (*span, span.of(text).trim_matches('`')))
    };
    tokens.iter().enumerate().filter_map(mention).collect()
}

#[cfg(test)]
mod tests;
