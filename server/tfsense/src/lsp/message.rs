//! Reads and writes messages, mending what editors send that tower-lsp would refuse.

use std::io::Write;
use std::str::FromStr;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::ls_types::Uri;

const NOT_IN_A_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub enum Incoming {
    Request(Request),
    Response(Response),
    /// With the answer to it.
    Invalid(Response),
}

#[derive(Default)]
pub struct Codec {
    /// From a mended URI to the way the client wrote it.
    spellings: FxHashMap<String, String>,
}

impl Codec {
    pub fn decode(&mut self, body: &[u8]) -> Incoming {
        let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_str(&well_formed(body)));
        let invalid = |id, error| Incoming::Invalid(Response::from_error(id, error));
        let mut fields = match parsed {
            Ok(Value::Object(fields)) => fields,
            Ok(_) => return invalid(Id::Null, Error::invalid_request()),
            Err(error) => {
                return invalid(Id::Null, Error { message: error.to_string().into(), ..Error::parse_error() });
            }
        };
        let Ok(id) = fields.get("id").map(|id| serde_json::from_value::<Id>(id.clone())).transpose() else {
            return invalid(Id::Null, Error::invalid_request());
        };
        let Some(Value::String(method)) = fields.remove("method") else {
            let response = serde_json::from_value(Value::Object(fields));
            return response
                .map_or_else(|_| invalid(id.unwrap_or_default(), Error::invalid_request()), Incoming::Response);
        };
        let params = fields.remove("params").filter(|_| method != "shutdown");
        let mut request = Request::build(method);
        if let Some(mut params) = params {
            self.mend_uris(&mut params);
            request = request.params(params);
        }
        if let Some(id) = id {
            request = request.id(id);
        }
        Incoming::Request(request.finish())
    }

    fn mend_uris(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.mend_uris(item)),
            Value::Object(fields) => {
                for (name, value) in fields {
                    match value {
                        Value::String(uri) if name == "uri" || name == "rootUri" => {
                            if let Some(mended) = mended(uri) {
                                self.spellings.insert(mended.clone(), std::mem::replace(uri, mended));
                            }
                        }
                        _ => self.mend_uris(value),
                    }
                }
            }
            _ => {}
        }
    }

    pub fn encode(&self, message: &impl Serialize, output: &mut Vec<u8>) -> std::io::Result<()> {
        let body = if self.spellings.is_empty() {
            serde_json::to_vec(message)?
        } else {
            serde_json::to_vec(&self.respelled(serde_json::to_value(message)?))?
        };
        write!(output, "Content-Length: {}\r\n\r\n", body.len())?;
        output.write_all(&body)
    }

    fn respelled(&self, value: Value) -> Value {
        let respell = |text: String| self.spellings.get(&text).cloned().unwrap_or(text);
        match value {
            Value::String(text) => Value::String(respell(text)),
            Value::Array(items) => items.into_iter().map(|item| self.respelled(item)).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(name, value)| (respell(name), self.respelled(value))).collect()
            }
            other => other,
        }
    }
}

/// Nothing for a URI that is fine as it is.
fn mended(uri: &str) -> Option<String> {
    let has_raw_delimiter = uri.starts_with("file:") && uri.contains(['#', '?']);
    if !has_raw_delimiter && Uri::from_str(uri).is_ok() {
        return None;
    }
    let escaped = utf8_percent_encode(uri, NOT_IN_A_PATH).to_string();
    if Uri::from_str(&escaped).is_ok() {
        return Some(escaped);
    }
    Some(utf8_percent_encode(&uri.replace('%', "%25"), NOT_IN_A_PATH).to_string())
}

/// Puts U+FFFD for each lone surrogate, which is as wide in every position encoding, and for bytes that are not UTF-8.
fn well_formed(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut result, mut rest) = (String::with_capacity(text.len()), &*text);
    while let Some(start) = rest.find('\\') {
        let escape = &rest[start..];
        let (length, replacement) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
            (Some(0xd800..0xe000), _) => (6, Some("\u{fffd}")),
            _ => (1 + usize::from(escape.starts_with("\\\\")), None),
        };
        result.extend([&rest[..start], replacement.unwrap_or(&escape[..length])]);
        rest = &escape[length..];
    }
    result + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            well_formed(br"\ud83d \ud83d\ude00 \\ud83d \ude00\n\"),
            "\u{fffd} \\ud83d\\ude00 \\\\ud83d \u{fffd}\\n\\"
        );
    }

    #[test]
    fn unescaped_uris_are_mended() {
        assert_eq!(mended("file:///a%20b/main.tf"), None);
        assert_eq!(mended("file:///a b/[é]%20.tf").as_deref(), Some("file:///a%20b/%5B%C3%A9%5D%20.tf"));
        assert_eq!(mended("file:///100%/c#/a.tf").as_deref(), Some("file:///100%25/c%23/a.tf"));
    }
}
