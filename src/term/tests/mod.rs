//! Tests of the term layer as a whole.

mod random;
