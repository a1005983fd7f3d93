using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Loiter
{
    /// <summary>Validated bytecode, and perhaps its symbols. It can serve many worlds.</summary>
    public sealed unsafe class LoiterProgram : IDisposable
    {
        internal readonly Resource Resource;
        readonly Strings strings = new Strings();

        /// <summary>Loads what <c>loiter build</c> wrote. Symbols put names in messages, and may be null.</summary>
        public LoiterProgram(byte[] bytecode, byte[] symbols = null) : this(new[] { bytecode }, new[] { symbols }) { }

        /// <summary>Loads several builds as one, with the symbols of any of them.</summary>
        public LoiterProgram(byte[][] bytecode, byte[][] symbols = null)
        {
            Native.CheckVersion();
            var builds = new RawBuild[Checks.NotNull(bytecode, nameof(bytecode)).Length];
            if (symbols != null && symbols.Length > builds.Length)
            {
                throw new ArgumentException("There are more symbol files than builds.", nameof(symbols));
            }
            var pins = new List<GCHandle>();
            try
            {
                for (int i = 0; i < builds.Length; i++)
                {
                    byte[] code = Checks.NotNull(bytecode[i], nameof(bytecode));
                    byte[] names = symbols != null && i < symbols.Length ? symbols[i] : null;
                    builds[i] = new RawBuild
                    {
                        Bytecode = Pin(code, pins),
                        BytecodeSize = code.Size(),
                        Symbols = Pin(names, pins),
                        SymbolsSize = names.Size(),
                    };
                }
                Native.loiter_program_load(builds, builds.Size(), out IntPtr program).Check();
                Resource = new Resource(program, Native.loiter_program_free, nameof(LoiterProgram));
            }
            finally
            {
                foreach (GCHandle pin in pins) pin.Free();
            }
        }

        /// <summary>The names of its scripts, with its routines, in a new array.</summary>
        public Name[] Scripts()
        {
            lock (Resource)
            {
                Name* scripts;
                Native.loiter_program_scripts(Resource.Pointer, &scripts, out UIntPtr count).Check();
                return new Pool<Name>().Copy(scripts, count).ToArray();
            }
        }

        /// <summary>Whether it has this script, and that is a routine.</summary>
        public bool IsRoutine(Name script)
        {
            byte isRoutine;
            lock (Resource) Native.loiter_program_is_routine(Resource.Pointer, script, out isRoutine).Check();
            return isRoutine != 0;
        }

        /// <summary>The words of a text or a line, or null. Like the other strings, it is allocated once.</summary>
        public string Text(TextId text)
        {
            lock (Resource)
            {
                Native.loiter_program_text(Resource.Pointer, text, out IntPtr words).Check();
                return strings.At(words);
            }
        }

        /// <summary>A line's ID, such as to find its audio by. Null for a text that is no line.</summary>
        public string LineId(TextId line)
        {
            lock (Resource)
            {
                Native.loiter_program_line_id(Resource.Pointer, line, out IntPtr id).Check();
                return strings.At(id);
            }
        }

        /// <summary>A name as the scripts spell it, or null if the symbols lack it.</summary>
        public string Spelling(Name name)
        {
            lock (Resource)
            {
                Native.loiter_program_spelling(Resource.Pointer, name, out IntPtr spelling).Check();
                return strings.At(spelling);
            }
        }

        /// <summary>Where a cell is, such as "cafe.xlsx C9", or null if the symbols lack it.</summary>
        public string Place(Site site)
        {
            lock (Resource)
            {
                Native.loiter_program_place(Resource.Pointer, site, out IntPtr place).Check();
                return strings.At(place);
            }
        }

        /// <summary>Worlds that play it go on undisturbed.</summary>
        public void Dispose() => Resource.Free();

        static IntPtr Pin(byte[] bytes, List<GCHandle> pins)
        {
            if (bytes == null) return IntPtr.Zero;
            pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }
    }
}
