using System;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Loiter
{
    /// <summary>A position in metres, or a direction. Any axis may be up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vec3
    {
        public readonly double X, Y, Z;

        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec3(UnityEngine.Vector3 v) => new Vec3(v.x, v.y, v.z);

        public static explicit operator UnityEngine.Vector3(Vec3 v) =>
            new UnityEngine.Vector3((float)v.X, (float)v.Y, (float)v.Z);
#endif
    }

    /// <summary>An argument. Numbers and ids convert to one. Reading it as another kind throws.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 16)]
    public struct Value : IEquatable<Value>
    {
        [FieldOffset(0)] ValueKind kind;
        [FieldOffset(8)] double number;
        [FieldOffset(8)] Name symbol;
        [FieldOffset(8)] ulong bits;

        /// <summary>In a pattern, it matches anything.</summary>
        public static Value Any => default(Value);

        public ValueKind Kind => kind;
        public double Number => As(ValueKind.Number).number;
        public Name Symbol => As(ValueKind.Symbol).symbol;
        public TextId Text => (TextId)As(ValueKind.Text).bits;
        public ActorId Actor => (ActorId)As(ValueKind.Actor).bits;
        public PropId Prop => (PropId)As(ValueKind.Prop).bits;
        public LocationId Location => (LocationId)As(ValueKind.Location).bits;
        public Vec3 Point => Native.loiter_point_position(As(ValueKind.Point).bits);

        /// <summary>The point that is nearest to a position, which must be within 8,000 metres of 0 along each axis.</summary>
        public static Value At(Vec3 position)
        {
            Native.loiter_point_at(position, out ulong point).Check();
            return new Value { kind = ValueKind.Point, bits = point };
        }

        // Adding zero turns -0 into 0, so that equal values have equal bits.
        public static implicit operator Value(double number) =>
            new Value { kind = ValueKind.Number, number = number + 0.0 };
        // Without this, a literal 0 could be taken for an id.
        public static implicit operator Value(int number) => (double)number;
        public static implicit operator Value(Name symbol) => new Value { kind = ValueKind.Symbol, symbol = symbol };
        public static implicit operator Value(TextId text) => new Value { kind = ValueKind.Text, bits = (ulong)text };
        public static implicit operator Value(ActorId actor) =>
            new Value { kind = ValueKind.Actor, bits = (ulong)actor };
        public static implicit operator Value(PropId prop) => new Value { kind = ValueKind.Prop, bits = (ulong)prop };
        public static implicit operator Value(LocationId location) =>
            new Value { kind = ValueKind.Location, bits = (ulong)location };

        public static bool operator ==(Value left, Value right) => left.Equals(right);
        public static bool operator !=(Value left, Value right) => !left.Equals(right);

        public bool Equals(Value other) => kind == other.kind && bits == other.bits;
        public override bool Equals(object other) => other is Value && Equals((Value)other);
        public override int GetHashCode() => bits.GetHashCode() ^ (int)kind;

        public override string ToString() =>
            kind == ValueKind.Number ? number.ToString("R", CultureInfo.InvariantCulture) : $"{kind}({bits:x})";

        Value As(ValueKind wanted)
        {
            if (kind != wanted) throw new InvalidOperationException($"The value is of kind {kind}, not {wanted}.");
            return this;
        }
    }

    /// <summary>
    /// A name with its arguments, such as <c>stock(bun)</c>. An actor's own facts and counters have the actor
    /// first. Up to four arguments need no array, and a name alone converts to a term.
    /// </summary>
    public struct Term
    {
        readonly Value first, second, third, fourth;
        Slice<Value> listed;

        public Term(Name name) : this() { Name = name; }
        public Term(Name name, Value a) : this(name, a, Value.Any, Value.Any, Value.Any) { Count = 1; }
        public Term(Name name, Value a, Value b) : this(name, a, b, Value.Any, Value.Any) { Count = 2; }
        public Term(Name name, Value a, Value b, Value c) : this(name, a, b, c, Value.Any) { Count = 3; }

        public Term(Name name, Value a, Value b, Value c, Value d) : this(name)
        {
            first = a;
            second = b;
            third = c;
            fourth = d;
            Count = 4;
        }

        /// <summary>The array is not copied.</summary>
        public Term(Name name, Value[] args)
            : this(name, new Slice<Value>(args, 0, Checks.NotNull(args, nameof(args)).Length)) { }

        public Term(Name name, Slice<Value> args) : this(name)
        {
            listed = args;
            Count = args.Count;
        }

        public Name Name { get; }

        /// <summary>How many arguments it has.</summary>
        public int Count { get; }

        public Value this[int index]
        {
            get
            {
                if (listed.Count > 0 || (uint)index >= (uint)Count) return listed[index];
                return index == 0 ? first : index == 1 ? second : index == 2 ? third : fourth;
            }
        }

        public static implicit operator Term(Name name) => new Term(name);
    }
}
