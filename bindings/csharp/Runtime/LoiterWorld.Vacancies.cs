using System;

namespace Loiter
{
    /// <summary>A role that could take one more actor.</summary>
    public struct Vacancy
    {
        public LocationId Location { get; internal set; }
        /// <summary>Metres from the position that was asked about. 0 from Shortages.</summary>
        public double Distance { get; internal set; }
        /// <summary>The script that is playing there, or that could start.</summary>
        public Name Script { get; internal set; }
        public Name Role { get; internal set; }
        /// <summary>How many more it needs to reach its MIN.</summary>
        public int Needed { get; internal set; }
        /// <summary>How many more it has room for.</summary>
        public int Room { get; internal set; }
        /// <summary>If not, the scene starts once no role needs anyone.</summary>
        public bool IsPlaying { get; internal set; }
        public Slice<Name> RequiredTags { get; internal set; }
        public Slice<Name> ForbiddenTags { get; internal set; }
    }

    // Where there is room, for the game's own AI and its spawner.
    public sealed unsafe partial class LoiterWorld
    {
        readonly VacancyList vacancies = new VacancyList(), shortages = new VacancyList();

        /// <summary>The roles that an actor with these tags could take within range, nearest first.</summary>
        public Slice<Vacancy> Vacancies(Vec3 position, double range, Name[] tags = null)
        {
            fixed (Name* first = tags)
            {
                lock (resource)
                {
                    RawVacancy* found;
                    Native.loiter_world_vacancies(
                        Pointer, position, range, first, tags.Size(), &found, out UIntPtr count).Check();
                    return vacancies.Copy(found, count);
                }
            }
        }

        /// <summary>The roles that are below their MIN at a location.</summary>
        public Slice<Vacancy> Shortages(LocationId location)
        {
            lock (resource)
            {
                RawVacancy* found;
                Native.loiter_world_shortages(Pointer, location, &found, out UIntPtr count).Check();
                return shortages.Copy(found, count);
            }
        }
    }

    internal sealed unsafe class VacancyList
    {
        readonly Pool<Vacancy> vacancies = new Pool<Vacancy>();
        readonly Pool<Name> tags = new Pool<Name>();

        public Slice<Vacancy> Copy(RawVacancy* first, UIntPtr count)
        {
            vacancies.Clear();
            tags.Clear();
            for (RawVacancy* raw = first; raw < first + count.ToInt(); raw++)
            {
                vacancies.Add(new Vacancy
                {
                    Location = raw->Location,
                    Distance = raw->Distance,
                    Script = raw->Script,
                    Role = raw->Role,
                    Needed = (int)Math.Min(raw->Needed, int.MaxValue),
                    Room = (int)Math.Min(raw->Room, int.MaxValue),
                    IsPlaying = raw->IsPlaying != 0,
                    RequiredTags = tags.Copy(raw->RequiredTags, raw->RequiredTagCount),
                    ForbiddenTags = tags.Copy(raw->ForbiddenTags, raw->ForbiddenTagCount),
                });
            }
            return vacancies.Last(count);
        }
    }
}
