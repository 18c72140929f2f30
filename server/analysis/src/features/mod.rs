//! What an editor asks for. Offsets in and out count from the start of the file.
