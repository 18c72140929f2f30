//! Text that fixes, actions and completions write, in the file's own layout.

mod layout;
mod skeleton;

pub use layout::{Layout, append_to_body, indent_at, prepend_to_body, whole_lines};
pub use skeleton::Skeleton;
