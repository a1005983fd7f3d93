using System;

namespace Loiter
{
    /// <summary>The lines in another language. It serves any build, since lines are known by ID.</summary>
    public sealed class LoiterLanguage : IDisposable
    {
        readonly Resource resource;
        readonly Strings strings = new Strings();

        /// <summary>Loads a language file that <c>loiter strings</c> wrote.</summary>
        public LoiterLanguage(byte[] bytes)
        {
            Native.CheckVersion();
            Native.loiter_language_load(
                Checks.NotNull(bytes, nameof(bytes)), bytes.Size(), out IntPtr language).Check();
            resource = new Resource(language, Native.loiter_language_free, nameof(LoiterLanguage));
        }

        /// <summary>A line's translation, or null if it has none. It is allocated once.</summary>
        public string Text(TextId line)
        {
            lock (resource)
            {
                Native.loiter_language_text(resource.Pointer, line, out IntPtr words).Check();
                return strings.At(words);
            }
        }

        internal Resource Resource => resource;

        public void Dispose() => resource.Free();
    }
}
