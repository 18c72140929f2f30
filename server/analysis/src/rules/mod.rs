//! Diagnostics. Each file holds one code: its page, its check and its tests.

mod cache;
mod cycle;
mod graph;
mod report;
mod rule;
mod suppression;
mod syntax_error;
mod unused;
mod visit;

pub(crate) use cache::{Cache, diagnostics, keep_graph_findings};
pub(crate) use report::Report;
pub use rule::Rule;
pub(crate) use visit::{Argument, Visit};

pub static ALL: &[&Rule] = &[&syntax_error::RULE, &cycle::RULE, &unused::RULE];

/// Each runs on every body.
static CHECKS: &[fn(&Visit<'_>, &mut Report)] = &[];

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
