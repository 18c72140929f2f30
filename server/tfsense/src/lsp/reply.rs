//! Carries a result past tower-lsp as JSON text. The library would make a tree of JSON values of it, which for a long
//! list costs several times what the list does.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tower_lsp_server::jsonrpc::{Id, Response, Result};

use super::server::internal_error;

/// A handler fills it as its last act, and the transport empties it in the same poll, so one serves all requests.
#[derive(Clone, Default)]
pub struct ResultSlot(Arc<Mutex<Option<Box<RawValue>>>>);

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Whole(Response),
    Encoded { jsonrpc: &'static str, id: Id, result: Box<RawValue> },
}

pub fn encoded(result: &impl Serialize) -> Result<Box<RawValue>> {
    to_raw_value(result).map_err(|_| internal_error())
}

impl ResultSlot {
    /// Returns what the handler is to give the library in its place.
    pub fn fill<T>(&self, result: Box<RawValue>) -> Result<Option<T>> {
        *self.0.lock() = Some(result);
        Ok(None)
    }

    pub fn reply(&self, response: Response) -> Reply {
        match self.0.lock().take().filter(|_| response.is_ok()) {
            Some(result) => Reply::Encoded { jsonrpc: "2.0", id: response.into_parts().0, result },
            None => Reply::Whole(response),
        }
    }
}
