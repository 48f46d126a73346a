/* A fluid with the arrays that tests and benchmarks talk to it through. */
#pragma once

#include "solver/base/maths.h"
#include "solver/fluid/fluid.h"

#define STEP (1 / 60.f)

typedef struct {
    StirryFluid *fluid;
    StirryJob job;
    int width, height, count;
    float *u, *v, *mobility, *dye;
} Tank;

/* Runs the statement that follows for each cell `i`, which is at `x`,`y`. */
#define EACH_CELL(tank)                             \
    for (int y = 0, i = 0; y < (tank)->height; y++) \
        for (int x = 0; x < (tank)->width; x++, i++)

/* Returns a free fluid at rest on one thread. A time step of 0 stands for STEP. */
Tank *tank_new(StirryFluidDef def);
void tank_free(Tank *tank);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tank, tank_free)

/* These two add walls. */
void tank_add_disc(Tank *tank, float centre_x, float centre_y, float radius);
void tank_add_line_art(Tank *tank, uint32_t seed, int lines);
/* Adds the velocity in `u` and `v`, and projects. */
void tank_push(Tank *tank);
/* Pushes with random eddies, six to the longer side, whose fastest parts have about `speed`. */
void tank_stir(Tank *tank, uint32_t seed, float speed);
/* Takes steps, and reads the velocity into `u` and `v`. */
void tank_run(Tank *tank, StirryFluidMaterial material, int steps);
/* Returns the root mean square of the fluid's speed. */
double tank_speed(Tank *tank);
