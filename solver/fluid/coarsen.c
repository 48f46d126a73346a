#include "solver/fluid/coarsen.h"

/* A coarse face is two fine ones, and its nodes are twice as far apart. */
static const float coarse_share = 0.5f;

typedef struct {
    StirryLevel *fine, *coarse;
    StirryLayout coarse_grid;
    int *block;  /* of each fine node, as an index of the coarse grid; -1 if it takes no part */
    int *root;   /* a union-find forest in which a root is the lowest node of its tree */
    int *parent; /* the coarse node */
} Coarsening;

StirryLevel *stirry_level_new(const StirryLayout *layout)
{
    StirryLevel *level = g_new0(StirryLevel, 1);
    float **const planes[] = {&level->left,     &level->up,     &level->anchor,
                              &level->mass,     &level->own,    &level->inverse_diagonal,
                              &level->solution, &level->source, &level->spare};
    level->layout = *layout;
    level->memory = stirry_planes_new(layout, planes, G_N_ELEMENTS(planes));
    level->links = g_array_new(FALSE, FALSE, sizeof(StirryLink));
    level->strays = g_array_new(FALSE, FALSE, sizeof(StirryStray));
    level->homes = g_array_new(FALSE, FALSE, sizeof(int));
    return level;
}

void stirry_level_free(StirryLevel *level)
{
    g_array_unref(level->links);
    g_array_unref(level->strays);
    g_array_unref(level->homes);
    g_free(level->memory);
    g_free(level);
}

void stirry_level_diagonal(const StirryLevel *level, float inertia, float *diagonal)
{
    const float *left = level->left, *up = level->up, *down = up + level->layout.pitch;
    const int count = level->layout.count;
#pragma omp simd
    for (int i = 0; i < count; i++)
        diagonal[i] =
            left[i] + left[i + 1] + up[i] + down[i] + level->anchor[i] + inertia * level->mass[i];
    for (guint i = 0; i < level->links->len; i++) {
        const StirryLink link = g_array_index(level->links, StirryLink, i);
        diagonal[link.a] += link.conductance;
        diagonal[link.b] += link.conductance;
    }
}

static int grid_count(const StirryLayout *layout)
{
    return layout->pitch * stirry_round_up(layout->height, 2);
}

static inline void for_each_link(Coarsening *work, void (*visit)(Coarsening *, StirryLink))
{
    const StirryLevel *fine = work->fine;
    const int count = grid_count(&fine->layout);
    for (int i = 0; i < count; i++) {
        if (fine->left[i] > 0)
            visit(work, (StirryLink){i - 1, i, fine->left[i]});
        if (fine->up[i] > 0)
            visit(work, (StirryLink){i - fine->layout.pitch, i, fine->up[i]});
    }
    for (guint i = 0; i < fine->links->len; i++)
        visit(work, g_array_index(fine->links, StirryLink, i));
}

static void find_blocks(Coarsening *work)
{
    const StirryLevel *fine = work->fine;
    const int pitch = fine->layout.pitch, on_grid = grid_count(&fine->layout);
    for (int y = 0; y * pitch < on_grid; y++)
        for (int x = 0; x < pitch; x++)
            work->block[y * pitch + x] = y / 2 * work->coarse_grid.pitch + x / 2;
    for (guint i = 0; i < fine->homes->len; i++)
        work->block[on_grid + i] = work->block[g_array_index(fine->homes, int, i)];
    stirry_level_diagonal(fine, 1, fine->spare);
    for (int i = 0; i < fine->layout.count; i++) {
        work->root[i] = i;
        if (fine->spare[i] == 0)
            work->block[i] = -1;
    }
}

static int root_of(const int *root, int node)
{
    while (root[node] != node)
        node = root[node];
    return node;
}

static inline void join_within_block(Coarsening *work, StirryLink link)
{
    if (work->block[link.a] != work->block[link.b])
        return;
    const int a = root_of(work->root, link.a), b = root_of(work->root, link.b);
    work->root[MAX(a, b)] = MIN(a, b);
}

/* Appends to `homes` the block of each coarse node that finds its place in the grid taken. */
static void choose_parents(Coarsening *work, GArray *homes)
{
    const StirryLevel *fine = work->fine;
    const int on_grid = grid_count(&fine->layout);
    g_autofree guint8 *taken = g_new0(guint8, work->coarse_grid.count);
    for (int i = 0; i < fine->layout.count; i++) {
        const int block = work->block[i];
        if (block < 0)
            continue;
        if (work->root[i] != i) {
            work->parent[i] = work->parent[work->root[i]];
        } else if (taken[block]) {
            work->parent[i] = work->coarse_grid.count + (int)homes->len;
            g_array_append_val(homes, block);
        } else {
            work->parent[i] = block;
            taken[block] = TRUE;
        }
        const StirryStray stray = {i, work->parent[i]};
        if (i >= on_grid || stray.parent != block)
            g_array_append_val(fine->strays, stray);
    }
}

static inline void add_to_coarse(Coarsening *work, StirryLink link)
{
    const int a = work->parent[link.a], b = work->parent[link.b];
    const StirryLink coarse = {MIN(a, b), MAX(a, b), coarse_share * link.conductance};
    if (a == b)
        return;
    if (coarse.b >= work->coarse_grid.count)
        g_array_append_val(work->coarse->links, coarse);
    else if (coarse.b - coarse.a == 1)
        work->coarse->left[coarse.b] += coarse.conductance;
    else
        work->coarse->up[coarse.b] += coarse.conductance;
}

static int compare_ends(const void *first, const void *second)
{
    const StirryLink *p = first, *q = second;
    return p->a != q->a ? p->a - q->a : p->b - q->b;
}

static void merge_parallel_links(GArray *array)
{
    g_array_sort(array, compare_ends);
    StirryLink *links = (StirryLink *)array->data;
    guint kept = 0;
    for (guint i = 0; i < array->len; i++)
        if (kept > 0 && compare_ends(&links[kept - 1], &links[i]) == 0)
            links[kept - 1].conductance += links[i].conductance;
        else
            links[kept++] = links[i];
    g_array_set_size(array, kept);
}

StirryLevel *stirry_level_coarsen(StirryLevel *fine)
{
    const int count = fine->layout.count;
    StirryLayout layout = {(fine->layout.width + 1) / 2, (fine->layout.height + 1) / 2};
    layout.pitch = stirry_round_up(layout.width, STIRRY_LANES);
    layout.count = grid_count(&layout);
    g_autofree int *indices = g_new0(int, 3 * (size_t)count);
    Coarsening work = {fine, NULL, layout, indices, indices + count, indices + 2 * count};
    g_autoptr(GArray) homes = g_array_new(FALSE, FALSE, sizeof(int));
    find_blocks(&work);
    for_each_link(&work, join_within_block);
    choose_parents(&work, homes);

    layout.count += stirry_round_up((int)homes->len, STIRRY_LANES);
    StirryLevel *coarse = work.coarse = stirry_level_new(&layout);
    g_array_append_vals(coarse->homes, homes->data, homes->len);
    for (int i = 0; i < count; i++)
        if (work.block[i] >= 0) {
            coarse->anchor[work.parent[i]] += coarse_share * fine->anchor[i];
            coarse->mass[work.parent[i]] += fine->mass[i];
        }
    for_each_link(&work, add_to_coarse);
    merge_parallel_links(coarse->links);
    return coarse;
}
