//! The listed releases -> the model.

use anyhow::{Context, Result};
use rayon::prelude::*;
use std::sync::Arc;
use tfsense_schema_data::{Block, JsonReader, Origin, Presence, ProviderAddress, Release, Type};

use crate::fetch::Cache;
use crate::list::{Listed, Source};

/// Reads each release as its source gives it, fetching those that are not in the cache.
pub fn load(cache: &Cache, listed: &[Listed]) -> Result<Vec<Release>> {
    let reader = JsonReader::default();
    let load = |listed: &Listed| {
        let context = || format!("cannot read the schema of {} {}", listed.provider, listed.version);
        let (_, mut contents) =
            reader.read(&cache.schema(listed)?).with_context(context)?.pop().with_context(context)?;
        contents.types.values_mut().for_each(protect_implied_id);
        let origin = if listed.source == Source::Conda { Origin::Binary } else { Origin::Typings };
        Ok(Release {
            address: ProviderAddress::hashicorp(&listed.provider),
            version: listed.version.clone(),
            origin,
            contents,
        })
    };
    listed.par_iter().map(load).collect()
}

/// The SDK gives every type an `id` that looks optional, and then refuses a value for it. In the embedded providers an
/// `id` that is really an argument has a description; in others, such as aws, it may not, so imports are left alone.
fn protect_implied_id(block: &mut Block) {
    let implied = block.body.attributes.iter().position(|it| {
        it.name == "id"
            && it.ty == Type::String
            && it.presence == Presence::OptionalComputed
            && it.description.is_empty()
    });
    if let Some(index) = implied {
        Arc::make_mut(&mut block.body).attributes[index].presence = Presence::ReadOnly;
    }
}
