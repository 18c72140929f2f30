//! Diagnostics. Each file holds one code: its page, its check and its tests.

mod cache;
mod constant_condition;
mod cycle;
mod graph;
pub(crate) mod instance_key;
pub(crate) mod invalid_call;
pub(crate) mod invalid_count;
pub(crate) mod invalid_for_each;
pub(crate) mod invalid_index;
pub(crate) mod invalid_operand;
pub(crate) mod invalid_reference;
mod invalid_type;
pub(crate) mod missing_file;
pub(crate) mod not_constant;
pub(crate) mod null_argument;
mod report;
mod rule;
pub(crate) mod sensitive_output;
mod suppression;
mod syntax_error;
pub(crate) mod undeclared_reference;
pub(crate) mod unknown_attribute;
pub(crate) mod unknown_function;
mod unused;
mod visit;
pub(crate) mod wrong_type;

pub(crate) use cache::{Cache, diagnostics, keep_graph_findings};
pub(crate) use report::Report;
pub use rule::Rule;
pub(crate) use visit::{Argument, Visit};

pub static ALL: &[&Rule] = &[
    &syntax_error::RULE,
    &undeclared_reference::RULE,
    &invalid_reference::RULE,
    &instance_key::RULE,
    &unknown_attribute::RULE,
    &invalid_index::RULE,
    &invalid_operand::RULE,
    &unknown_function::RULE,
    &invalid_call::RULE,
    &missing_file::RULE,
    &not_constant::RULE,
    &wrong_type::RULE,
    &null_argument::RULE,
    &invalid_count::RULE,
    &invalid_for_each::RULE,
    &sensitive_output::RULE,
    &invalid_type::RULE,
    &constant_condition::RULE,
    &cycle::RULE,
    &unused::RULE,
];

/// Each runs on every body.
static CHECKS: &[fn(&Visit<'_>, &mut Report)] = &[invalid_type::check, constant_condition::check];

pub fn find(code: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.code == code)
}

#[cfg(test)]
mod tests {
    use crate::Severity;
    use crate::fixture::Fixture;

    #[test]
    fn each_rule_fires_on_its_wrong_example_and_not_on_its_right_one() {
        for rule in super::ALL {
            let wrong = Fixture::new(rule.wrong).diagnostics();
            assert!(
                wrong.iter().any(|it| it.rule == *rule && it.severity == rule.severity),
                "{}: {wrong:#?}",
                rule.code
            );
            let mut right = Fixture::new(rule.right).diagnostics();
            right.retain(|it| it.severity != Severity::Hint || it.rule == *rule);
            assert_eq!(right, [], "{}", rule.code);
        }
    }

    #[test]
    fn no_two_rules_share_a_code() {
        assert!(super::ALL.iter().all(|rule| std::ptr::eq(super::find(rule.code).unwrap(), *rule)));
    }
}
