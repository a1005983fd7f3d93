using System;
using System.Runtime.InteropServices;

namespace Loiter
{
    // The structs of loiter.h, field for field.

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawBuild
    {
        public IntPtr Bytecode;
        public UIntPtr BytecodeSize;
        public IntPtr Symbols;
        public UIntPtr SymbolsSize;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawClock
    {
        public long Now, NextDue;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawModifier
    {
        public Name Name;
        public uint Reserved;
        public Value* Args;
        public UIntPtr ArgCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawEvent
    {
        public EventKind Kind;
        public Reason Reason;
        public Ticket Ticket;
        public LocationId Location;
        public ActorId Actor;
        public Site Site;
        public Name Name;
        public uint HasLine;
        public double Elapsed;
        public Site Cause;
        public Value* Args;
        public UIntPtr ArgCount;
        public RawModifier* Modifiers;
        public UIntPtr ModifierCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawContents
    {
        public LocationId* Locations;
        public UIntPtr LocationCount;
        public ActorId* Actors;
        public UIntPtr ActorCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawActorInfo
    {
        public Vec3 Position;
        public LocationId Location;
        public Name Role, State;
        public Ticket Ticket;
        public LocationId Assigned;
        public Casting Casting;
        public uint IsUnseen;
        public Name* Tags;
        public UIntPtr TagCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawPropInfo
    {
        public Vec3 Position;
        public PropId Prop;
        public Name Kind;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawLocationInfo
    {
        public Vec3 Position;
        public double Radius;
        public uint IsPlaying;
        public Name Script;
        public ActorId* Cast;
        public UIntPtr CastCount;
        public RawPropInfo* Props;
        public UIntPtr PropCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawVacancy
    {
        public LocationId Location;
        public double Distance;
        public Name Script, Role;
        public uint Needed, Room, IsPlaying, Reserved;
        public Name* RequiredTags;
        public UIntPtr RequiredTagCount;
        public Name* ForbiddenTags;
        public UIntPtr ForbiddenTagCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawTimeOfDay
    {
        public double Hour;
        public long DayLength;
        public uint Day, Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawRoutineInfo
    {
        public Ticket Ticket;
        public Name Script, State;
        public uint IsSuspended, Reserved0, Reserved1, Reserved2;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawUnderWay
    {
        public LocationId Location, Visits;
        public Site Site;
        public Name Action;
        public uint IsPaused;
        public int Caller;
        public Name Task;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawPlanStep
    {
        public Site Site;
        public double Cost;
        public uint HasBegun, Reserved0, Reserved1, Reserved2;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawVariable
    {
        public Name Name;
        public uint Reserved;
        public Value Value;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawLine
    {
        public TextId Text;
        public ActorId Speaker;
        public RawVariable* Variables;
        public UIntPtr VariableCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawTerm
    {
        public Name Name;
        public Value* Args;
        public UIntPtr ArgCount;

        public RawTerm(Term term, Value* args)
        {
            Name = term.Name;
            Args = args;
            ArgCount = (UIntPtr)(uint)term.Count;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawFact
    {
        public double Value;
        public uint IsCounter, Reserved;
        public RawTerm Term;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawAppraisal
    {
        public double Congruence, Certainty;
        public ActorId Cause;
        public uint IsAbsolute, Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawBuffer
    {
        public IntPtr Data;
        public UIntPtr Size;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawAdjustment
    {
        public AdjustmentKind Kind;
        public Name Name;
        public ulong Subject;
        public Name NewName;
        public uint Reserved0, Reserved1, Reserved2;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawReport
    {
        public RawAdjustment* Adjustments;
        public UIntPtr AdjustmentCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawRenewal
    {
        public ulong Before, Now;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawRestored
    {
        public RawRenewal* Locations;
        public UIntPtr LocationCount;
        public RawRenewal* Props;
        public UIntPtr PropCount;
        public RawRenewal* Actors;
        public UIntPtr ActorCount;
        public RawReport Report;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawBinding
    {
        public Value Value;
        public IntPtr Name;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawObstacle
    {
        public Site Site;
        public IntPtr Part;
        public Value* Sides;
        public RawBinding* Variables;
        public UIntPtr VariableCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawRefusal
    {
        public LocationId Location;
        public Reason Reason;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawExplanation
    {
        public Site Site;
        public LocationId Location;
        public Standing Standing;
        public Reason Fault;
        public double Score, Weight, SecondsLeft;
        public ulong Reserved0, Reserved1;
        public IntPtr Name;
        public RawObstacle* Obstacle, Unreachable;
        public RawPlanStep* Steps;
        public UIntPtr StepCount;
        public RawRefusal* Refusals;
        public UIntPtr RefusalCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RawReplayStep
    {
        public long Now;
        public uint GoesOn, Reserved;
        public RawEvent* Events;
        public UIntPtr EventCount;
    }
}
