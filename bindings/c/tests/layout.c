// Prints the size of each struct. On a 64-bit platform they must be these for ever.

#include <stdio.h>

#include "loiter.h"

#define SIZE(Type, bytes) \
    _Static_assert(sizeof(void *) != 8 || sizeof(Type) == bytes, #Type " has changed"); \
    printf(#Type " %zu\n", sizeof(Type))

int main(void) {
    SIZE(LoiterBuild, 32);
    SIZE(LoiterSite, 8);
    SIZE(LoiterClock, 16);
    SIZE(LoiterVector, 24);
    SIZE(LoiterValue, 16);
    SIZE(LoiterModifier, 24);
    SIZE(LoiterEvent, 96);
    SIZE(LoiterContents, 32);
    SIZE(LoiterActorInfo, 80);
    SIZE(LoiterPropInfo, 40);
    SIZE(LoiterLocationInfo, 72);
    SIZE(LoiterVacancy, 72);
    SIZE(LoiterTerm, 24);
    SIZE(LoiterFact, 40);
    SIZE(LoiterAppraisal, 32);
    SIZE(LoiterMood, 24);
    SIZE(LoiterBuffer, 16);
    SIZE(LoiterAdjustment, 32);
    SIZE(LoiterReport, 16);
    SIZE(LoiterRenewal, 16);
    SIZE(LoiterRestored, 64);
    SIZE(LoiterTimeOfDay, 24);
    SIZE(LoiterRoutineInfo, 32);
    SIZE(LoiterUnderWay, 40);
    SIZE(LoiterPlanStep, 32);
    SIZE(LoiterVariable, 24);
    SIZE(LoiterLine, 32);
    SIZE(LoiterBinding, 24);
    SIZE(LoiterObstacle, 40);
    SIZE(LoiterRefusal, 16);
    SIZE(LoiterExplanation, 120);
    SIZE(LoiterReplayStep, 32);
    return 0;
}
