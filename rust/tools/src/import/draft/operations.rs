//! Comparisons and assignments: in Prowl's expressions where those give what Godot's operators do,
//! and otherwise in Godot's.

use super::literal::{is_identifier, key_term, term, type_of};
use super::shapes::{check, evaluate, selector, set};
use super::{Draft, Node};
use crate::import::godot::Variant;

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Key(String),
    Value(Variant),
}

const NULL: Operand = Operand::Value(Variant::Null);

fn is_number(value_type: &str) -> bool {
    matches!(value_type, "Int" | "Float")
}

impl Draft {
    fn type_of(&mut self, operand: &Operand) -> &'static str {
        match operand {
            Operand::Key(name) => self.key(name).value_type,
            Operand::Value(value) => type_of(value),
        }
    }

    fn may_be_null(&mut self, operand: &Operand) -> bool {
        matches!(operand, Operand::Key(name) if self.key(name).is_nullable)
    }

    fn term(&mut self, operand: &Operand) -> String {
        match operand {
            Operand::Key(name) => key_term(&self.key(name).name),
            Operand::Value(value) => term(value).unwrap_or_else(|| key_term(&self.constant(value))),
        }
    }

    fn in_godot(&mut self, left: &Operand, operator: &str, right: &Operand) -> Node {
        let inputs = [("a", self.parameter(left)), ("b", self.parameter(right))];
        evaluate(&format!("a {operator} b"), &inputs)
    }

    pub fn compare(&mut self, left: &Operand, operator: &str, right: &Operand) -> Node {
        let types = [self.type_of(left), self.type_of(right)];
        let are_numbers = types.iter().any(|found| is_number(found))
            && types
                .iter()
                .all(|found| is_number(found) || *found == "Any");
        let are_alike = are_numbers || types[0] == types[1] || types.contains(&"Any");
        match (left, operator, right) {
            (key @ Operand::Key(_), "==" | "!=", &NULL)
            | (&NULL, "==" | "!=", key @ Operand::Key(_)) => {
                let not = if operator == "==" { "not " } else { "" };
                check(&format!("{not}is_set({})", self.term(key)))
            }
            // Here, whatever is compared with an unset key is false.
            (_, "!=", _) if are_alike && (self.may_be_null(left) || self.may_be_null(right)) => {
                check(&format!(
                    "not ({} == {})",
                    self.term(left),
                    self.term(right)
                ))
            }
            _ if are_numbers || (are_alike && matches!(operator, "==" | "!=")) => check(&format!(
                "{} {operator} {}",
                self.term(left),
                self.term(right)
            )),
            _ => self.in_godot(left, operator, right),
        }
    }

    pub fn compare_property(&mut self, property: &str, operator: &str, right: &Operand) -> Node {
        let value_type = self.type_of(right);
        let is_plain = is_number(value_type)
            || (matches!(operator, "==" | "!=") && matches!(value_type, "Bool" | "String"));
        if is_plain && is_identifier(property) {
            return check(&format!(
                "agent().{property} {operator} {}",
                self.term(right)
            ));
        }
        let name = Variant::String(property.to_owned());
        evaluate(
            &format!("get({name}) {operator} operand"),
            &[("operand", self.parameter(right))],
        )
    }

    pub fn assign(&mut self, key: &str, value: &Operand) -> Node {
        let value_type = self.type_of(value);
        self.write(key, value_type);
        let erase = Node::new("Erase").text("key", key);
        match value {
            &NULL => erase,
            _ if self.may_be_null(value) => selector([set(key, &self.term(value)), erase]),
            _ => set(key, &self.term(value)),
        }
    }

    /// `key = left operator right`.
    pub fn calculate(
        &mut self,
        key: &str,
        left: &Operand,
        operator: &str,
        right: &Operand,
    ) -> Node {
        let types = [self.type_of(left), self.type_of(right)];
        let are_numbers = types.iter().all(|found| is_number(found));
        let (are_whole, has_number) = (
            types == ["Int"; 2],
            types.iter().any(|found| is_number(found)),
        );
        let result = match types {
            _ if are_whole => "Int",
            _ if are_numbers => "Float",
            _ => "Any",
        };
        self.write(key, result);
        let is_same_here = match operator {
            "+" | "-" | "*" => are_numbers || (has_number && types.contains(&"Any")),
            "/" => are_numbers || (types.contains(&"Float") && types.contains(&"Any")),
            "%" => are_whole,
            "**" => are_numbers && !are_whole,
            _ => false,
        };
        if !is_same_here {
            return self.in_godot(left, operator, right).text("into", key);
        }
        let (left, right) = (self.term(left), self.term(right));
        match operator {
            "/" if are_whole => set(key, &format!("div({left}, {right})")),
            _ => set(key, &format!("{left} {operator} {right}")),
        }
    }
}
