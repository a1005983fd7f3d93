// The Loiter runtime for C99 and C++11. docs/hosts.md is the guide, and this file is the contract.
// It is made by cbindgen from bindings/c/src: edit that, and run `LOITER_RENEW=1 cargo test` there.
//
// Errors
//   A function that can fail returns a LoiterStatus. After any but LOITER_STATUS_OK, nothing has
//   changed, no output has been written, and loiter_error_message says what was wrong. No panic or
//   exception leaves the library, and it never calls back. It aborts only if memory runs out.
//
// Pointers that you pass
//   They stay yours, and are not kept after the call. NULL is an error unless the function allows
//   it, or the pointer is to an array of count 0. Any other pointer must be valid. Strings are UTF-8
//   and end with a 0.
//
// Pointers that you get
//   Programs, languages, worlds, replays and buffers are yours. Free each once, in any order, with
//   its own function. All else is lent: do not change it or free it.
//   - What a program or a language lends is good until that is freed.
//   - What a world lends, with all that it points to, is good until the same function is next called
//     on that world, or the world is freed. So you can make any other call as you read.
//   - An array of count 0 is lent as NULL.
//
// Threads
//   Any number of threads may use a program or a language at once. A world may be used by any thread,
//   but by one at a time. Worlds share nothing that changes.
//
// Later releases
//   They keep every function, layout and number here. They may add functions, give `reserved` fields a
//   meaning, and add values to any enum: pass over events and values of a kind that you do not know,
//   and take an unknown status as an error.

#ifndef LOITER_H
#define LOITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header. It goes up by one in each release that adds to it.
#define LOITER_ABI_VERSION 2

// A time that never comes.
#define LOITER_NEVER 9223372036854775807

// How a call ended.
enum LoiterStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    LOITER_STATUS_OK = 0,
    // An error that has no status of its own.
    LOITER_STATUS_OTHER = 1,
    // A bug in Loiter. If the call was on a world, that refuses all further calls: free it.
    LOITER_STATUS_PANIC = 2,
    LOITER_STATUS_NULL_POINTER = 3,
    // An unknown enum value, a handle of the wrong kind or of none, or a string that is not UTF-8.
    LOITER_STATUS_BAD_ARGUMENT = 4,
    // It was removed, or never was in this world.
    LOITER_STATUS_STALE_HANDLE = 5,
    LOITER_STATUS_UNKNOWN_SCRIPT = 6,
    // No script declares the name.
    LOITER_STATUS_UNDECLARED = 7,
    // The name belongs to another kind of holder, or to the actor that is its first argument.
    LOITER_STATUS_WRONG_HOLDER = 8,
    LOITER_STATUS_NOT_A_COUNTER = 9,
    LOITER_STATUS_NOT_A_FACT = 10,
    LOITER_STATUS_WRONG_ARGUMENT_COUNT = 11,
    // A number is not finite, or is outside its range.
    LOITER_STATUS_OUT_OF_RANGE = 12,
    // One of the language's limits has been reached.
    LOITER_STATUS_FULL = 13,
    // The script is a routine, and no location can play it.
    LOITER_STATUS_NOT_A_SCENE = 14,
    // The script does not declare `routine`.
    LOITER_STATUS_NOT_A_ROUTINE = 15,
    // Another thing in the world has that key.
    LOITER_STATUS_KEY_TAKEN = 16,
    // The bytes are not the kind of file that the function reads.
    LOITER_STATUS_WRONG_FILE_KIND = 32,
    // The file is from a later release.
    LOITER_STATUS_NEWER_FILE = 33,
    LOITER_STATUS_FILE_TOO_LARGE = 34,
    // The file was cut short or changed.
    LOITER_STATUS_DAMAGED_FILE = 35,
    // The file is whole but makes no sense here, such as the symbols of another build.
    LOITER_STATUS_INVALID_FILE = 36,
    // Two builds mean different things by one name.
    LOITER_STATUS_CONFLICTING_BUILDS = 37,
    // A replay has given other events than the recorded game had.
    LOITER_STATUS_DIVERGED = 38,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterStatus LoiterStatus;
#else
typedef uint32_t LoiterStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened. Each kind lists the fields of LoiterEvent that it sets. The others are 0, and so is
// the location in the events of a routine.
enum LoiterEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A location began to play a script: location, name (the script).
    LOITER_EVENT_KIND_SCENE_STARTED = 1,
    // A scene began closing: location, reason.
    LOITER_EVENT_KIND_SCENE_CLOSING = 2,
    // A scene's last actor has left: location, name (the script).
    LOITER_EVENT_KIND_SCENE_ENDED = 3,
    // An actor was cast, so suspend its own behaviour: location, actor, name (the role), reason.
    LOITER_EVENT_KIND_JOINED = 4,
    // An actor is free again: location, actor, reason.
    LOITER_EVENT_KIND_LEFT = 5,
    // Play an action, then report on its ticket: ticket, location, actor, name (the action), site,
    // args, modifiers, elapsed, has_line. Exactly one FINISHED, FAILED or CANCELLED follows, sooner or later.
    LOITER_EVENT_KIND_STARTED = 6,
    // An action succeeded, so stop it if it is still playing: ticket, actor, name (the action), reason.
    LOITER_EVENT_KIND_FINISHED = 7,
    // An action failed. The rest is as for FINISHED.
    LOITER_EVENT_KIND_FAILED = 8,
    // The scene no longer wants an action. The rest is as for FINISHED.
    LOITER_EVENT_KIND_CANCELLED = 9,
    // A script went wrong, and play goes on: location, reason, site, cause.
    LOITER_EVENT_KIND_FAULT = 10,
    // A rule fired, while tracing: location, actor, site.
    LOITER_EVENT_KIND_FIRED = 11,
    // An actor entered a state, while tracing: location, actor, name (the state).
    LOITER_EVENT_KIND_ENTERED = 12,
    // A place did not let a visitor in, while tracing: location, actor, reason.
    LOITER_EVENT_KIND_TURNED_AWAY = 13,
    // An actor took another role in its scene: location, actor, name (the role).
    LOITER_EVENT_KIND_ROLE_CHANGED = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterEventKind LoiterEventKind;
