//! Tests of the term layer as a whole.

mod arithmetic;
mod forms;
mod lemmas;
mod random;
mod read;
