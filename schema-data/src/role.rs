//! What the language means by a block or an argument. Providers' members have the defaults.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AttributeRole {
    #[default]
    Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BlockRole {
    #[default]
    Plain,
}

/// Where a body's further members come from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extension {
    #[default]
    None,
    /// Nothing is known of them: offer nothing and report nothing.
    Unknown,
}