#else
typedef uint32_t LoiterEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why something happened.
enum LoiterReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // This kind of event has none.
    LOITER_REASON_NONE = 0,
    // The game said so.
    LOITER_REASON_REPORTED = 1,
    // The rule's UNTIL came true.
    LOITER_REASON_UNTIL = 2,
    // The rule's WHILE turned false.
    LOITER_REASON_WHILE = 3,
    // An actor among the action's arguments left the scene.
    LOITER_REASON_ARGUMENT_LEFT = 4,
    // An actor, prop or location among them was removed.
    LOITER_REASON_ARGUMENT_DESPAWNED = 5,
    // An INTERRUPT rule took over.
    LOITER_REASON_INTERRUPTED = 6,
    // The scene began closing, or is closing when a visitor comes.
    LOITER_REASON_CLOSING = 7,
    // The actor is leaving. The LEFT that follows says why.
    LOITER_REASON_LEAVING = 8,
    // The scripts were edited.
    LOITER_REASON_RELOADED = 9,
    // The script had a fault.
    LOITER_REASON_FAULT = 10,
    // The actor is in the cast with which the scene starts.
    LOITER_REASON_OPENING = 11,
    // It fills a role that had fallen below its MIN.
    LOITER_REASON_REPLACEMENT = 12,
    // It came to a running scene that had room.
    LOITER_REASON_ARRIVAL = 13,
    // A rule's TERMINATE.
    LOITER_REASON_TERMINATED = 14,
    // The scene was closing, and had no rule for the actor.
    LOITER_REASON_CLOSED = 15,
    // The scene had been closing for as long as its script allows.
    LOITER_REASON_TIMED_OUT = 16,
    // The game stopped the scene, or changed the actor's routine.
    LOITER_REASON_STOPPED = 17,
    // The game took the actor out.
    LOITER_REASON_TAKEN_OUT = 18,
    // The game removed the actor.
    LOITER_REASON_DESPAWNED = 19,
    // The game removed the location.
    LOITER_REASON_LOCATION_REMOVED = 20,
    // A role was below its MIN, and nobody could fill it.
    LOITER_REASON_BELOW_MIN = 21,
    // Another rule or the game cut in. The action may start again afterwards, with a new ticket.
    LOITER_REASON_PAUSED = 22,
    // The hours of the rule's DURING are over.
    LOITER_REASON_OUT_OF_HOURS = 23,
    // The actor has gone out of sight, and the runtime plays the rest.
    LOITER_REASON_UNSEEN = 24,
    // It joined or left while it was unseen, and has now come into sight.
    LOITER_REASON_SEEN = 25,
    // Its own rule took it away, or the game changed or suspended its routine.
    LOITER_REASON_CALLED_AWAY = 26,
    // Its rule said `failed` under TERMINATE.
    LOITER_REASON_TURNED_AWAY = 27,
    // Every role that fits a visitor is taken, counting those who are on their way.
    LOITER_REASON_FULL = 28,
    // A `when`, a `cooldown` or a missing prop keeps the place's script from starting, or it has none.
    LOITER_REASON_SHUT = 29,
    // The game is holding the place.
    LOITER_REASON_HELD = 30,
    // REJOIN, JOIN or the game keeps the visitor out.
    LOITER_REASON_KEPT_OUT = 31,
    // The place has no such role, or none that fits the visitor's tags.
    LOITER_REASON_NO_ROLE = 32,
    // The visitor's rule failed there a moment ago.
    LOITER_REASON_FAILED_LATELY = 33,
    // The visitor waited at the door, and the others that the script needs never came.
    LOITER_REASON_NOBODY_CAME = 34,
    // The scene sent the visitor away with `failed` under TERMINATE.
    LOITER_REASON_SENT_AWAY = 35,
    // It was a `listen`, and the speaker has finished the line.
    LOITER_REASON_LINE_OVER = 36,
    // The task or plan that it was a part of has ended.
    LOITER_REASON_ABANDONED = 37,
    // It was a part of a joint action, and a partner has failed or dropped out.
    LOITER_REASON_PARTNER = 38,
    // This and those below are kinds of FAULT, which the language reference explains.
    LOITER_REASON_WRONG_KIND = 64,
    LOITER_REASON_NOT_FINITE = 65,
    LOITER_REASON_TOO_MANY_FACTS = 66,
    LOITER_REASON_TOO_MANY_ACTORS = 67,
    LOITER_REASON_RUNAWAY_MATCH = 68,
    LOITER_REASON_SPINNING = 69,
    LOITER_REASON_NEVER = 70,
    LOITER_REASON_CIRCULAR_VISIT = 71,
    LOITER_REASON_TOO_DEEP = 72,
    LOITER_REASON_SEARCH_TOO_LONG = 73,
    LOITER_REASON_NEGATIVE_COST = 74,
    LOITER_REASON_OVERDUE = 75,
    LOITER_REASON_TOO_FAR = 76,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterReason LoiterReason;
#else
typedef uint32_t LoiterReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where an actor may be cast.
enum LoiterCasting
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // At any location within whose radius it is. So it is at first.
    LOITER_CASTING_NEARBY = 0,
    // At one location only, from any distance, and ahead of those who are merely near.
    LOITER_CASTING_ASSIGNED = 1,
    LOITER_CASTING_NEVER = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterCasting LoiterCasting;
#else
typedef uint32_t LoiterCasting;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What could not go on as it was, because the scripts have been edited or a thing is away.
enum LoiterAdjustmentKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // The rule of an actor's action is changed or gone. `name` is the action, or 0 for a `.wait`.
    LOITER_ADJUSTMENT_KIND_ACTION_CANCELLED = 1,
    // An actor's state `name` is gone, so it is in `new_name`.
    LOITER_ADJUSTMENT_KIND_STATE_RESET = 2,
    // A location was playing the script `name`, which is gone or can no longer tell who has what.
    LOITER_ADJUSTMENT_KIND_SCENE_ENDED = 3,
    // A location offers the script `name`, which the program lacks.
    LOITER_ADJUSTMENT_KIND_SCRIPT_MISSING = 4,
    // A scene has lost its facts called `name`, or a holder's are out of play until they have their old shape.
    LOITER_ADJUSTMENT_KIND_FACTS_DROPPED = 5,
    // An actor of a part was assigned to a location that is not here, and is kept out of casting until that is.
    LOITER_ADJUSTMENT_KIND_UNASSIGNED = 6,
    // The program lacks an actor's routine `name`, so the actor stands still until that is back.
    LOITER_ADJUSTMENT_KIND_ROUTINE_MISSING = 7,
    // No script knows a holder's facts called `name`. They are kept.
    LOITER_ADJUSTMENT_KIND_FACTS_UNKNOWN = 8,
    // Some of a holder's facts called `name` name something that is not here. They come back when it does.
    LOITER_ADJUSTMENT_KIND_FACTS_WAITING = 9,
    // An actor could not go on where it was in the script `name`. It has left the scene, or its routine begins again.
    LOITER_ADJUSTMENT_KIND_STARTED_AFRESH = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterAdjustmentKind LoiterAdjustmentKind;
