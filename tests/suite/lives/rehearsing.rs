//! What `rehearse` and `verify` say about lives.
