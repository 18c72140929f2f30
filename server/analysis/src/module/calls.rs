//! The modules that a folder's files call, which the loader needs before it can build the module.

use std::collections::BTreeMap;

use smol_str::SmolStr;
use tfsense_schema_data::BlockRole;

use super::declarations::top_level_blocks;
use crate::SourceFile;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleCall {
    pub name: SmolStr,
    pub source: SmolStr,
}

impl ModuleCall {
    pub fn is_local(&self) -> bool {
        ["./", "../", ".\\", "..\\"].iter().any(|start| self.source.starts_with(start))
    }
}

/// The calls whose source is a plain string, by name.
pub fn module_calls(files: &[SourceFile]) -> Vec<ModuleCall> {
    let mut sources: BTreeMap<&SmolStr, Option<&SmolStr>> = BTreeMap::new();
    for top in top_level_blocks(files).filter(|top| top.role == BlockRole::Module) {
        let (Some(name), Some(source)) = (top.block.label(0), top.block.body.attribute("source")) else { continue };
        if top.standing.is_override() || !sources.contains_key(&name.text) {
            sources.insert(&name.text, source.value.as_str());
        }
    }
    sources
        .into_iter()
        .filter_map(|(name, source)| Some(ModuleCall { name: name.clone(), source: source?.clone() }))
        .collect()
}