#else
typedef uint32_t LoiterAdjustmentKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a rule could fire, or the first reason why not.
enum LoiterStanding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A reason that has no number of its own.
    LOITER_STANDING_OTHER = 0,
    // It has fired, and its action, task or plan goes on.
    LOITER_STANDING_RUNNING = 1,
    // It could fire. The actor is busy, or has yet to take its turn.
    LOITER_STANDING_MATCHES = 2,
    // It is not for the state that the actor is in.
    LOITER_STANDING_OTHER_STATE = 3,
    // Its precondition is false.
    LOITER_STANDING_FAILS = 4,
    // It is cooling down, or pausing after a failure.
    LOITER_STANDING_PAUSED = 5,
    // Its group has no line that can be said.
    LOITER_STANDING_NO_LINE = 6,
    // Its weight is not above 0, or its weight or score has a fault.
    LOITER_STANDING_NO_WEIGHT = 7,
    // Its UNTIL or its goal holds already.
    LOITER_STANDING_ALREADY_OVER = 8,
    // No place that it could visit has room for the actor.
    LOITER_STANDING_NO_ROOM = 9,
    // It has fired, and is paused until something else is over.
    LOITER_STANDING_SET_ASIDE = 10,
    // It is not the time of its DURING.
    LOITER_STANDING_OUT_OF_HOURS = 11,
    // It is a way to do a task that the actor is not in.
    LOITER_STANDING_OTHER_TASK = 12,
    // It has failed in the task or the plan that is under way.
    LOITER_STANDING_TRIED = 13,
    // A partner is busy, or is no other actor of the scene.
    LOITER_STANDING_NO_PARTNER = 14,
    // Its NEXT_ROLE has no room, or asks for other tags.
    LOITER_STANDING_ROLE_TAKEN = 15,
    // It matches, but fires only as a step of a plan.
    LOITER_STANDING_MEANS = 16,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterStanding LoiterStanding;
#else
typedef uint32_t LoiterStanding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which member of a LoiterPayload holds the value.
enum LoiterValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None does. In a pattern, it matches anything.
    LOITER_VALUE_KIND_ANY = 0,
    LOITER_VALUE_KIND_NUMBER = 1,
    LOITER_VALUE_KIND_SYMBOL = 2,
    LOITER_VALUE_KIND_TEXT = 3,
    LOITER_VALUE_KIND_ACTOR = 4,
    LOITER_VALUE_KIND_PROP = 5,
    LOITER_VALUE_KIND_LOCATION = 6,
    LOITER_VALUE_KIND_POINT = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterValueKind LoiterValueKind;
#else
typedef uint32_t LoiterValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What loiter_world_set_option turns on and off. All are off at first.
enum LoiterOption
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Give the events FIRED, ENTERED and TURNED_AWAY.
    LOITER_OPTION_TRACING = 1,
    // Test the scripts' `never` rows, and give a FAULT for one that is true, or for an action that is overdue.
    LOITER_OPTION_CHECKING = 2,
    // Record every call for `loiter replay`. Turning it on begins a new recording, and turning it off
    // drops what loiter_world_take_recording has not taken.
    LOITER_OPTION_RECORDING = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterOption LoiterOption;
#else
typedef uint32_t LoiterOption;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Something that an actor can feel.
enum LoiterEmotion
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    LOITER_EMOTION_JOY = 0,
    LOITER_EMOTION_DISTRESS = 1,
    LOITER_EMOTION_HOPE = 2,
    LOITER_EMOTION_FEAR = 3,
    LOITER_EMOTION_SATISFACTION = 4,
    LOITER_EMOTION_FEAR_CONFIRMED = 5,
    LOITER_EMOTION_RELIEF = 6,
    LOITER_EMOTION_DISAPPOINTMENT = 7,
    LOITER_EMOTION_HAPPY_FOR = 8,
    LOITER_EMOTION_RESENTMENT = 9,
    LOITER_EMOTION_PITY = 10,
    LOITER_EMOTION_GLOATING = 11,
    LOITER_EMOTION_GRATITUDE = 12,
    LOITER_EMOTION_ANGER = 13,
    LOITER_EMOTION_GRATIFICATION = 14,
    LOITER_EMOTION_REMORSE = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterEmotion LoiterEmotion;
#else
typedef uint32_t LoiterEmotion;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The axis that points up.
enum LoiterUp
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    LOITER_UP_X = 0,
    LOITER_UP_Y = 1,
    LOITER_UP_Z = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LoiterUp LoiterUp;
#else
typedef uint32_t LoiterUp;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The lines in another language. It never changes, and serves any build, since lines are known by ID.
typedef struct LoiterLanguage LoiterLanguage;

// Validated bytecode, and perhaps its symbols. It never changes, and can serve many worlds.
typedef struct LoiterProgram LoiterProgram;

// A recording that is being played, call by call. The rules for a world's pointers and threads hold for it too.
typedef struct LoiterReplay LoiterReplay;

// Locations, props and actors, and the scenes that play among them.
typedef struct LoiterWorld LoiterWorld;

// A script, role, state, action, modifier, fact, tag, offer, kind of prop or symbol. It depends on
// the spelling alone. `loiter build --emit c` writes a constant for each.
typedef uint32_t LoiterName;

// A text in quotes, or a line. It is the same in every build.
typedef uint64_t LoiterText;

// The content of the files that one `loiter build` wrote.
typedef struct LoiterBuild {
    const uint8_t *bytecode;
    size_t bytecode_size;
    // Optional: a size of 0 means none. They put names in error messages, and change nothing in play.
    const uint8_t *symbols;
    size_t symbols_size;
} LoiterBuild;

// A cell of a script. It is good for one build only.
typedef struct LoiterSite {
    LoiterName script;
    uint32_t cell;
} LoiterSite;

// Both are in nanoseconds since the world began, rounded down to a microsecond.
typedef struct LoiterClock {
    uint64_t now;
    // Until then a tick does nothing, unless another call comes first. It may be LOITER_NEVER.
    uint64_t next_due;
} LoiterClock;

// One started action. It is never 0, and is never given out twice.
typedef uint64_t LoiterTicket;

// Something in one world. It is never 0, is never given out twice, and is below 2^53. It knows its
// kind, so passing a prop for an actor is an error: `handle >> 48` is 1 for an actor, 2 for a prop and
// 3 for a location.
typedef uint64_t LoiterHandle;

typedef LoiterHandle LoiterLocation;

typedef LoiterHandle LoiterActor;

typedef LoiterHandle LoiterProp;

// A point that a script has found. loiter_point_position says where it is.
typedef uint64_t LoiterPoint;

typedef union LoiterPayload {
    double number;
    LoiterName symbol;
    LoiterText text;
    LoiterActor actor;
    LoiterProp prop;
    LoiterLocation location;
    LoiterPoint point;
} LoiterPayload;

// An argument of an action, a modifier or a fact. The functions at the end of this file make them.
typedef struct LoiterValue {
    // A LoiterValueKind.
    uint32_t kind;
    // Set it to 0.
    uint32_t reserved;
    union LoiterPayload as;
} LoiterValue;

// One term of a rule's ACTION_MODIFIER, such as `slowly` or `volume(2)`.
typedef struct LoiterModifier {
    LoiterName name;
    uint32_t reserved;
    const struct LoiterValue *args;
    size_t arg_count;
} LoiterModifier;

