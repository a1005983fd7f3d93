using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Loiter;

/// <summary>The wrapper says what loiter.h says.</summary>
sealed class Header : Stall
{
    static readonly Assembly Package = typeof(LoiterWorld).Assembly;

    readonly string header = Regex.Replace(File.ReadAllText("loiter.h"), "//.*", "");

    public void EveryFunctionIsImportedWithAllItsParameters()
    {
        var imported = Package.GetType("Loiter.Native").GetMethods().Where(it => it.Name.StartsWith("loiter_"));
        var declared = Matches(@"(?m)^(?!static)\w[\w ]* \*?(loiter_\w+)\(([^)]*)\);")
            .Select(it => $"{it[1]} {(it[2] == "void" ? 0 : it[2].Split(',').Length)}");
        ExpectTheSame(declared, imported.Select(it => $"{it.Name} {it.GetParameters().Length}"));
    }

    public void EveryEnumHasTheSameValues()
    {
        var enums = Matches(@"(?m)^enum Loiter(\w+)").Select(it => Package.GetType("Loiter." + it[1]));
        var wrapped =
            enums.SelectMany(type => Enum.GetValues(type).Cast<Enum>().Select(it => $"{type.Name}{it} {it:D}"));
        var declared = Matches(@"LOITER_(\w+) = (\d+),").Select(it => $"{it[1].Replace("_", "")} {it[2]}");
        ExpectTheSame(declared, wrapped.Select(it => it.ToUpperInvariant()));
    }

    /// <summary>The file comes from layout.c, which also pins the numbers.</summary>
    public void EveryStructHasTheSameSize()
    {
        var declared = Matches(@"typedef struct Loiter(\w+) \{").Select(it => it[1]).Select(name =>
        {
            Type type = Package.GetType("Loiter.Raw" + name) ?? Package.GetType("Loiter." + name) ?? typeof(Vec3);
            return $"Loiter{name} {Marshal.SizeOf(type)}";
        });
        ExpectTheSame(declared, File.ReadAllLines("sizes.txt"));
    }

    IEnumerable<string[]> Matches(string pattern) =>
        Regex.Matches(header, pattern).Cast<Match>()
            .Select(it => it.Groups.Cast<Group>().Select(g => g.Value).ToArray());

    static void ExpectTheSame(IEnumerable<string> left, IEnumerable<string> right)
    {
        var different = new HashSet<string>(left);
        Expect(different.Count > 10);
        different.SymmetricExceptWith(right);
        if (different.Count > 0) throw new Exception("On one side only: " + string.Join(", ", different));
    }
}
