using System.Text;

namespace Loiter
{
    // Ids are enums, so that they cannot be mixed up and yet can be constants in a switch.

    /// <summary>A script, role, state, action, modifier, fact, tag, offer, kind of prop or symbol.</summary>
    public enum Name : uint { None }

    /// <summary>A text in quotes, or a line.</summary>
    public enum TextId : ulong { None }

    /// <summary>An actor of one world. It is never given out twice.</summary>
    public enum ActorId : ulong { None }

    /// <summary>A prop of one world. It is never given out twice.</summary>
    public enum PropId : ulong { None }

    /// <summary>A location of one world. It is never given out twice.</summary>
    public enum LocationId : ulong { None }

    /// <summary>One started action. It is never given out twice.</summary>
    public enum Ticket : ulong { None }

    /// <summary>Ids from their spelling. That allocates, so prefer the emitted constants.</summary>
    public static class Ids
    {
        const ulong IndexMask = 0xffffff;

        /// <summary>The name with this spelling, in any letter case.</summary>
        public static Name NameOf(string spelling)
        {
            byte[] bytes = Utf8.Encode(spelling?.Normalize(NormalizationForm.FormC), nameof(spelling));
            Native.loiter_name(bytes, out Name name).Check();
            return name;
        }

        /// <summary>The text that a script has as these words in quotes.</summary>
        public static TextId TextOf(string words)
        {
            Native.loiter_text(Utf8.Encode(words, nameof(words)), out TextId text).Check();
            return text;
        }

        /// <summary>The line with this ID. Letter case counts.</summary>
        public static TextId LineOf(string id)
        {
            Native.loiter_line(Utf8.Encode(id, nameof(id)), out TextId line).Check();
            return line;
        }

        /// <summary>An index for your own arrays. It is used again after a removal.</summary>
        public static int Index(this ActorId actor) => (int)((ulong)actor & IndexMask);

        /// <summary>An index for your own arrays. It is used again after a removal.</summary>
        public static int Index(this PropId prop) => (int)((ulong)prop & IndexMask);

        /// <summary>An index for your own arrays. It is used again after a removal.</summary>
        public static int Index(this LocationId location) => (int)((ulong)location & IndexMask);
    }

    /// <summary>Whose facts are meant. A location or an actor converts to one.</summary>
    public struct Holder
    {
        internal readonly ulong Handle;

        internal Holder(ulong handle) { Handle = handle; }

        /// <summary>The holder of the names that are declared <c>world</c>.</summary>
        public static Holder World => new Holder(1UL << 50);

        public static implicit operator Holder(LocationId location) => new Holder((ulong)location);

        public static implicit operator Holder(ActorId actor) => new Holder((ulong)actor);
    }
}
