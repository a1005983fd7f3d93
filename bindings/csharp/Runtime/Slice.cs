using System;
using System.Collections;
using System.Collections.Generic;

namespace Loiter
{
    /// <summary>
    /// A list that a world lends. The next call of the same method on that world overwrites it, with the
    /// slices inside it. It is managed memory, so a late read gives newer items and does no harm.
    /// </summary>
    public struct Slice<T> : IReadOnlyList<T>
    {
        readonly T[] items;
        readonly int start;

        internal Slice(T[] items, int start, int count)
        {
            this.items = items;
            this.start = start;
            Count = count;
        }

        public int Count { get; }

        public T this[int index]
        {
            get
            {
                if ((uint)index >= (uint)Count) throw new ArgumentOutOfRangeException(nameof(index));
                return items[start + index];
            }
        }

        /// <summary>A copy to keep. Slices inside the items are not copied.</summary>
        public T[] ToArray()
        {
            var copy = new T[Count];
            if (Count > 0) Array.Copy(items, start, copy, 0, Count);
            return copy;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>A struct, so that foreach allocates nothing.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            Slice<T> slice;
            int passed;

            internal Enumerator(Slice<T> slice)
            {
                this.slice = slice;
                passed = 0;
            }

            public T Current => slice[passed - 1];

            object IEnumerator.Current => Current;

            public bool MoveNext() => ++passed <= slice.Count;

            public void Reset() => passed = 0;

            void IDisposable.Dispose() { }
        }
    }

    /// <summary>The memory behind slices. It only grows.</summary>
    internal sealed class Pool<T>
    {
        T[] items = new T[16];
        int count;

        public void Clear() => count = 0;

        public void Add(T item)
        {
            if (count == items.Length) Array.Resize(ref items, checked(2 * count));
            items[count++] = item;
        }

        public Slice<T> Last(UIntPtr size) => new Slice<T>(items, count - size.ToInt(), size.ToInt());
    }

    /// <summary>One method for each type, since C# 7.2 has no pointers to a type parameter.</summary>
    internal static unsafe class Copying
    {
        public static Slice<Value> Copy(this Pool<Value> pool, Value* items, UIntPtr size)
        {
            for (int i = 0; i < size.ToInt(); i++) pool.Add(items[i]);
            return pool.Last(size);
        }

        public static Slice<Name> Copy(this Pool<Name> pool, Name* items, UIntPtr size)
        {
            for (int i = 0; i < size.ToInt(); i++) pool.Add(items[i]);
            return pool.Last(size);
        }

        public static Slice<ActorId> Copy(this Pool<ActorId> pool, ActorId* items, UIntPtr size)
        {
            for (int i = 0; i < size.ToInt(); i++) pool.Add(items[i]);
            return pool.Last(size);
        }
    }
}
