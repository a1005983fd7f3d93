//! The page's files, which are part of the binary.

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "icon.svg" "frame.css" "panels.css"
    "main.js" "store.js" "dom.js" "transport.js" "map.js" "lanes.js" "table.js" "problems.js"
    "inspector.js" "why.js" "facts.js" "feelings.js" "meddle.js" "splitters.js"
    "paint.js" "camera.js" "scenery.js" "senses.js"
    "actions.js" "day.js" "hours.js" "places.js" "people.js" "needs.js" "plot.js" "lives.css"
    "memory.js" "breaks.js" "history.js" "finding.js" "roll.js"
    "editor.js" "editor.css" "drafts.js" "typing.js" "text_editor.js" "grid_editor.js" "libraries.js" "libraries.css"
};

/// Its media type and content.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, content) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some((media_type, content))
}
