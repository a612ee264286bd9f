use super::functions::DISTANCE_IN_METRES;
use super::lexer::{self, Token};
use super::{Expr, FUNCTIONS, Formula, MAX_NESTING, Operator, check, members};
use crate::blackboard::{Slot, Units, Value, ValueType};
use crate::diagnostic::suggest;
use crate::syntax::{Span, SyntaxError};

/// Finds a key's slot, type and units, or says why there is none.
type Keys<'a> = dyn FnMut(&str) -> Result<(Slot, ValueType, Units), String> + 'a;

const NOT_POWER: u8 = 3;
const COMPARISON_POWER: u8 = 4;
const SIGN_POWER: u8 = 7;

/// Parses and type-checks `text`, from a file in those `units`. The spans of errors are within it.
pub(crate) fn parse(
    text: &str,
    units: Units,
    keys: &mut Keys<'_>,
) -> Result<Formula, Vec<SyntaxError>> {
    let (tokens, error) = lexer::tokens(text);
    if let Some(error) = error {
        return Err(vec![error]);
    }
    let mut parser = Parser {
        text,
        tokens: &tokens,
        keys,
        units,
        key_units: units,
        nesting: 0,
        reads: 0,
        reads_nodes: false,
        errors: Vec::new(),
    };
    match parser.whole() {
        Ok((expr, value_type)) if parser.errors.is_empty() => {
            return Ok(Formula {
                expr,
                value_type,
                reads: parser.reads,
                reads_nodes: parser.reads_nodes,
            });
        }
        Ok(_) => {}
        Err(error) => parser.errors.push(error),
    }
    Err(parser.errors)
}

type Parsed = Result<(Expr, ValueType), SyntaxError>;

struct Parser<'a, 'k> {
    text: &'a str,
    tokens: &'a [(Token<'a>, Span)],
    keys: &'a mut Keys<'k>,
    units: Units,
    /// Those of the last key that was read.
    key_units: Units,
    nesting: usize,
    reads: u64,
    reads_nodes: bool,
    /// Unknown names and wrong types, after which parsing goes on.
    errors: Vec<SyntaxError>,
}

impl Parser<'_, '_> {
    fn whole(&mut self) -> Parsed {
        let whole = self.expression(0)?;
        if self.tokens.is_empty() {
            Ok(whole)
        } else {
            Err(self.expected("an operator"))
        }
    }

    fn expression(&mut self, least_power: u8) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_NESTING + 1 {
            return Err(self.error_here(format!(
                "the expression is nested deeper than the limit of {MAX_NESTING}; simplify it"
            )));
        }
        let mut left = self.operand()?;
        while self.eat(".") {
            left = self.member(left)?;
        }
        let mut has_compared = false;
        while let Some(&(Token::Symbol(symbol), span)) = self.tokens.first()
            && let Some((operator, power)) = infix(symbol).filter(|&(_, power)| power > least_power)
        {
            if has_compared && power == COMPARISON_POWER {
                return Err(
                    self.error_here("comparisons do not chain; write `a < b and b < c`".into())
                );
            }
            has_compared = power == COMPARISON_POWER;
            self.tokens = &self.tokens[1..];
            let right = self.expression(power)?;
            let problem = || format!("`{symbol}` cannot combine {} with {}", left.1, right.1);
            let value_type = self.typed(
                check::binary(operator, left.1, right.1).ok_or_else(problem),
                span,
            );
            left = (
                Expr::Binary(operator, Box::new((left.0, right.0))),
                value_type,
            );
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        let (token, span) = match self.tokens.first() {
            Some((Token::Symbol(symbol), _)) if !matches!(*symbol, "(" | "-" | "not") => {
                return Err(self.expected("a value"));
            }
            Some(next) => *next,
            None => return Err(self.expected("a value")),
        };
        self.tokens = &self.tokens[1..];
        Ok(match token {
            Token::Bool(truth) => (Expr::Constant(truth.into()), ValueType::Bool),
            Token::Int(whole) => (Expr::Constant(whole.into()), ValueType::Int),
            Token::Float(number) => (Expr::Constant(number.into()), ValueType::Float),
            Token::String(text) => (Expr::Constant(text.into()), ValueType::String),
            Token::Name(name) if self.eat("(") => self.call(name, span)?,
            Token::Name(name) => self.key(name, span),
            Token::Symbol("not") => {
                let (inner, found) = self.expression(NOT_POWER)?;
                let checked = ValueType::Bool.may_hold(found).then_some(ValueType::Bool);
                let problem = || {
                    format!(
                        "`not` needs a Bool, not {found}; compare the value, or use `is_set(key)`"
                    )
                };
                (
                    Expr::Not(Box::new(inner)),
                    self.typed(checked.ok_or_else(problem), span),
                )
            }
            Token::Symbol("-") => {
                let (inner, found) = self.expression(SIGN_POWER)?;
                let checked = check::binary(Operator::Multiply, ValueType::Int, found);
                let negated = Expr::Binary(
                    Operator::Multiply,
                    Box::new((Expr::Constant(Value::Int(-1)), inner)),
                );
                (
                    negated,
                    self.typed(
                        checked.ok_or_else(|| format!("`-` cannot negate {found}")),
                        span,
                    ),
                )
            }
            Token::Symbol(_) => {
                let inner = self.expression(0)?;
                self.close()?;
                inner
            }
        })
    }

