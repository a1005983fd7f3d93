namespace Loiter
{
    // The numbers are those of loiter.h.

    /// <summary>How a call ended.</summary>
    public enum Status : uint
    {
        Ok = 0,
        /// <summary>An error that has no status of its own.</summary>
        Other = 1,
        /// <summary>
        /// A bug in Loiter. If the call was on a world, that refuses all further calls: dispose of it.
        /// </summary>
        Panic = 2,
        NullPointer = 3,
        /// <summary>
        /// An unknown enum value, a handle of the wrong kind or of none, or a string that is not UTF-8.
        /// </summary>
        BadArgument = 4,
        /// <summary>It was removed, or never was in this world.</summary>
        StaleHandle = 5,
        UnknownScript = 6,
        /// <summary>No script declares the name.</summary>
        Undeclared = 7,
        /// <summary>The name belongs to another kind of holder, or to the actor that is its first argument.</summary>
        WrongHolder = 8,
        NotACounter = 9,
        NotAFact = 10,
        WrongArgumentCount = 11,
        /// <summary>A number is not finite, or is outside its range.</summary>
        OutOfRange = 12,
        /// <summary>One of the language's limits has been reached.</summary>
        Full = 13,
        /// <summary>The script is a routine, and no location can play it.</summary>
        NotAScene = 14,
        /// <summary>The script does not declare <c>routine</c>.</summary>
        NotARoutine = 15,
        /// <summary>Another thing in the world has that key.</summary>
        KeyTaken = 16,
        /// <summary>The bytes are not the kind of file that the function reads.</summary>
        WrongFileKind = 32,
        /// <summary>The file is from a later release.</summary>
        NewerFile = 33,
        FileTooLarge = 34,
        /// <summary>The file was cut short or changed.</summary>
        DamagedFile = 35,
        /// <summary>The file is whole but makes no sense here, such as the symbols of another build.</summary>
        InvalidFile = 36,
        /// <summary>Two builds mean different things by one name.</summary>
        ConflictingBuilds = 37,
        /// <summary>A replay has given other events than the recorded game had.</summary>
        Diverged = 38,
    }

    /// <summary>What happened. Each kind lists the properties that it sets. Later releases may add kinds.</summary>
    public enum EventKind : uint
    {
        /// <summary>A location began to play a script: Location, Name (the script).</summary>
        SceneStarted = 1,
        /// <summary>A scene began closing: Location, Reason.</summary>
        SceneClosing = 2,
        /// <summary>A scene's last actor has left: Location, Name (the script).</summary>
        SceneEnded = 3,
        /// <summary>
        /// An actor was cast, so suspend its own behaviour: Location, Actor, Name (the role), Reason.
        /// </summary>
        Joined = 4,
        /// <summary>An actor is free again: Location, Actor, Reason.</summary>
        Left = 5,
        /// <summary>
        /// Play an action, then report on its ticket: Ticket, Location, Actor, Name (the action), Site, Args,
        /// Modifiers, Elapsed. Exactly one Finished, Failed or Cancelled follows, sooner or later.
        /// </summary>
        Started = 6,
        /// <summary>
        /// An action succeeded, so stop it if it is still playing: Ticket, Actor, Name (the action), Reason.
        /// </summary>
        Finished = 7,
        /// <summary>An action failed. The rest is as for Finished.</summary>
        Failed = 8,
        /// <summary>The scene no longer wants an action. The rest is as for Finished.</summary>
        Cancelled = 9,
        /// <summary>A script went wrong, and play goes on: Location, Reason, Site, Cause.</summary>
        Fault = 10,
        /// <summary>A rule fired, while tracing: Location, Actor, Site.</summary>
        Fired = 11,
        /// <summary>An actor entered a state, while tracing: Location, Actor, Name (the state).</summary>
        Entered = 12,
        /// <summary>A place did not let a visitor in, while tracing: Location, Actor, Reason.</summary>
        TurnedAway = 13,
        /// <summary>An actor took another role in its scene: Location, Actor, Name (the role).</summary>
        RoleChanged = 14,
    }

    /// <summary>Why something happened.</summary>
    public enum Reason : uint
    {
        /// <summary>This kind of event has none.</summary>
        None = 0,
        /// <summary>The game said so.</summary>
        Reported = 1,
        /// <summary>The rule's UNTIL came true.</summary>
        Until = 2,
        /// <summary>The rule's WHILE turned false.</summary>
        While = 3,
        /// <summary>An actor among the action's arguments left the scene.</summary>
        ArgumentLeft = 4,
        /// <summary>An actor, prop or location among them was removed.</summary>
        ArgumentDespawned = 5,
        /// <summary>An INTERRUPT rule took over.</summary>
        Interrupted = 6,
        /// <summary>The scene began closing, or is closing when a visitor comes.</summary>
        Closing = 7,
        /// <summary>The actor is leaving. The Left that follows says why.</summary>
        Leaving = 8,
        /// <summary>The scripts were edited.</summary>
        Reloaded = 9,
        /// <summary>The script had a fault.</summary>
        Fault = 10,
        /// <summary>The actor is in the cast with which the scene starts.</summary>
        Opening = 11,
        /// <summary>It fills a role that had fallen below its MIN.</summary>
        Replacement = 12,
        /// <summary>It came to a running scene that had room.</summary>
        Arrival = 13,
        /// <summary>A rule's TERMINATE.</summary>
        Terminated = 14,
        /// <summary>The scene was closing, and had no rule for the actor.</summary>
        Closed = 15,
        /// <summary>The scene had been closing for as long as its script allows.</summary>
        TimedOut = 16,
        /// <summary>The game stopped the scene, or changed the actor's routine.</summary>
        Stopped = 17,
        /// <summary>The game took the actor out.</summary>
        TakenOut = 18,
        /// <summary>The game removed the actor.</summary>
        Despawned = 19,
        /// <summary>The game removed the location.</summary>
        LocationRemoved = 20,
        /// <summary>A role was below its MIN, and nobody could fill it.</summary>
        BelowMin = 21,
        /// <summary>Another rule or the game cut in. The action may start again afterwards, with a new ticket.</summary>
        Paused = 22,
        /// <summary>The hours of the rule's DURING are over.</summary>
        OutOfHours = 23,
        /// <summary>The actor has gone out of sight, and the runtime plays the rest.</summary>
        Unseen = 24,
        /// <summary>It joined or left while it was unseen, and has now come into sight.</summary>
        Seen = 25,
        /// <summary>
        /// Its own rule took it away, or the game changed or suspended its routine.
        /// </summary>
        CalledAway = 26,
        /// <summary>Its rule said <c>failed</c> under TERMINATE.</summary>
        TurnedAway = 27,
        /// <summary>Every role that fits a visitor is taken, counting those who are on their way.</summary>
        Full = 28,
        /// <summary>
        /// A <c>when</c>, a <c>cooldown</c> or a missing prop keeps the place's script from starting, or it has none.
        /// </summary>
        Shut = 29,
        /// <summary>The game is holding the place.</summary>
        Held = 30,
        /// <summary>REJOIN, JOIN or the game keeps the visitor out.</summary>
        KeptOut = 31,
        /// <summary>The place has no such role, or none that fits the visitor's tags.</summary>
        NoRole = 32,
        /// <summary>The visitor's rule failed there a moment ago.</summary>
        FailedLately = 33,
        /// <summary>The visitor waited at the door, and the others that the script needs never came.</summary>
        NobodyCame = 34,
        /// <summary>The scene sent the visitor away with <c>failed</c> under TERMINATE.</summary>
        SentAway = 35,
        /// <summary>It was a <c>listen</c>, and the speaker has finished the line.</summary>
        LineOver = 36,
        /// <summary>The task or plan that it was a part of has ended.</summary>
        Abandoned = 37,
        /// <summary>It was a part of a joint action, and a partner has failed or dropped out.</summary>
        Partner = 38,
        /// <summary>This and those below are kinds of Fault, which the language reference explains.</summary>
        WrongKind = 64,
        NotFinite = 65,
        TooManyFacts = 66,
        TooManyActors = 67,
        RunawayMatch = 68,
        Spinning = 69,
        Never = 70,
        CircularVisit = 71,
        TooDeep = 72,
        SearchTooLong = 73,
        NegativeCost = 74,
        Overdue = 75,
        TooFar = 76,
    }

    /// <summary>What a Value is.</summary>
    public enum ValueKind : uint
    {
        /// <summary>In a pattern, it matches anything.</summary>
        Any = 0,
        Number = 1,
        Symbol = 2,
        Text = 3,
        Actor = 4,
        Prop = 5,
        Location = 6,
        Point = 7,
    }

    /// <summary>The axis that points up.</summary>
    public enum Up : uint
    {
        X = 0,
        Y = 1,
        Z = 2,
    }

    /// <summary>Where an actor may be cast.</summary>
    public enum Casting : uint
    {
        /// <summary>At any location within whose radius it is. So it is at first.</summary>
        Nearby = 0,
        /// <summary>At one location only, from any distance, and ahead of those who are merely near.</summary>
        Assigned = 1,
        Never = 2,
    }

    /// <summary>Something that an actor can feel.</summary>
    public enum Emotion : uint
    {
        Joy = 0,
        Distress = 1,
        Hope = 2,
        Fear = 3,
        Satisfaction = 4,
        FearConfirmed = 5,
        Relief = 6,
        Disappointment = 7,
        HappyFor = 8,
        Resentment = 9,
        Pity = 10,
        Gloating = 11,
        Gratitude = 12,
        Anger = 13,
        Gratification = 14,
        Remorse = 15,
    }

    /// <summary>What could not go on as it was, because the scripts have been edited.</summary>
    public enum AdjustmentKind : uint
    {
        /// <summary>
        /// The rule of an actor's action is changed or gone. Name is the action, or None for a <c>.wait</c>.
        /// </summary>
        ActionCancelled = 1,
        /// <summary>An actor's state Name is gone, so it is in NewName.</summary>
        StateReset = 2,
        /// <summary>
        /// A location was playing the script Name, which is gone or can no longer tell who has what.
        /// </summary>
        SceneEnded = 3,
        /// <summary>A location offers the script Name, which the program lacks.</summary>
        ScriptMissing = 4,
        /// <summary>
        /// A scene has lost its facts called Name, or a holder's are out of play until they have their old shape.
        /// </summary>
        FactsDropped = 5,
        /// <summary>An actor of a part was assigned to a location that is not here.</summary>
        Unassigned = 6,
        /// <summary>The program lacks an actor's routine Name, so the actor stands still until that is back.</summary>
        RoutineMissing = 7,
        /// <summary>No script knows a holder's facts called Name. They are kept.</summary>
        FactsUnknown = 8,
        /// <summary>Some facts called Name name something that is not here. They come back when it does.</summary>
        FactsWaiting = 9,
        /// <summary>An actor has had to leave its scene of the script Name, or to begin that routine again.</summary>
        StartedAfresh = 10,
    }

    /// <summary>Whether a rule could fire, or the first reason why not.</summary>
    public enum Standing : uint
    {
        /// <summary>A reason that has no number of its own.</summary>
        Other = 0,
        /// <summary>It has fired, and its action, task or plan goes on.</summary>
        Running = 1,
        /// <summary>It could fire. The actor is busy, or has yet to take its turn.</summary>
        Matches = 2,
        /// <summary>It is not for the state that the actor is in.</summary>
        OtherState = 3,
        /// <summary>Its precondition is false.</summary>
        Fails = 4,
        /// <summary>It is cooling down, or pausing after a failure.</summary>
        Paused = 5,
        /// <summary>Its group has no line that can be said.</summary>
        NoLine = 6,
        /// <summary>Its weight is not above 0, or its weight or score has a fault.</summary>
        NoWeight = 7,
        /// <summary>Its UNTIL or its goal holds already.</summary>
        AlreadyOver = 8,
        /// <summary>No place that it could visit has room for the actor.</summary>
        NoRoom = 9,
        /// <summary>It has fired, and is paused until something else is over.</summary>
        SetAside = 10,
        /// <summary>It is not the time of its DURING.</summary>
        OutOfHours = 11,
        /// <summary>It is a way to do a task that the actor is not in.</summary>
        OtherTask = 12,
        /// <summary>It has failed in the task or the plan that is under way.</summary>
        Tried = 13,
        /// <summary>A partner is busy, or is no other actor of the scene.</summary>
        NoPartner = 14,
        /// <summary>Its NEXT_ROLE has no room, or asks for other tags.</summary>
        RoleTaken = 15,
        /// <summary>It matches, but fires only as a step of a plan.</summary>
        Means = 16,
    }

    /// <summary>What can be turned on and off.</summary>
    internal enum Option : uint
    {
        Tracing = 1,
        Checking = 2,
        Recording = 3,
    }
}
