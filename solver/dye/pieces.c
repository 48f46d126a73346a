#include "solver/dye/pieces.h"

#include "solver/dye/islands.h"

/* In cells: the fluid that a piece takes along, so that the maps are rigid out to its edge. */
static const float MARGIN = 3.5f;
static const float TICK = 1.f / STIRRY_TICKS_PER_SECOND;

enum { CONTACT_ROUNDS = 4 };

typedef struct {
    StirryPoint home, centre; /* of its mass, at the start and now */
    float angle, reach;
    float mass, inertia; /* in cells */
    StirryPoint velocity;
    float spin;
} Piece;

struct StirryPieces {
    StirryGrid shape;
    int *numbers; /* of the piece in each cell at the start, from 1 */
    int count;
    Piece all[];
};

/* A cell that a piece lies on. */
typedef struct {
    Piece *piece, *other; /* `other` lies there too, or is NULL */
    int cell;
} Hold;

StirryPieces *stirry_pieces_new(const StirryObstacles *selected, const StirryGrid *cells)
{
    g_autoptr(StirryGrid) covered = stirry_obstacles_coverage(selected, cells);
    g_autoptr(StirryGrid) nearness = stirry_grid_distance(covered, G_MINFLOAT);
    stirry_grid_scale(nearness, -cells->cells_per_unit.x);
    int count, *numbers = stirry_islands(nearness, -MARGIN, &count);
    StirryPieces *pieces = g_malloc0(sizeof *pieces + count * sizeof(Piece));
    *pieces = (StirryPieces){{cells->width, cells->height, cells->cells_per_unit}, numbers, count};
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < stirry_grid_count(cells); i++) {
            if (!numbers[i])
                continue;
            Piece *piece = &pieces->all[numbers[i] - 1];
            const StirryPoint at = stirry_grid_centre_of(cells, i), home = piece->home;
            if (pass == 0) {
                piece->mass++;
                piece->centre = piece->home =
                    (StirryPoint){stirry_mix(home.x, at.x, 1 / piece->mass),
                                  stirry_mix(home.y, at.y, 1 / piece->mass)};
            } else {
                piece->reach = stirry_max(piece->reach,
                                          stirry_distance(at, home) + 1 / cells->cells_per_unit.x);
            }
        }
    return pieces;
}

StirryPieces *stirry_pieces_copy(const StirryPieces *pieces)
{
    if (!pieces)
        return NULL;
    StirryPieces *copy = g_memdup2(pieces, sizeof *pieces + pieces->count * sizeof(Piece));
    copy->numbers = g_memdup2(pieces->numbers, stirry_grid_count(&pieces->shape) * sizeof(int));
    return copy;
}

void stirry_pieces_free(StirryPieces *pieces)
{
    if (pieces)
        g_free(pieces->numbers);
    g_free(pieces);
}

static void find_holds(StirryPieces *pieces, int number, Piece **owners, GArray *holds)
{
    const StirryGrid *shape = &pieces->shape;
    Piece *piece = &pieces->all[number - 1];
    const StirryPoint centre = piece->centre;
    const float cosine = stirry_cos(piece->angle), sine = stirry_sin(piece->angle),
                reach = piece->reach;
    const int first = stirry_grid_index(shape, (StirryPoint){centre.x - reach, centre.y - reach});
    const int last = stirry_grid_index(shape, (StirryPoint){centre.x + reach, centre.y + reach});
    for (int y = first / shape->width; y <= last / shape->width; y++)
        for (int x = first % shape->width; x <= last % shape->width; x++) {
            const StirryPoint at = stirry_grid_centre(shape, x, y);
            const float dx = at.x - centre.x, dy = at.y - centre.y;
            const StirryPoint was = {piece->home.x + cosine * dx + sine * dy,
                                     piece->home.y + cosine * dy - sine * dx};
            if (pieces->numbers[stirry_grid_index(shape, was)] != number)
                continue;
            const Hold hold = {piece, owners[y * shape->width + x], y * shape->width + x};
            owners[hold.cell] = piece;
            g_array_append_val(holds, hold);
        }
}

static StirryPoint arm_to(const Piece *piece, StirryPoint at)
{
    return (StirryPoint){at.x - piece->centre.x, at.y - piece->centre.y};
}

static StirryPoint velocity_at(const Piece *piece, StirryPoint at)
{
    const StirryPoint arm = arm_to(piece, at);
    return (StirryPoint){piece->velocity.x - piece->spin * arm.y,
                         piece->velocity.y + piece->spin * arm.x};
}

static void strike(Piece *piece, StirryPoint at, StirryPoint impulse)
{
    const StirryPoint arm = arm_to(piece, at);
    piece->velocity.x += impulse.x / piece->mass;
    piece->velocity.y += impulse.y / piece->mass;
    piece->spin += (arm.x * impulse.y - arm.y * impulse.x) / piece->inertia;
}

