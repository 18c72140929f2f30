//! The types and values of expressions.

use tfsense_schema_data::Type;
use tfsense_syntax::{Attribute, Expr, ExprKind};

use crate::module::Declaration;
use crate::resolve::Site;
use crate::rules::Report;
use crate::value::{TypeConstraint, Value};

/// What is remembered for each declaration while no interface changes.
pub(crate) struct Cache;

impl Cache {
    pub fn new(_declarations: usize) -> Self {
        Self
    }
}

/// Evaluates an argument whose role is an expression, and reports the faults inside it.
pub(crate) fn check_argument<'a>(site: &Site<'a>, argument: &'a Attribute, _report: &mut Report) -> Value {
    value_of(site, argument, &argument.value)
}

/// The value of `expr`, which is the argument's value or any part of it.
pub fn value_of<'a>(_site: &Site<'a>, _argument: &'a Attribute, expr: &'a Expr) -> Value {
    expr.as_str().map_or_else(Value::default, |text| Value::string(text.clone()))
}

pub fn variable_type(variable: Declaration<'_>) -> Type {
    variable.argument("type").map_or(Type::Dynamic, |(_, argument)| TypeConstraint::read(&argument.value).ty)
}

pub fn is_flag_set(declaration: Declaration<'_>, name: &str) -> bool {
    declaration.argument(name).is_some_and(|(_, argument)| argument.value.kind == ExprKind::Bool(true))
}