// Something that happened in a world. Its handles may have been removed since.
typedef struct LoiterEvent {
    LoiterEventKind kind;
    LoiterReason reason;
    LoiterTicket ticket;
    LoiterLocation location;
    LoiterActor actor;
    struct LoiterSite site;
    LoiterName name;
    // 1 if the action says a line, which loiter_world_line gives. Otherwise 0.
    uint32_t has_line;
    // The seconds for which the action has been under way, if the actor has just come into sight. In a world
    // with lives, loiter_world_running_actions sets it too.
    double elapsed;
    // If a scene spins while a rule that would match is paused, that rule. Otherwise its script is 0.
    struct LoiterSite cause;
    const struct LoiterValue *args;
    size_t arg_count;
    const struct LoiterModifier *modifiers;
    size_t modifier_count;
} LoiterEvent;

// Something that a line's text can name.
typedef struct LoiterVariable {
    LoiterName name;
    uint32_t reserved;
    struct LoiterValue value;
} LoiterVariable;

// A line that is being said.
typedef struct LoiterLine {
    // Its words, before anything is filled in.
    LoiterText text;
    LoiterActor speaker;
    // `Me` for the speaker, and then each variable of its group.
    const struct LoiterVariable *variables;
    size_t variable_count;
} LoiterLine;

// A position in metres, or a direction. Any axis may be up.
typedef struct LoiterVector {
    double x;
    double y;
    double z;
} LoiterVector;

// All that is in a world. Props are listed by their locations.
typedef struct LoiterContents {
    const LoiterLocation *locations;
    size_t location_count;
    const LoiterActor *actors;
    size_t actor_count;
} LoiterContents;

typedef struct LoiterActorInfo {
    // Where the game last put it, or where it has got to unseen.
    struct LoiterVector position;
    // Where its innermost scene plays. If it is in none, this and the next three are 0.
    LoiterLocation location;
    LoiterName role;
    LoiterName state;
    // Its action in that scene that the game should be playing, or 0. LoiterRoutineInfo has a routine's.
    LoiterTicket ticket;
    // The location to which it is assigned, or 0.
    LoiterLocation assigned;
    LoiterCasting casting;
    // 1 if the game has marked it unseen, and else 0.
    uint32_t is_unseen;
    const LoiterName *tags;
    size_t tag_count;
} LoiterActorInfo;

typedef struct LoiterPropInfo {
    struct LoiterVector position;
    LoiterProp prop;
    LoiterName kind;
    uint32_t reserved;
} LoiterPropInfo;

typedef struct LoiterLocationInfo {
    struct LoiterVector position;
    double radius;
    // 1 if it has a scene, and then that scene's script. Otherwise both are 0.
    uint32_t is_playing;
    LoiterName script;
    // The scene's actors, in the order they joined.
    const LoiterActor *cast;
    size_t cast_count;
    const struct LoiterPropInfo *props;
    size_t prop_count;
} LoiterLocationInfo;

// A role that could take one more actor.
typedef struct LoiterVacancy {
    LoiterLocation location;
    // Metres from the position that was asked about. 0 from loiter_world_shortages.
    double distance;
    // The script that is playing there, or that could start.
    LoiterName script;
    LoiterName role;
    // How many more it needs to reach its MIN, and how many more it has room for.
    uint32_t needed;
    uint32_t room;
    // 1 if the scene is playing, and 0 if it starts once no role needs anyone.
    uint32_t is_playing;
    uint32_t reserved;
    // The tags that an actor must have for the role, and those that it must lack.
    const LoiterName *required_tags;
    size_t required_tag_count;
    const LoiterName *forbidden_tags;
    size_t forbidden_tag_count;
} LoiterVacancy;

// The time that scripts read as `.day` and `.time`.
typedef struct LoiterTimeOfDay {
    // From 0 up to 24.
    double hour;
    // In nanoseconds.
    uint64_t day_length;
    // The number of midnights so far.
    uint32_t day;
    uint32_t reserved;
} LoiterTimeOfDay;

// How an actor's routine stands. If it has none, all is 0.
typedef struct LoiterRoutineInfo {
    // The routine's own action that the game should be playing, or 0.
    LoiterTicket ticket;
    LoiterName script;
    // The actor's state in it, or 0 while the program lacks that script.
    LoiterName state;
    // 1 or 0.
    uint32_t is_suspended;
    uint32_t reserved[3];
} LoiterRoutineInfo;

// A name with its arguments, such as `stock(bun)`. As in a script, an actor's own facts and counters
// have the actor as their first argument.
typedef struct LoiterTerm {
    LoiterName name;
    const struct LoiterValue *args;
    size_t arg_count;
} LoiterTerm;

// A rule that has fired for an actor, and is not over.
typedef struct LoiterUnderWay {
    // That of its scene, or 0 for a rule of the routine.
    LoiterLocation location;
    // The place that it is on its way to or at, or 0.
    LoiterLocation visits;
    struct LoiterSite site;
    // The action that it has got to. A visit has `go_to` until the actor arrives, and then 0, as a
    // `.wait` has.
    LoiterName action;
    // 1 if it has been set aside, and else 0.
    uint32_t is_paused;
    // If it is a way of a task or a step of a plan, where in the same list the rule is that waits for it.
    // Otherwise -1.
    int32_t caller;
    // The task that it is waiting for, or 0.
    LoiterName task;
} LoiterUnderWay;

// One step of a plan.
typedef struct LoiterPlanStep {
    // The means.
    struct LoiterSite site;
    double cost;
    // 1 if it has fired, and else 0. Of those that have, the last may still be under way.
    uint32_t has_begun;
    uint32_t reserved[3];
} LoiterPlanStep;

// Whose facts are meant: a location, an actor or LOITER_HOLDER_WORLD.
typedef LoiterHandle LoiterHolder;

// A fact, an event, or a counter that differs from its declared value.
typedef struct LoiterFact {
    // A counter's value. Otherwise 0.
    double value;
    // 1 or 0.
    uint32_t is_counter;
    uint32_t reserved;
    struct LoiterTerm term;
} LoiterFact;

// How an event bears on one goal.
typedef struct LoiterAppraisal {
    // From -1 to 1. Above 0 it brings the goal nearer, whether its owner wants that or dreads it.
    double congruence;
    // 1 for an event that is sure. At 0 it counts for nothing.
    double certainty;
    // Who did it, or 0.
    LoiterActor cause;
    // 1 if it replaces the goal's likelihood, and 0 if it moves it.
    uint32_t is_absolute;
    // Set it to 0.
    uint32_t reserved;
} LoiterAppraisal;

// The sum of an actor's emotions.
typedef struct LoiterMood {
    double pleasure;
    double arousal;
    double dominance;
} LoiterMood;

// Bytes that are yours. Leave its fields as they are, and free it with loiter_buffer_free.
typedef struct LoiterBuffer {
    uint8_t *data;
    size_t size;
} LoiterBuffer;

// For logs. Whatever the game must act on also comes as an event.
typedef struct LoiterAdjustment {
    LoiterAdjustmentKind kind;
    LoiterName name;
    // The actor, location or holder.
    LoiterHandle subject;
    LoiterName new_name;
    uint32_t reserved[3];
} LoiterAdjustment;

