using System;
using System.Collections.Generic;
using System.Text;

namespace Loiter
{
    /// <summary>A call was refused, and has changed nothing.</summary>
    public sealed class LoiterException : Exception
    {
        internal LoiterException(Status status, string message) : base(message) { Status = status; }

        public Status Status { get; }
    }

    /// <summary>
    /// A native object. Lock it around each call, and until what the call lent has been copied. That keeps
    /// away other threads, Dispose and the finalizer.
    /// </summary>
    internal sealed class Resource
    {
        readonly Action<IntPtr> free;
        readonly string owner;
        IntPtr pointer;

        public Resource(IntPtr pointer, Action<IntPtr> free, string owner)
        {
            this.pointer = pointer;
            this.free = free;
            this.owner = owner;
        }

        ~Resource() { Free(); }

        public IntPtr Pointer
        {
            get
            {
                if (pointer == IntPtr.Zero) throw new ObjectDisposedException(owner);
                return pointer;
            }
        }

        public void Free()
        {
            lock (this)
            {
                free(pointer);
                pointer = IntPtr.Zero;
            }
            GC.SuppressFinalize(this);
        }
    }

    /// <summary>The strings that one native object has lent. Each is decoded once.</summary>
    internal sealed class Strings
    {
        readonly Dictionary<long, string> decoded = new Dictionary<long, string>();

        public string At(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            if (!decoded.TryGetValue(text.ToInt64(), out string known))
            {
                known = Utf8.Decode(text);
                decoded.Add(text.ToInt64(), known);
            }
            return known;
        }
    }

    internal static class Utf8
    {
        static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        public static byte[] Encode(string text, string parameter)
        {
            if (Checks.NotNull(text, parameter).IndexOf('\0') >= 0)
            {
                throw new ArgumentException("It holds the character U+0000.", parameter);
            }
            return Strict.GetBytes(text + "\0");
        }

        public static unsafe string Decode(IntPtr text)
        {
            int length = 0;
            while (((byte*)text)[length] != 0) length++;
            return Strict.GetString((byte*)text, length);
        }
    }

    internal static class Checks
    {
        public static void Check(this Status status)
        {
            if (status != Status.Ok) throw new LoiterException(status, Utf8.Decode(Native.loiter_error_message()));
        }

        public static T NotNull<T>(T argument, string parameter) where T : class
        {
            if (argument == null) throw new ArgumentNullException(parameter);
            return argument;
        }

        /// <summary>As a size_t. A null array counts as empty.</summary>
        public static UIntPtr Size(this Array items) => (UIntPtr)(uint)(items == null ? 0 : items.Length);

        public static int ToInt(this UIntPtr size) => checked((int)size.ToUInt64());
    }
}