    fn member(&mut self, (owner, owner_type): (Expr, ValueType)) -> Parsed {
        let Some(&(Token::Name(name), span)) = self.tokens.first() else {
            return Err(self.expected("a member's name"));
        };
        self.tokens = &self.tokens[1..];
        if self.eat("(") {
            let advice = "use a `Call` node with `into`, or a function such as `distance(a, b)`";
            return Err(SyntaxError::new(
                span,
                format!("expressions call no methods; {advice}"),
            ));
        }
        self.reads_nodes |= owner_type == ValueType::Node;
        let value_type = self.typed(members::check(owner_type, name), span);
        Ok((Expr::Member(Box::new((owner, name.into()))), value_type))
    }

    fn key(&mut self, name: &str, span: Span) -> (Expr, ValueType) {
        match (self.keys)(name) {
            Ok((slot, value_type, units)) => {
                self.key_units = units;
                self.reads |= slot.bit();
                (Expr::Key(slot), value_type)
            }
            Err(message) => (Expr::Constant(Value::Unset), self.typed(Err(message), span)),
        }
    }

    fn call(&mut self, name: &str, span: Span) -> Parsed {
        let (mut arguments, mut types) = (Vec::new(), Vec::new());
        if !self.eat(")") {
            while arguments.is_empty() || self.eat(",") {
                let (argument, value_type) = self.expression(0)?;
                arguments.push(argument);
                types.push(value_type);
            }
            self.close()?;
        }
        let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) else {
            let names: Vec<_> = FUNCTIONS.iter().map(|function| function.name).collect();
            let advice = suggest(
                name,
                names.clone(),
                &format!("the functions are {}", names.join(", ")),
            );
            return Ok((
                Expr::Constant(Value::Unset),
                self.typed(Err(format!("unknown function `{name}`; {advice}")), span),
            ));
        };
        // `is_set('target')` would be true for ever.
        let is_futile = match (name, &arguments[..]) {
            ("is_set", [Expr::Constant(Value::String(_))]) => true,
            ("metres", others) => !matches!(others, [Expr::Key(_)]),
            _ => false,
        };
        let checked = (function.check)(&types).filter(|_| !is_futile);
        let problem = || format!("wrong arguments for `{name}`; write `{}`", function.usage);
        let call = match (name, &arguments[..]) {
            ("metres", &[Expr::Key(slot)]) => Expr::Metres(slot, self.key_units),
            ("distance", _) if self.units == Units::Metres => {
                Expr::Call(&DISTANCE_IN_METRES, arguments.into())
            }
            _ => Expr::Call(function, arguments.into()),
        };
        Ok((call, self.typed(checked.ok_or_else(problem), span)))
    }

    /// A type or, after noting the error, `Any`, which causes no further ones.
    fn typed(&mut self, checked: Result<ValueType, String>, span: Span) -> ValueType {
        checked.unwrap_or_else(|message| {
            self.errors.push(SyntaxError { span, message });
            ValueType::Any
        })
    }

    fn close(&mut self) -> Result<(), SyntaxError> {
        if self.eat(")") {
            Ok(())
        } else {
            Err(self.expected("`)`"))
        }
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = self
            .tokens
            .first()
            .is_some_and(|next| next.0 == Token::Symbol(symbol));
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn expected(&self, wanted: &str) -> SyntaxError {
        self.error_here(match self.tokens.first() {
            Some((_, span)) => format!("expected {wanted}, found `{}`", span.of(self.text)),
            None => format!("the expression ends where {wanted} should be"),
        })
    }

    fn error_here(&self, message: String) -> SyntaxError {
        let end = Span {
            start: self.text.len(),
            end: self.text.len(),
        };
        SyntaxError {
            span: self.tokens.first().map_or(end, |next| next.1),
            message,
        }
    }
}

/// An operator and how tightly it binds.
fn infix(symbol: &str) -> Option<(Operator, u8)> {
    Some(match symbol {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "==" => (Operator::Equal, COMPARISON_POWER),
        "!=" => (Operator::NotEqual, COMPARISON_POWER),
        "<" => (Operator::Less, COMPARISON_POWER),
        "<=" => (Operator::AtMost, COMPARISON_POWER),
        ">" => (Operator::Greater, COMPARISON_POWER),
        ">=" => (Operator::AtLeast, COMPARISON_POWER),
        "+" => (Operator::Add, 5),
        "-" => (Operator::Subtract, 5),
        "*" => (Operator::Multiply, 6),
        "/" => (Operator::Divide, 6),
        "%" => (Operator::Remainder, 6),
        "**" => (Operator::Power, SIGN_POWER + 1),
        _ => return None,
    })
}