// What a restore or a reload had to adjust. The array is lent.
typedef struct LoiterReport {
    const struct LoiterAdjustment *adjustments;
    size_t adjustment_count;
} LoiterReport;

// Something's handle when it was saved, and its handle now.
typedef struct LoiterRenewal {
    LoiterHandle before;
    LoiterHandle now;
} LoiterRenewal;

// What loiter_world_restore_part has added, in the order in which it was saved. The arrays are lent.
typedef struct LoiterRestored {
    const struct LoiterRenewal *locations;
    size_t location_count;
    const struct LoiterRenewal *props;
    size_t prop_count;
    const struct LoiterRenewal *actors;
    size_t actor_count;
    struct LoiterReport report;
} LoiterRestored;

// What came of one call of the recorded game.
typedef struct LoiterReplayStep {
    // The world's clock afterwards, in nanoseconds.
    uint64_t now;
    // 0 once the recording is over, and else 1.
    uint32_t goes_on;
    uint32_t reserved;
    const struct LoiterEvent *events;
    size_t event_count;
} LoiterReplayStep;

// A variable of a condition, with its value.
typedef struct LoiterBinding {
    struct LoiterValue value;
    const char *name;
} LoiterBinding;

// The part of a condition that no match gets past. It needs symbols.
typedef struct LoiterObstacle {
    // The condition.
    struct LoiterSite site;
    // The part as it is written, such as "stock(bun) > 0".
    const char *part;
    // For a comparison, what its two sides came to. Otherwise NULL.
    const struct LoiterValue *sides;
    // As they were in the first match to get that far.
    const struct LoiterBinding *variables;
    size_t variable_count;
} LoiterObstacle;

// A place that would not take a visitor.
typedef struct LoiterRefusal {
    LoiterLocation location;
    LoiterReason reason;
    uint32_t reserved;
} LoiterRefusal;

// How one rule stands for one actor. A number that it lacks is NaN, and a pointer NULL.
typedef struct LoiterExplanation {
    struct LoiterSite site;
    // That of its scene, or 0 for a rule of the routine.
    LoiterLocation location;
    LoiterStanding standing;
    // One that came of trying the rule, or NONE.
    LoiterReason fault;
    // The highest SCORE of its matches, and the WEIGHT of the first.
    double score;
    double weight;
    // What is left of its COOLDOWN, its RETRY or its `.wait`, or the time until its DURING begins.
    double seconds_left;
    uint64_t reserved[2];
    // The rule's name. It needs symbols.
    const char *name;
    // What fails in its precondition or, if it is running, in its UNTIL.
    const struct LoiterObstacle *obstacle;
    // For a goal that has no plan, the part of it that nothing can bring about.
    const struct LoiterObstacle *unreachable;
    // For a goal, the plan that is being followed, or else the cheapest.
    const struct LoiterPlanStep *steps;
    size_t step_count;
    // For a visit, in the order in which they were tried.
    const struct LoiterRefusal *refusals;
    size_t refusal_count;
} LoiterExplanation;

// The holder of the names that are declared `world`.
#define LOITER_HOLDER_WORLD 1125899906842624

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The LOITER_ABI_VERSION of the library. It serves any game whose header has that or a lower one.
uint32_t loiter_abi_version(void);

// What was wrong with this thread's latest failed call, in English, or "" if there was none. It is
// good until the thread's next failure, or its end. The wording may change between releases.
const char *loiter_error_message(void);

// The name with this spelling, in any letter case. Accented letters must be composed (NFC).
LoiterStatus loiter_name(const char *spelling, LoiterName *name);

// The text that a script has as these words in quotes.
LoiterStatus loiter_text(const char *words, LoiterText *text);

// Loads one build, or several as one. Free the program with loiter_program_free.
LoiterStatus loiter_program_load(const struct LoiterBuild *builds, size_t count, struct LoiterProgram **program);

// Worlds that play it go on undisturbed. NULL is allowed.
void loiter_program_free(struct LoiterProgram *program);

// Lends the names of its scripts, with its routines.
LoiterStatus loiter_program_scripts(const struct LoiterProgram *program, const LoiterName **scripts, size_t *count);

// Says whether it has this script, and that is a routine.
LoiterStatus loiter_program_is_routine(const struct LoiterProgram *program, LoiterName script, bool *is_routine);

// Lends the words of a text or a line, or gives NULL if the program has no such text.
LoiterStatus loiter_program_text(const struct LoiterProgram *program, LoiterText text, const char **words);

// Lends a name as the scripts spell it, or gives NULL if the symbols lack it.
LoiterStatus loiter_program_spelling(const struct LoiterProgram *program, LoiterName name, const char **spelling);

// Lends where a cell is, such as "cafe.xlsx C9", or gives NULL if the symbols lack it.
LoiterStatus loiter_program_place(const struct LoiterProgram *program, struct LoiterSite site, const char **place);

// The line with this ID. Letter case counts.
LoiterStatus loiter_line(const char *id, LoiterText *line);

// Lends a line's ID, such as to find its audio by, or gives NULL for a text that is no line.
LoiterStatus loiter_program_line_id(const struct LoiterProgram *program, LoiterText line, const char **id);

// Loads a language file that `loiter strings` wrote. Free it with loiter_language_free.
LoiterStatus loiter_language_load(const uint8_t *bytes, size_t size, struct LoiterLanguage **language);

// NULL is allowed.
void loiter_language_free(struct LoiterLanguage *language);

// Lends a line's translation, or gives NULL if it has none. loiter_program_text has the writer's words.
LoiterStatus loiter_language_text(const struct LoiterLanguage *language, LoiterText line, const char **words);

// Makes an empty world at time 0. Free it with loiter_world_free. The same bytecode, seed and calls
// give the same events.
LoiterStatus loiter_world_new(const struct LoiterProgram *program, uint64_t seed, struct LoiterWorld **world);

// NULL is allowed.
void loiter_world_free(struct LoiterWorld *world);

// Turns a LoiterOption on with a `value` of 1, or off with 0.
LoiterStatus loiter_world_set_option(struct LoiterWorld *world, uint32_t option, uint32_t value);

// Advances the clock, and lets scenes settle and cast. A tick of 0 has new facts and positions seen
// at once. One of 2^63 or more, which a negative number turns into, is out of range.
LoiterStatus loiter_world_tick(struct LoiterWorld *world, uint64_t nanoseconds);

// Limits a tick to so many scenes and routines in which something happens, and as many unseen actions.
// The rest wait their turn at the next. 0, as at first, is no limit.
LoiterStatus loiter_world_set_budget(struct LoiterWorld *world, uint32_t budget);

// Gives the budget of a tick, or 0 if there is none.
LoiterStatus loiter_world_budget(struct LoiterWorld *world, uint32_t *budget);

// Reads the clock.
LoiterStatus loiter_world_clock(struct LoiterWorld *world, struct LoiterClock *clock);