/* Returns how far the speed along `way` at a point changes with a blow there. */
static float give_of(const Piece *piece, StirryPoint at, StirryPoint way)
{
    const StirryPoint arm = arm_to(piece, at);
    const float lever = arm.x * way.y - arm.y * way.x;
    return 1 / piece->mass + lever * lever / piece->inertia;
}

/* Stops a piece from going further along `way` into another, or with NULL into an edge. */
static void collide(Piece *piece, Piece *other, StirryPoint at, StirryPoint way)
{
    const StirryPoint own = velocity_at(piece, at),
                      its = other ? velocity_at(other, at) : (StirryPoint){0};
    const float closing = stirry_max((own.x - its.x) * way.x + (own.y - its.y) * way.y, 0);
    const float blow = closing / (give_of(piece, at, way) + (other ? give_of(other, at, way) : 0));
    strike(piece, at, (StirryPoint){-blow * way.x, -blow * way.y});
    if (other)
        strike(other, at, (StirryPoint){blow * way.x, blow * way.y});
}

static void keep_apart(const StirryGrid *shape, Hold hold)
{
    const int x = hold.cell % shape->width, y = hold.cell / shape->width;
    const StirryPoint at = stirry_grid_centre(shape, x, y);
    if (x == 0 || x == shape->width - 1)
        collide(hold.piece, NULL, at, (StirryPoint){x ? 1 : -1, 0});
    if (y == 0 || y == shape->height - 1)
        collide(hold.piece, NULL, at, (StirryPoint){0, y ? 1 : -1});
    if (hold.other) {
        const StirryPoint way = arm_to(hold.piece, hold.other->centre);
        const float length = stirry_length(way.x, way.y) + 1e-9f;
        collide(hold.piece, hold.other, at, (StirryPoint){way.x / length, way.y / length});
    }
}

static void take_momentum(StirryPieces *pieces, const GArray *holds, const StirryBath *bath)
{
    const float cell = 1 / pieces->shape.cells_per_unit.x;
    const Hold *first = (const Hold *)holds->data;
    for (Piece *piece = pieces->all; piece < pieces->all + pieces->count; piece++) {
        piece->velocity = (StirryPoint){0};
        piece->spin = 0;
        piece->mass = 1e-3f;
        piece->inertia = cell * cell;
    }
    for (guint i = 0; i < holds->len; i++) {
        const StirryPoint arm =
            arm_to(first[i].piece, stirry_grid_centre_of(&pieces->shape, first[i].cell));
        first[i].piece->mass++;
        first[i].piece->inertia += arm.x * arm.x + arm.y * arm.y;
    }
    for (guint i = 0; i < holds->len; i++)
        strike(first[i].piece, stirry_grid_centre_of(&pieces->shape, first[i].cell),
               (StirryPoint){bath->velocity[0]->values[first[i].cell],
                             bath->velocity[1]->values[first[i].cell]});
}

void stirry_pieces_float(StirryPieces *pieces, StirryBath *bath)
{
    const StirryGrid *shape = &pieces->shape;
    Piece **owners = g_new0(Piece *, stirry_grid_count(shape));
    g_autoptr(GArray) holds = g_array_new(FALSE, FALSE, sizeof(Hold));
    for (int number = 1; number <= pieces->count; number++)
        find_holds(pieces, number, owners, holds);
    g_free((void *)owners);
    take_momentum(pieces, holds, bath);
    for (guint i = 0; i < CONTACT_ROUNDS * holds->len; i++)
        keep_apart(shape, g_array_index(holds, Hold, i % holds->len));

    g_autoptr(StirryGrid) u = stirry_grid_new_like(shape), v = stirry_grid_new_like(shape);
    for (guint i = 0; i < holds->len; i++) {
        const Hold hold = g_array_index(holds, Hold, i);
        const StirryPoint rigid = velocity_at(hold.piece, stirry_grid_centre_of(shape, hold.cell));
        float *across = &bath->velocity[0]->values[hold.cell],
              *down = &bath->velocity[1]->values[hold.cell];
        u->values[hold.cell] += rigid.x - *across;
        v->values[hold.cell] += rigid.y - *down;
        *across = rigid.x;
        *down = rigid.y;
    }
    stirry_bath_add(bath, u, v);
    for (Piece *piece = pieces->all; piece < pieces->all + pieces->count; piece++) {
        piece->centre.x += TICK * piece->velocity.x;
        piece->centre.y += TICK * piece->velocity.y;
        piece->angle = remainderf(piece->angle + TICK * piece->spin, 2 * STIRRY_PI);
    }
}
