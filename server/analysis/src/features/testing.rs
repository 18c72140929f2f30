//! What the tests of navigation, rename and the actions share.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tfsense_syntax::{Span, TextEdit};

use super::{InFile, Surroundings, Vantage};
use crate::fixture::{Fixture, apply};
use crate::{FileId, FileKind, Module, Severity, SourceFile};

impl Surroundings for Fixture {
    fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        let directory: PathBuf = directory.components().filter(|part| *part != Component::CurDir).collect();
        self.modules().into_iter().find(|module| **module.directory() == *directory)
    }

    fn callers(&self, directory: &Path) -> Vec<Arc<Module>> {
        let calls = |module: &Arc<Module>| {
            module
                .context()
                .children
                .keys()
                .filter_map(|name| module.child(name))
                .any(|it| **it.directory() == *directory)
        };
        self.modules().into_iter().filter(calls).collect()
    }
}

pub fn at_cursor<T>(text: &str, ask: impl FnOnce(Vantage<'_>, FileId, u32) -> T) -> T {
    let fixture = Fixture::new(text);
    let (module, file, offset) = fixture.cursor();
    ask(Vantage { module: &module, surroundings: &fixture }, file, offset)
}

fn short_path(file: &SourceFile) -> String {
    file.path.strip_prefix("/repo").unwrap().display().to_string()
}

/// "main.tf: value = var.«name»" and a line end.
pub fn marked_line(file: &SourceFile, span: Span) -> String {
    let text = file.tree.text();
    let before = text[..span.start as usize].rsplit('\n').next().unwrap().trim_start();
    let after = text[span.end as usize..].lines().next().unwrap_or_default();
    format!("{}: {before}«{}»{after}\n", short_path(file), &text[span.range()])
}

/// The edited files as a fixture's text, all of them or only those that changed.
pub fn after_edits(text: &str, edits: &[InFile<TextEdit>], only_changed: bool) -> String {
    let mut out = String::new();
    let modules = Fixture::new(text).modules();
    let mut files: Vec<_> =
        modules.iter().flat_map(|module| module.files()).filter(|it| it.kind != FileKind::Lock).collect();
    files.sort_by_key(|file| short_path(file) != "main.tf");
    for file in files {
        let own = edits.iter().find(|it| it.file.path == file.path);
        if own.is_some() || !only_changed {
            if short_path(file) != "main.tf" {
                out += &format!("# file: {}\n", short_path(file));
            }
            out += &apply(&file.tree.text(), own.map_or(&[], |it| &it.items));
        }
    }
    out
}

/// The changed files. The edits must not add an error.
pub fn changed_files(text: &str, edits: &[InFile<TextEdit>]) -> String {
    let errors = |text: &str| -> Vec<String> {
        let modules = Fixture::new(text).modules();
        let all = modules.iter().flat_map(|module| module.file_ids().flat_map(|file| module.diagnostics(file)));
        all.filter(|it| it.severity == Severity::Error).map(|it| it.message).collect()
    };
    let after = after_edits(text, edits, false);
    assert!(errors(&after).len() <= errors(text).len(), "{:#?} in\n{after}", errors(&after));
    after_edits(text, edits, true)
}
