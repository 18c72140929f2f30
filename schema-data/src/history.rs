//! When a type or a member came, was deprecated, and went.

use semver::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Absent,
    Present,
    Deprecated,
}

impl State {
    pub(crate) fn of(deprecation: Option<&str>) -> Self {
        if deprecation.is_some() { Self::Deprecated } else { Self::Present }
    }
}

/// A difference between two neighbouring known releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The last known release without the change.
    pub before: &'static Version,
    /// The first known release with it.
    pub version: &'static Version,
}

impl Change {
    /// No minor release that could have made the change lies between the two.
    pub fn is_exact(&self) -> bool {
        let (before, version) = (self.before, self.version);
        if before.major == version.major { version.minor - before.minor <= 1 } else { version.minor == 0 }
    }
}

/// The state of one type or member in each known release, oldest first.
#[derive(Clone, Debug)]
pub struct History(pub(crate) Vec<(&'static Version, State)>);

impl History {
    pub fn states(&self) -> &[(&'static Version, State)] {
        &self.0
    }

    /// When what `version` has was added. `None` if it is as old as the oldest known release.
    pub fn since(&self, version: &Version) -> Option<Change> {
        self.changes(is_added).rfind(|it| minor(it.before) < minor(version))
    }

    /// When what `version` lacks is added.
    pub fn added_after(&self, version: &Version) -> Option<Change> {
        self.changes(is_added).find(|it| minor(it.version) > minor(version))
    }

    /// When what `version` lacks was removed.
    pub fn removed_before(&self, version: &Version) -> Option<Change> {
        self.changes(is_removed).rfind(|it| minor(it.before) < minor(version))
    }

    /// When what `version` has is removed.
    pub fn removed_after(&self, version: &Version) -> Option<Change> {
        self.changes(is_removed).find(|it| minor(it.version) > minor(version))
    }

    /// When the deprecation began, unless it was taken back.
    pub fn deprecated(&self) -> Option<Change> {
        let last = self.0.iter().rfind(|(_, state)| *state != State::Absent)?;
        let began = |old, new| old == State::Present && new == State::Deprecated;
        self.changes(began).next_back().filter(|_| last.1 == State::Deprecated)
    }

    fn changes(&self, is_change: fn(State, State) -> bool) -> impl DoubleEndedIterator<Item = Change> {
        let changes = self.0.windows(2).filter(move |pair| is_change(pair[0].1, pair[1].1));
        changes.map(|pair| Change { before: pair[0].0, version: pair[1].0 })
    }
}

fn is_added(old: State, new: State) -> bool {
    old == State::Absent && new != State::Absent
}

fn is_removed(old: State, new: State) -> bool {
    is_added(new, old)
}

pub(crate) fn minor(version: &Version) -> (u64, u64) {
    (version.major, version.minor)
}
