//! The calls in a recording of version 1.

use serde::Deserialize;

use super::bytecode::Name;
use super::save::{Casting, Point};

#[derive(Deserialize)]
pub(crate) struct Id(pub u32, pub u64);

#[derive(Deserialize)]
pub(crate) enum Call {
    Begin(Vec<Vec<u8>>, Vec<u8>),
    Tick(u64),
    Finish(Id),
    Fail(Id),
    MoveActor(Id, [u64; 3]),
    FaceActor(Id, Point),
    AddActor(Point, Vec<Name>),
    RemoveActor(Id),
    SetTags(Id, Vec<Name>),
    SetCasting(Id, Casting),
    TakeOut(Id),
    AddLocation(Point, f64, Vec<Name>),
    MoveLocation(Id, Point, f64),
    RemoveLocation(Id),
    Stop(Id),
    AddProp(Id, Name, Point),
    MoveProp(Id, Point),
    FaceProp(Id, Point),
    RemoveProp(Id),
    Raise(Subject),
    Consume(Subject),
    SetCounter(Subject, f64),
    AddToCounter(Subject, f64),
    SetTracing(bool),
    SetChecking(bool),
    Restore(Vec<u8>),
    RestorePart(Vec<u8>),
    Reload(Vec<Vec<u8>>),
    Appraise(Id, Name, [f64; 2], Option<Id>, bool),
    SetScripts(Id, Vec<Name>),
}

#[derive(Deserialize)]
pub(crate) struct Subject {
    pub location: Option<Id>,
    pub actor: Option<Id>,
    pub name: Name,
    pub args: Vec<u64>,
}
