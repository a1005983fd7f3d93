using System;

namespace Loiter
{
    /// <summary>A fact, an event, or a counter that differs from its declared value.</summary>
    public struct Fact
    {
        public Name Name { get; internal set; }
        public Slice<Value> Args { get; internal set; }
        /// <summary>The value, if it is a counter.</summary>
        public double? Count { get; internal set; }
    }

    // The game's own access to facts and counters.
    public sealed unsafe partial class LoiterWorld
    {
        readonly Pool<Fact> facts = new Pool<Fact>();
        readonly Pool<Value> factArgs = new Pool<Value>();
        Value[] arguments = new Value[16];

        /// <summary>Adds a declared fact or event, and says whether that changed anything.</summary>
        public bool Raise(Holder holder, Term fact)
        {
            byte changed;
            lock (resource) fixed (Value* args = Spread(fact))
            {
                Native.loiter_world_raise(Pointer, holder.Handle, new RawTerm(fact, args), out changed).Check();
            }
            return changed != 0;
        }

        /// <summary>
        /// Removes the facts that match, or an event's oldest match, and says whether there were any.
        /// </summary>
        public bool Consume(Holder holder, Term pattern)
        {
            byte changed;
            lock (resource) fixed (Value* args = Spread(pattern))
            {
                Native.loiter_world_consume(Pointer, holder.Handle, new RawTerm(pattern, args), out changed).Check();
            }
            return changed != 0;
        }

        /// <summary>Whether any fact matches. A scene's facts need not be declared.</summary>
        public bool Holds(Holder holder, Term pattern)
        {
            byte holds;
            lock (resource) fixed (Value* args = Spread(pattern))
            {
                Native.loiter_world_holds(Pointer, holder.Handle, new RawTerm(pattern, args), out holds).Check();
            }
            return holds != 0;
        }

        public double Counter(Holder holder, Term counter)
        {
            double value;
            lock (resource) fixed (Value* args = Spread(counter))
            {
                Native.loiter_world_counter(Pointer, holder.Handle, new RawTerm(counter, args), out value).Check();
            }
            return value;
        }

        /// <summary>False if the counter is a scene's, and no such scene runs or it names an outside actor.</summary>
        public bool SetCounter(Holder holder, Term counter, double value)
        {
            byte stored;
            lock (resource) fixed (Value* args = Spread(counter))
            {
                Native.loiter_world_set_counter(
                    Pointer, holder.Handle, new RawTerm(counter, args), value, out stored).Check();
            }
            return stored != 0;
        }

        /// <summary>Gives false as SetCounter does.</summary>
        public bool AddToCounter(Holder holder, Term counter, double amount)
        {
            byte stored;
            lock (resource) fixed (Value* args = Spread(counter))
            {
                Native.loiter_world_add_to_counter(
                    Pointer, holder.Handle, new RawTerm(counter, args), amount, out stored).Check();
            }
            return stored != 0;
        }

        /// <summary>All of a holder's facts. A location's include its scene's, but not its props.</summary>
        public Slice<Fact> Facts(Holder holder)
        {
            lock (resource)
            {
                RawFact* first;
                Native.loiter_world_facts(Pointer, holder.Handle, &first, out UIntPtr count).Check();
                facts.Clear();
                factArgs.Clear();
                for (RawFact* raw = first; raw < first + count.ToInt(); raw++)
                {
                    facts.Add(new Fact
                    {
                        Name = raw->Term.Name,
                        Args = factArgs.Copy(raw->Term.Args, raw->Term.ArgCount),
                        Count = raw->IsCounter != 0 ? raw->Value : (double?)null,
                    });
                }
                return facts.Last(count);
            }
        }

        Value[] Spread(Term term)
        {
            if (term.Count > arguments.Length) arguments = new Value[term.Count];
            for (int i = 0; i < term.Count; i++) arguments[i] = term[i];
            return arguments;
        }
    }
}
