using System;
using System.Runtime.InteropServices;

namespace Loiter
{
    /// <summary>Something that happened. <see cref="EventKind"/> says which properties each kind sets.</summary>
    public struct LoiterEvent
    {
        public EventKind Kind { get; internal set; }
        public Reason Reason { get; internal set; }
        public Ticket Ticket { get; internal set; }
        /// <summary>None in the events of a routine.</summary>
        public LocationId Location { get; internal set; }
        public ActorId Actor { get; internal set; }
        /// <summary>The script, role, action or state.</summary>
        public Name Name { get; internal set; }
        public Site Site { get; internal set; }
        public Slice<Value> Args { get; internal set; }
        public Slice<Modifier> Modifiers { get; internal set; }
        /// <summary>The seconds that the action has been under way, as when the actor comes into sight.</summary>
        public double Elapsed { get; internal set; }
        /// <summary>If a scene spins while a rule that would match is paused, that rule. Otherwise null.</summary>
        public Site? Cause { get; internal set; }
        /// <summary>The line that the action says, or null. <see cref="LoiterWorld.Fill"/> gives its words.</summary>
        public Line? Line { get; internal set; }
    }

    /// <summary>One term of a rule's ACTION_MODIFIER, such as <c>slowly</c> or <c>volume(2)</c>.</summary>
    public struct Modifier
    {
        public Name Name { get; internal set; }
        public Slice<Value> Args { get; internal set; }
    }

    /// <summary>A cell of a script. <see cref="LoiterProgram.Place"/> says where it is.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Site
    {
        public readonly Name Script;
        public readonly uint Cell;

        public Site(Name script, uint cell)
        {
            Script = script;
            Cell = cell;
        }
    }

    public static class Reasons
    {
        static readonly Strings Words = new Strings();

        /// <summary>The word that <c>loiter run --format jsonl</c> prints, or "" for None.</summary>
        public static string Word(this Reason reason)
        {
            lock (Words) return Words.At(Native.loiter_reason_word(reason));
        }
    }

    internal sealed unsafe class EventList
    {
        readonly bool isOfAReplay;
        readonly Pool<LoiterEvent> events = new Pool<LoiterEvent>();
        readonly Pool<Modifier> modifiers = new Pool<Modifier>();
        readonly Pool<Value> values = new Pool<Value>();
        readonly Pool<Variable> variables = new Pool<Variable>();

        public EventList(bool isOfAReplay = false) { this.isOfAReplay = isOfAReplay; }

        public Slice<LoiterEvent> Copy(IntPtr lender, RawEvent* first, UIntPtr count)
        {
            variables.Clear();
            events.Clear();
            modifiers.Clear();
            values.Clear();
            for (RawEvent* raw = first; raw < first + count.ToInt(); raw++)
            {
                events.Add(new LoiterEvent
                {
                    Kind = raw->Kind,
                    Reason = raw->Reason,
                    Ticket = raw->Ticket,
                    Location = raw->Location,
                    Actor = raw->Actor,
                    Name = raw->Name,
                    Site = raw->Site,
                    Args = values.Copy(raw->Args, raw->ArgCount),
                    Modifiers = Copy(raw->Modifiers, raw->ModifierCount),
                    Elapsed = raw->Elapsed,
                    Cause = raw->Cause.Script == Name.None ? (Site?)null : raw->Cause,
                    Line = raw->HasLine == 0 ? (Line?)null : CopyLine(lender, raw),
                });
            }
            return events.Last(count);
        }

        Line CopyLine(IntPtr lender, RawEvent* happened)
        {
            RawLine line;
            if (isOfAReplay) Native.loiter_replay_line(lender, happened, &line).Check();
            else Native.loiter_world_line(lender, happened, &line).Check();
            for (RawVariable* raw = line.Variables; raw < line.Variables + line.VariableCount.ToInt(); raw++)
            {
                variables.Add(new Variable { Name = raw->Name, Value = raw->Value });
            }
            return new Line { Text = line.Text, Speaker = line.Speaker, Variables = variables.Last(line.VariableCount) };
        }

        Slice<Modifier> Copy(RawModifier* first, UIntPtr count)
        {
            for (RawModifier* raw = first; raw < first + count.ToInt(); raw++)
            {
                modifiers.Add(new Modifier { Name = raw->Name, Args = values.Copy(raw->Args, raw->ArgCount) });
            }
            return modifiers.Last(count);
        }
    }
}