// Reports that an action succeeded. A late report is no error, since a scene can end an action
// itself: it does nothing, and sets `was_running` to false. That may be NULL.
LoiterStatus loiter_world_finish(struct LoiterWorld *world, LoiterTicket ticket, bool *was_running);

// The same as loiter_world_finish for each ticket in turn, and faster in a large world.
LoiterStatus loiter_world_finish_all(struct LoiterWorld *world, const LoiterTicket *tickets, size_t count);

// Reports that an action failed. `was_running` is as for loiter_world_finish.
LoiterStatus loiter_world_fail(struct LoiterWorld *world, LoiterTicket ticket, bool *was_running);

// Lends all that has happened since the last call, in order. Events pile up until they are taken.
LoiterStatus loiter_world_take_events(struct LoiterWorld *world, const struct LoiterEvent **events, size_t *count);

// Lends the STARTED event of each action that the game should be playing, such as after a restore.
LoiterStatus loiter_world_running_actions(struct LoiterWorld *world, const struct LoiterEvent **events, size_t *count);

// Gives the line of a STARTED event whose `has_line` is 1. The event must still be lent, and the variables are
// lent for as long as it is.
LoiterStatus loiter_world_line(struct LoiterWorld *world, const struct LoiterEvent *event, struct LoiterLine *line);

// Lends a line's words, filled in with its variables, or gives NULL if the program has no such text.
//
// `names` has what to call each variable's value, in their order. It is used for actors, props, places, and
// symbols that have no line of their own. Where an entry is NULL, or `names` is, the placeholder stays as it
// was written. If `language` is NULL or lacks the line, the words are the writer's.
LoiterStatus loiter_world_fill_line(struct LoiterWorld *world,
                                    const struct LoiterLanguage *language,
                                    const struct LoiterLine *line,
                                    const char *const *names,
                                    const char **words);

// Adds a location that offers `scripts` to the actors within `radius`.
LoiterStatus loiter_world_add_location(struct LoiterWorld *world,
                                       struct LoiterVector position,
                                       double radius,
                                       const LoiterName *scripts,
                                       size_t count,
                                       LoiterLocation *location);

// Replaces the scripts that a location offers. If its scene is of another, everyone leaves at once.
LoiterStatus loiter_world_set_scripts(struct LoiterWorld *world,
                                      LoiterLocation location,
                                      const LoiterName *scripts,
                                      size_t count);

// Gives a location a prop.
LoiterStatus loiter_world_add_prop(struct LoiterWorld *world,
                                   LoiterLocation location,
                                   LoiterName kind,
                                   struct LoiterVector position,
                                   LoiterProp *prop);

// Adds an actor, which may be cast from the next tick on.
LoiterStatus loiter_world_add_actor(struct LoiterWorld *world,
                                    struct LoiterVector position,
                                    const LoiterName *tags,
                                    size_t count,
                                    LoiterActor *actor);

// Sets the position of an actor or a prop. Walking away does not take an actor out of its scene.
LoiterStatus loiter_world_move(struct LoiterWorld *world, LoiterHandle actor_or_prop, struct LoiterVector position);

// Sets the direction in which an actor or a prop faces. Until then, everything is in front of it.
LoiterStatus loiter_world_face(struct LoiterWorld *world, LoiterHandle actor_or_prop, struct LoiterVector direction);

// Moves a location and sets its radius. Its props stay where they are.
LoiterStatus loiter_world_move_location(struct LoiterWorld *world,
                                        LoiterLocation location,
                                        struct LoiterVector position,
                                        double radius);

// Removes an actor, a prop, or a location with its props. Actions and facts that name it go too.
LoiterStatus loiter_world_remove(struct LoiterWorld *world, LoiterHandle handle);

// Replaces an actor's tags. It keeps a role that it already has.
LoiterStatus loiter_world_set_tags(struct LoiterWorld *world, LoiterActor actor, const LoiterName *tags, size_t count);

// Sets an actor's LoiterCasting. `location` must be 0 unless that is ASSIGNED. A scene that the actor
// is in goes on.
LoiterStatus loiter_world_set_casting(struct LoiterWorld *world,
                                      LoiterActor actor,
                                      uint32_t casting,
                                      LoiterLocation location);

// Makes an actor leave its scene. Set its casting too, or the next tick may cast it elsewhere.
// `was_cast` may be NULL.
LoiterStatus loiter_world_take_out(struct LoiterWorld *world, LoiterActor actor, bool *was_cast);

// Begins closing the scene at a location, or if it is closing, makes everyone leave. `was_playing`
// may be NULL.
LoiterStatus loiter_world_stop(struct LoiterWorld *world, LoiterLocation location, bool *was_playing);

// The word that `loiter run --format jsonl` prints for a LoiterReason, or "" for any other number. It
// is good for ever.
const char *loiter_reason_word(uint32_t reason);

// Lists every location and actor. The arrays are lent.
LoiterStatus loiter_world_contents(struct LoiterWorld *world, struct LoiterContents *contents);

// Describes an actor. The tags are lent.
LoiterStatus loiter_world_actor_info(struct LoiterWorld *world, LoiterActor actor, struct LoiterActorInfo *info);

// Describes a location. The arrays are lent.
LoiterStatus loiter_world_location_info(struct LoiterWorld *world,
                                        LoiterLocation location,
                                        struct LoiterLocationInfo *info);

// Lends the roles that an actor with these tags could take within `range` metres, nearest first.
LoiterStatus loiter_world_vacancies(struct LoiterWorld *world,
                                    struct LoiterVector position,
                                    double range,
                                    const LoiterName *tags,
                                    size_t tag_count,
                                    const struct LoiterVacancy **vacancies,
                                    size_t *count);

// Lends the roles that are below their MIN at a location: those of its scene, or if it has none, of
// each script that lacks nothing but actors.
LoiterStatus loiter_world_shortages(struct LoiterWorld *world,
                                    LoiterLocation location,
                                    const struct LoiterVacancy **shortages,
                                    size_t *count);

// Sets the day and the hour, from 0 up to 24. A world begins at 8:00 on day 0. Nothing is lived or undone
// by this, and needs stay as they are. Every scene looks again at the next tick, so call it when the
// game's clock jumps and not each frame.
LoiterStatus loiter_world_set_time_of_day(struct LoiterWorld *world, uint32_t day, double hour);

// Sets how long a day takes, from 1 to 10^9 seconds. At first it is 24 minutes. The hour stays as it is.
LoiterStatus loiter_world_set_day_length(struct LoiterWorld *world, uint64_t nanoseconds);

// Reads the day, the hour and the length of a day.
LoiterStatus loiter_world_time_of_day(struct LoiterWorld *world, struct LoiterTimeOfDay *time);

// Says what a location offers besides what its scripts declare under `offers`. It replaces what an earlier
// call said.
LoiterStatus loiter_world_set_offers(struct LoiterWorld *world,
                                     LoiterLocation location,
                                     const LoiterName *offers,
                                     size_t count);

