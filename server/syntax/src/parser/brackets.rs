//! Decides where each bracket's contents end: by balance, and by indentation only as far as balance fails.

use super::Lexeme;
use crate::token::starts_item;
use crate::{Span, TokenKind as Kind};

/// Sets `end` and `is_closed` on every opening token. `lexemes` ends with `End`.
pub(super) fn pair(text: &str, lexemes: &mut [Lexeme]) {
    if !pair_balanced(lexemes) {
        Recovery::new(text, lexemes).run();
    }
}

/// Brackets of one family close each other. The lexer has already balanced the delimiters of templates.
fn family(kind: Kind) -> usize {
    match kind {
        Kind::OpenBrace | Kind::CloseBrace => BRACE,
        Kind::OpenBracket | Kind::CloseBracket => 1,
        Kind::OpenParen | Kind::CloseParen => 2,
        _ => TEMPLATE,
    }
}

const BRACE: usize = 0;
const TEMPLATE: usize = 3;

fn pair_balanced(lexemes: &mut [Lexeme]) -> bool {
    let mut open = Vec::new();
    for index in 0..lexemes.len() {
        let kind = lexemes[index].kind;
        if kind.opens() {
            open.push(index);
        } else if kind.closes() {
            match open.pop() {
                Some(opener) if family(lexemes[opener].kind) == family(kind) => lexemes[opener].end_at(index, true),
                _ => return false,
            }
        }
    }
    open.is_empty()
}

#[derive(Clone, Copy)]
struct Open {
    index: usize,
    family: usize,
    indentation: u32,
    /// For each family, how many brackets are open here, up to the nearest template.
    within: [u32; 3],
}

/// A line that might have lost its opening brace.
struct Header {
    newline: usize,
    indentation: u32,
}

struct Recovery<'a> {
    text: &'a str,
    lexemes: &'a mut [Lexeme],
    open: Vec<Open>,
    /// Directly inside open brackets, each indented further than the one before.
    headers: Vec<Header>,
    /// For each family, how many more brackets open than close.
    missing: [i64; 4],
}

impl<'a> Recovery<'a> {
    fn new(text: &'a str, lexemes: &'a mut [Lexeme]) -> Self {
        let mut missing = [0; 4];
        for lexeme in &*lexemes {
            missing[family(lexeme.kind)] += i64::from(lexeme.kind.opens()) - i64::from(lexeme.kind.closes());
        }
        Self { text, lexemes, open: Vec::new(), headers: Vec::new(), missing }
    }

    fn run(mut self) {
        let last = self.lexemes.len() - 1;
        let (mut line, mut indentation) = (0, 0);
        for index in 0..last {
            let kind = self.lexemes[index].kind;
            if index > 0 && self.lexemes[index - 1].kind == Kind::Newline {
                line = index;
                indentation = self.lexemes[index].span.start - self.lexemes[index - 1].span.end;
                if !self.start_line(index, indentation) {
                    continue;
                }
            }
            if kind.opens() {
                self.push(index, indentation);
            } else if kind.closes() {
                self.close(index);
            } else if kind == Kind::Newline && self.could_open_brace(line, index) {
                self.headers.push(Header { newline: index, indentation });
            }
        }
        while !self.open.is_empty() {
            self.cut_before(last);
        }
    }

    fn push(&mut self, index: usize, indentation: u32) {
        let family = family(self.lexemes[index].kind);
        let mut within = self.open.last().filter(|_| family != TEMPLATE).map_or([0; 3], |outer| outer.within);
        if let Some(count) = within.get_mut(family) {
            *count += 1;
        }
        self.open.push(Open { index, family, indentation, within });
    }

    fn could_open_brace(&self, line: usize, newline: usize) -> bool {
        let is_header =
            |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Word | Kind::OpenQuote | Kind::Text | Kind::CloseQuote);
        match &self.lexemes[line..newline] {
            [.., last] if matches!(last.kind, Kind::Equal | Kind::Colon | Kind::OpenParen | Kind::OpenBracket) => true,
            words => words.first().is_some_and(|first| first.kind == Kind::Word) && words.iter().all(is_header),
        }
    }

    /// Ends the brackets that this line cannot be in. Returns false if that has dealt with its first token.
    fn start_line(&mut self, index: usize, indentation: u32) -> bool {
        let first = self.lexemes[index];
        let is_item = starts_item(self.text, first.token(), self.lexemes[index + 1].token());
        while let Some(&top) = self.open.last() {
            let has_ended = if first.kind.closes() {
                top.indentation > indentation
            } else {
                is_item && (top.family != BRACE || top.indentation >= indentation)
            };
            if !has_ended || self.missing[top.family] <= 0 {
                break;
            }
            self.cut_before(index);
        }
        let mut header = None;
        while let Some(last) = self.headers.pop_if(|header| header.indentation >= indentation) {
            header = Some(last).filter(|header| header.indentation == indentation);
        }
        let top = self.open.last();
        if first.kind != Kind::CloseBrace || self.missing[BRACE] >= 0 {
            return true;
        }
        // A closing brace too many: either its header lacks the opening one, or it is a stray.
        if let Some(header) = header.filter(|header| top.is_none_or(|top| top.index < header.newline)) {
            let lexeme = &mut self.lexemes[header.newline];
            (lexeme.kind, lexeme.span) = (Kind::OpenBrace, Span::empty(lexeme.span.start));
            lexeme.end_at(index, true);
        } else if top.is_none_or(|top| top.indentation >= indentation) {
            return true;
        }
        self.missing[BRACE] += 1;
        false
    }

    fn close(&mut self, index: usize) {
        let own = family(self.lexemes[index].kind);
        while let Some(&top) = self.open.last() {
            if top.family == own {
                return self.pop(index, true);
            }
            let has_opener = own == TEMPLATE || top.within[own] > 0;
            if !has_opener || (own != TEMPLATE && own != BRACE && self.missing[top.family] <= 0) {
                return;
            }
            self.cut_before(index);
        }
    }

    fn cut_before(&mut self, index: usize) {
        let Some(top) = self.open.last() else { return };
        self.missing[top.family] -= 1;
        self.pop(index - usize::from(self.lexemes[index - 1].kind == Kind::Newline), false);
    }

    fn pop(&mut self, end: usize, is_closed: bool) {
        let Some(top) = self.open.pop() else { return };
        self.lexemes[top.index].end_at(end, is_closed);
        while self.headers.pop_if(|header| header.newline > top.index).is_some() {}
    }
}
