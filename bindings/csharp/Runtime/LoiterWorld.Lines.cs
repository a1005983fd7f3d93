using System;
using System.Collections.Generic;

namespace Loiter
{
    /// <summary>A line that is being said.</summary>
    public struct Line
    {
        /// <summary>Its words, before anything is filled in.</summary>
        public TextId Text { get; internal set; }
        public ActorId Speaker { get; internal set; }
        /// <summary><c>Me</c> for the speaker, and then each variable of its group. It is lent with the event.</summary>
        public Slice<Variable> Variables { get; internal set; }
    }

    /// <summary>Something that a line's text can name.</summary>
    public struct Variable
    {
        public Name Name { get; internal set; }
        public Value Value { get; internal set; }
    }

    // Filling lines in.
    public sealed unsafe partial class LoiterWorld
    {
        /// <summary>A line's words with its names, genders and plurals, or null if there is no such text.</summary>
        /// <param name="line">That of an event.</param>
        /// <param name="nameOf">
        /// What to call an actor, a prop, a place, or a symbol that has no line of its own. Where it gives null, the
        /// placeholder stays as it was written.
        /// </param>
        /// <param name="language">If it is null or lacks the line, the words are the writer's.</param>
        public string Fill(Line line, Func<Value, string> nameOf, LoiterLanguage language = null)
        {
            Checks.NotNull(nameOf, nameof(nameOf));
            int count = line.Variables.Count;
            RawVariable* variables = stackalloc RawVariable[count];
            int* starts = stackalloc int[count];
            var spellings = new List<byte>();
            for (int i = 0; i < count; i++)
            {
                Value value = line.Variables[i].Value;
                variables[i] = new RawVariable { Name = line.Variables[i].Name, Value = value };
                string name = value.Kind == ValueKind.Number || value.Kind == ValueKind.Text ? null : nameOf(value);
                starts[i] = name == null ? -1 : spellings.Count;
                if (name != null) spellings.AddRange(Utf8.Encode(name, nameof(nameOf)));
            }
            var raw = new RawLine
            {
                Text = line.Text, Speaker = line.Speaker, Variables = variables, VariableCount = (UIntPtr)(uint)count,
            };
            byte** names = stackalloc byte*[count];
            fixed (byte* spelled = spellings.ToArray())
            {
                for (int i = 0; i < count; i++) names[i] = starts[i] < 0 ? null : spelled + starts[i];
                lock (resource) lock (language?.Resource ?? resource)
                {
                    IntPtr translations = language == null ? IntPtr.Zero : language.Resource.Pointer;
                    Native.loiter_world_fill_line(Pointer, translations, &raw, names, out IntPtr words).Check();
                    return words == IntPtr.Zero ? null : Utf8.Decode(words);
                }
            }
        }
    }
}