// Lends all that a location offers, by its scripts and by loiter_world_set_offers.
LoiterStatus loiter_world_offers(struct LoiterWorld *world,
                                 LoiterLocation location,
                                 const LoiterName **offers,
                                 size_t *count);

// Pauses a location until it is released. Its actions are cancelled with the reason PAUSED, nobody joins or
// leaves but by the game's own calls, and its timers stand still.
LoiterStatus loiter_world_hold(struct LoiterWorld *world, LoiterLocation location);

// Lets a location go on from where it was held. Its actions start again at once.
LoiterStatus loiter_world_release(struct LoiterWorld *world, LoiterLocation location);

// Says whether the game is holding a location.
LoiterStatus loiter_world_is_held(struct LoiterWorld *world, LoiterLocation location, bool *is_held);

// Gives an actor a routine, changes it, or with 0 takes it away. What the actor was doing is cancelled and
// it leaves its scene, unless its routine is suspended. A new one first plays at the next tick. Giving the
// one that it has changes nothing.
LoiterStatus loiter_world_set_routine(struct LoiterWorld *world, LoiterActor actor, LoiterName routine);

// Stops an actor's routine while the game's own AI or the player has it, and takes it out of its scene.
// Meanwhile only a location that it is assigned to casts it. `has_routine` may be NULL.
LoiterStatus loiter_world_suspend_routine(struct LoiterWorld *world, LoiterActor actor, bool *has_routine);

// Lets a suspended routine go on from the next tick, and takes its actor out of any scene. `has_routine`
// may be NULL.
LoiterStatus loiter_world_resume_routine(struct LoiterWorld *world, LoiterActor actor, bool *has_routine);

// Describes an actor's routine.
LoiterStatus loiter_world_routine_info(struct LoiterWorld *world, LoiterActor actor, struct LoiterRoutineInfo *info);

// Says which LoiterUp is up, for walls, sight and points. At first it is Z.
LoiterStatus loiter_world_set_up(struct LoiterWorld *world, uint32_t up);

// Adds a straight wall, through which nobody sees at any height.
LoiterStatus loiter_world_add_wall(struct LoiterWorld *world, struct LoiterVector from, struct LoiterVector to);

// Removes the wall with these ends. `was_there` may be NULL.
LoiterStatus loiter_world_remove_wall(struct LoiterWorld *world,
                                      struct LoiterVector from,
                                      struct LoiterVector to,
                                      bool *was_there);

// Sets how far an actor sees, and how wide. At first 20 metres and 120 degrees.
LoiterStatus loiter_world_set_sight(struct LoiterWorld *world, LoiterActor actor, double metres, double degrees);

// Raises an event wherever it is heard within so many metres. `reached`, which may be NULL, is how many
// scenes and routines heard it.
LoiterStatus loiter_world_signal(struct LoiterWorld *world,
                                 struct LoiterVector position,
                                 double metres,
                                 struct LoiterTerm event,
                                 size_t *reached);

// Where a point is.
struct LoiterVector loiter_point_position(LoiterPoint point);

// Gives the point that is nearest to a position, which must be within 8,000 metres of 0 along each axis.
LoiterStatus loiter_point_at(struct LoiterVector position, LoiterPoint *point);

// Lends every rule that an actor has under way: those of its routine, and then those of each scene that it
// is in. In each, what is paused or waiting comes before what is running.
LoiterStatus loiter_world_under_way(struct LoiterWorld *world,
                                    LoiterActor actor,
                                    const struct LoiterUnderWay **rules,
                                    size_t *count);

// Lends the steps of the plan that a rule is following, given its place in the list of loiter_world_under_way.
// There are none if it has no plan, or is still searching for one.
LoiterStatus loiter_world_plan(struct LoiterWorld *world,
                               LoiterActor actor,
                               size_t rule,
                               const struct LoiterPlanStep **steps,
                               size_t *count);

// With 1, has the runtime play an actor's actions: the one under way is CANCELLED with the reason UNSEEN,
// and the game hears no more of the actor. With 0, hands them back: the game gets LEFT and JOINED for any
// change of scene, and STARTED with the seconds `elapsed`. Put the actor where loiter_world_actor_info says.
LoiterStatus loiter_world_set_unseen(struct LoiterWorld *world, LoiterActor actor, uint32_t is_unseen);

// Sets how many metres a second an actor walks while it is unseen, from its next walk on. At first 1.4.
LoiterStatus loiter_world_set_speed(struct LoiterWorld *world, LoiterActor actor, double speed);

// Gives the metres a second at which an actor walks while it is unseen.
LoiterStatus loiter_world_speed(struct LoiterWorld *world, LoiterActor actor, double *speed);

// Lives through a length of time with everyone unseen, as for "sleep until morning". At most 30 real days.
LoiterStatus loiter_world_skip(struct LoiterWorld *world, uint64_t nanoseconds);

// Begins a skip, for loiter_world_continue_skip or plain ticks to play. If one is under way, the later of
// the two ends counts.
LoiterStatus loiter_world_start_skip(struct LoiterWorld *world, uint64_t nanoseconds);

// Plays on in a skip until about `work` scenes and actions have been attended to. However a skip is
// sliced, it comes out the same. With no skip under way, it does nothing and `is_over` is true.
LoiterStatus loiter_world_continue_skip(struct LoiterWorld *world, size_t work, bool *is_over);

// Gives the nanoseconds that are left of the skip that is under way, or 0 if none is.
LoiterStatus loiter_world_skip_left(struct LoiterWorld *world, uint64_t *left);

// Adds a declared fact or event. `changed`, which may be NULL, is false if the fact was there, or if it
// is a scene's and no such scene runs or it names an actor outside that scene.
LoiterStatus loiter_world_raise(struct LoiterWorld *world, LoiterHolder holder, struct LoiterTerm fact, bool *changed);

// Removes the facts that match, or an event's oldest match. `changed` may be NULL.
LoiterStatus loiter_world_consume(struct LoiterWorld *world,
                                  LoiterHolder holder,
                                  struct LoiterTerm pattern,
                                  bool *changed);

// Says whether any fact matches. A scene's facts need not be declared.
LoiterStatus loiter_world_holds(struct LoiterWorld *world, LoiterHolder holder, struct LoiterTerm pattern, bool *holds);

// Reads a counter.
LoiterStatus loiter_world_counter(struct LoiterWorld *world,
                                  LoiterHolder holder,
                                  struct LoiterTerm counter,
                                  double *value);

// Sets a declared counter. `stored`, which may be NULL, is false if it is a scene's and no such scene
// runs or it names an actor outside that scene.
LoiterStatus loiter_world_set_counter(struct LoiterWorld *world,
                                      LoiterHolder holder,
                                      struct LoiterTerm counter,
                                      double value,
                                      bool *stored);

// Adds to a declared counter, or takes from it. `stored` is as for loiter_world_set_counter.
LoiterStatus loiter_world_add_to_counter(struct LoiterWorld *world,
                                         LoiterHolder holder,
                                         struct LoiterTerm counter,
                                         double amount,
                                         bool *stored);

