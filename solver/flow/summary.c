#include "solver/flow/summary.h"

void stirry_summary_clear(StirrySummary *summary)
{
    g_clear_pointer(&summary->map, stirry_map_unref);
    g_clear_pointer(&summary->newest, stirry_map_unref);
}

/* Returns the first `count` maps, borrowed, with the summary in place of those it stands for. */
static StirryChain shortened(const StirrySummary *summary, const StirryChain *chain, int count)
{
    StirryChain part = {0};
    for (int i = 0; i < count; i++)
        if (chain->maps[i] == summary->newest)
            part = (StirryChain){1, {summary->map}};
        else
            part.maps[part.count++] = chain->maps[i];
    return part;
}

void stirry_summary_attach(StirrySummary *summary, StirryMotion *motion, const StirryJob *job)
{
    const StirryChain *chain = &motion->chain;
    const int count = chain->count - 1;
    /* A newest map that restores older motion cannot simply be added to it. */
    if (count < 1 || stirry_map_channels(chain->maps[count]) == STIRRY_CHANNELS)
        return;
    if (count == 1 && stirry_map_channels(chain->maps[0]) == STIRRY_SHIFT_CHANNELS) {
        motion->summary = stirry_map_ref(chain->maps[0]);
        return;
    }
    if (summary->newest != chain->maps[count - 1]) {
        const StirryChain part = shortened(summary, chain, count);
        /* Coarser than a fold, so that it is made within one frame. */
        const float spacing = stirry_folded_spacing(2 * motion->width, 2 * motion->height);
        const StirrySummary next = {stirry_chain_summary(&part, spacing, job),
                                    stirry_map_ref(chain->maps[count - 1])};
        stirry_summary_clear(summary);
        *summary = next;
    }
    motion->summary = stirry_map_ref(summary->map);
}
