//! What an editor needs to know about a script.