// Lends all of a holder's facts. A location's include its scene's, but not its props.
LoiterStatus loiter_world_facts(struct LoiterWorld *world,
                                LoiterHolder holder,
                                const struct LoiterFact **facts,
                                size_t *count);

// Tells an actor of an event that bears on one of its goals. Goals and likings are its counters.
LoiterStatus loiter_world_appraise(struct LoiterWorld *world,
                                   LoiterActor actor,
                                   LoiterName goal,
                                   struct LoiterAppraisal appraisal);

// How strongly an actor feels a LoiterEmotion toward another, or in all if `toward` is 0.
LoiterStatus loiter_world_feeling(struct LoiterWorld *world,
                                  LoiterActor actor,
                                  uint32_t emotion,
                                  LoiterActor toward,
                                  double *intensity);

// What an actor's emotions add up to now.
LoiterStatus loiter_world_mood(struct LoiterWorld *world, LoiterActor actor, struct LoiterMood *mood);

// How likely an actor thinks one of its goals, from 0 to 1.
LoiterStatus loiter_world_likelihood(struct LoiterWorld *world, LoiterActor actor, LoiterName goal, double *likelihood);

// Gives an actor, a prop or a location a number of your own, or with 0 takes that away. A fact in a part that
// names a thing with a key is about whatever has that key when the part comes back.
LoiterStatus loiter_world_set_key(struct LoiterWorld *world, LoiterHandle handle, uint64_t key);

// Gives the key of an actor, a prop or a location, or 0 if it has none.
LoiterStatus loiter_world_key(struct LoiterWorld *world, LoiterHandle handle, uint64_t *key);

// Gives the actor, prop or location that has a key, or 0 if none here does.
LoiterStatus loiter_world_find_key(struct LoiterWorld *world, uint64_t key, LoiterHandle *handle);

// Saves all that a world is, with the events that have not been taken.
LoiterStatus loiter_world_save(struct LoiterWorld *world, struct LoiterBuffer *save);

// Saves some locations with their props, and some actors. It has their facts, those of others that name
// them, their routines, and each scene whose whole cast is among the actors.
LoiterStatus loiter_world_save_part(struct LoiterWorld *world,
                                    const LoiterLocation *locations,
                                    size_t location_count,
                                    const LoiterActor *actors,
                                    size_t actor_count,
                                    struct LoiterBuffer *save);

// Frees the bytes, and sets both fields to 0. NULL is allowed, and so is a buffer that is all 0.
void loiter_buffer_free(struct LoiterBuffer *buffer);

// Makes a world the one that was saved, with the same handles and tickets. It keeps its options and its
// own program, which may have been edited since. `report` may be NULL.
LoiterStatus loiter_world_restore(struct LoiterWorld *world,
                                  const uint8_t *save,
                                  size_t size,
                                  struct LoiterReport *report);

// Adds what loiter_world_save_part saved, under new handles. Its scenes go on, and are told of as events.
LoiterStatus loiter_world_restore_part(struct LoiterWorld *world,
                                       const uint8_t *save,
                                       size_t size,
                                       struct LoiterRestored *restored);

// The same, but the part first lives through the time since it was saved, or at most the last so many
// nanoseconds of it.
LoiterStatus loiter_world_restore_part_and_catch_up(struct LoiterWorld *world,
                                                    const uint8_t *save,
                                                    size_t size,
                                                    uint64_t most_nanoseconds,
                                                    struct LoiterRestored *restored);

// Goes on under another program. What the edit does not touch is undisturbed. `report` may be NULL.
LoiterStatus loiter_world_reload(struct LoiterWorld *world,
                                 const struct LoiterProgram *program,
                                 struct LoiterReport *report);

// Lends what has been recorded since the last call. The pieces, one after another, are the file that
// `loiter replay` reads. They pile up until they are taken.
LoiterStatus loiter_world_take_recording(struct LoiterWorld *world, const uint8_t **bytes, size_t *count);

// Takes a copy of a recording, which has its own bytecode. Free the replay with loiter_replay_free.
LoiterStatus loiter_replay_new(const uint8_t *recording, size_t size, struct LoiterReplay **replay);

// NULL is allowed.
void loiter_replay_free(struct LoiterReplay *replay);

// Makes the next call, and lends its events. A recording that is cut short, or that this release plays in
// another way, plays up to that point and then gives DAMAGED_FILE or DIVERGED. Take no further step after that.
LoiterStatus loiter_replay_step(struct LoiterReplay *replay, struct LoiterReplayStep *step);

// As loiter_world_line, for an event of the latest step.
LoiterStatus loiter_replay_line(const struct LoiterReplay *replay,
                                const struct LoiterEvent *event,
                                struct LoiterLine *line);

// Makes a copy of the world as it is now, to ask about or to play on from. Free it with loiter_world_free.
// `program` gives it symbols, and must be the build that it plays. It may be NULL.
LoiterStatus loiter_replay_world(const struct LoiterReplay *replay,
                                 const struct LoiterProgram *program,
                                 struct LoiterWorld **world);

// Lends how each of an actor's rules stands, from the top: those of its routine, and then those of each
// scene that it is in. It changes nothing. It allocates, and is for debug views.
LoiterStatus loiter_world_why(struct LoiterWorld *world,
                              LoiterActor actor,
                              const struct LoiterExplanation **rules,
                              size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// The value that matches anything in a pattern.
static inline LoiterValue loiter_value_any(void) {
    LoiterValue value = {LOITER_VALUE_KIND_ANY, 0, {0}};
    return value;
}

#define LOITER_VALUE_MAKER(member, Type, KIND) \
    static inline LoiterValue loiter_value_##member(Type member) { \
        LoiterValue value = {KIND, 0, {0}}; \
        value.as.member = member; \
        return value; \
    }

// loiter_value_number(2.5), loiter_value_symbol(name), and so on.
LOITER_VALUE_MAKER(number, double, LOITER_VALUE_KIND_NUMBER)
LOITER_VALUE_MAKER(symbol, LoiterName, LOITER_VALUE_KIND_SYMBOL)
LOITER_VALUE_MAKER(text, LoiterText, LOITER_VALUE_KIND_TEXT)
LOITER_VALUE_MAKER(actor, LoiterActor, LOITER_VALUE_KIND_ACTOR)
LOITER_VALUE_MAKER(prop, LoiterProp, LOITER_VALUE_KIND_PROP)
LOITER_VALUE_MAKER(location, LoiterLocation, LOITER_VALUE_KIND_LOCATION)
LOITER_VALUE_MAKER(point, LoiterPoint, LOITER_VALUE_KIND_POINT)

#undef LOITER_VALUE_MAKER

// An index for your own arrays. No other living handle of its kind has it, but it is used again after
// a removal.
static inline uint32_t loiter_index(LoiterHandle handle) {
    return handle & 0xffffff;
}

#endif // LOITER_H
