//! Members written out with placeholders, as a snippet or as plain text.

use std::fmt::Write;

use tfsense_schema_data::{Attribute, AttributeRole, Block, Body, Presence, Type};

/// Writes `\n`-separated lines.
pub struct Skeleton<'a> {
    text: String,
    step: &'a str,
    /// The last tab stop, or `None` for plain text.
    tab_stop: Option<u32>,
}

impl<'a> Skeleton<'a> {
    pub fn plain(step: &'a str) -> Self {
        Self { text: String::new(), step, tab_stop: None }
    }

    pub fn snippet(step: &'a str) -> Self {
        Self { text: String::new(), step, tab_stop: Some(0) }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Writes text that stays text in a snippet.
    pub fn literal(&mut self, text: &str) {
        for character in text.chars() {
            if self.tab_stop.is_some() && matches!(character, '$' | '\\') {
                self.text.push('\\');
            }
            self.text.push(character);
        }
    }

    /// Writes the next tab stop, or only its `default` in plain text.
    pub fn stop(&mut self, default: &str) {
        let Some(last) = &mut self.tab_stop else { return self.text.push_str(default) };
        *last += 1;
        let _ =
            if default.is_empty() { write!(self.text, "${last}") } else { write!(self.text, "${{{last}:{default}}}") };
    }

    /// Writes the members a line each, with their `=` aligned.
    pub fn members<'m>(
        &mut self,
        attributes: impl Iterator<Item = &'m Attribute> + Clone,
        blocks: impl Iterator<Item = &'m Block>,
        depth: usize,
    ) {
        let width = attributes.clone().map(|attribute| attribute.name.chars().count()).max().unwrap_or(0);
        for attribute in attributes {
            self.indent(depth);
            self.literal(&attribute.name);
            self.text.extend(std::iter::repeat_n(' ', width - attribute.name.chars().count()));
            self.text.push_str(" = ");
            self.value(attribute, depth);
            self.text.push('\n');
        }
        for block in blocks {
            for _ in 0..block.min_items.max(1) {
                self.indent(depth);
                self.block(block, depth);
                self.text.push('\n');
            }
        }
    }

    /// Writes a block from its name to its closing brace.
    pub fn block(&mut self, block: &Block, depth: usize) {
        self.literal(&block.name);
        for label in block.labels {
            self.text.push_str(" \"");
            self.stop(label);
            self.text.push('"');
        }
        self.text.push(' ');
        self.braces(&block.body, depth);
    }

    /// Writes `{ ... }` around the body's required members.
    pub fn braces(&mut self, body: &Body, depth: usize) {
        let attributes = body.attributes.iter().filter(|attribute| attribute.presence == Presence::Required);
        let blocks = body.blocks.iter().filter(|block| block.min_items > 0);
        self.text.push_str("{\n");
        if attributes.clone().next().is_some() || blocks.clone().next().is_some() {
            self.members(attributes, blocks, depth + 1);
        } else if self.tab_stop.is_some() {
            self.indent(depth + 1);
            self.stop("");
            self.text.push('\n');
        }
        self.indent(depth);
        self.text.push('}');
    }

    /// Writes an empty value of the attribute's type.
    pub fn value(&mut self, attribute: &Attribute, depth: usize) {
        let (open, default, close) = match (&attribute.ty, attribute.role) {
            (Type::Object(_), _) if let Some(nested) = &attribute.nested => return self.braces(nested, depth),
            (_, AttributeRole::Dependencies | AttributeRole::IgnoredChanges | AttributeRole::ReplaceTriggers) => {
                ("[", "", "]")
            }
            (_, AttributeRole::ProviderMap) | (Type::Map(_) | Type::Object(_), _) => ("{", "", "}"),
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), _) => ("[", "", "]"),
            (Type::String, _) => ("\"", "", "\""),
            (Type::Number, _) => ("", "0", ""),
            (Type::Bool, _) => ("", "false", ""),
            (Type::Dynamic, _) if self.tab_stop.is_some() => ("", "", ""),
            (Type::Dynamic, AttributeRole::DynamicForEach) => ("[", "", "]"),
            (Type::Dynamic, _) => ("\"", "", "\""),
        };
        self.text.push_str(open);
        self.stop(default);
        self.text.push_str(close);
    }

    fn indent(&mut self, depth: usize) {
        self.text.extend(std::iter::repeat_n(self.step, depth));
    }
}
