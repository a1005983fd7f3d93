//! Mistakes that other games have made with their timetables.
