/* Runs a small convolutional network. GIMP ships no library for this, and none would give the same
 * bits on every processor. tabulate.py makes the tables. */
#pragma once

#include "solver/base/job.h"

enum { STIRRY_NETWORK_SLOTS = 8, STIRRY_NETWORK_LANES = 16 };

/* Cells in rows. Each has `depth` floats: its channels, and unused ones up to a whole of lanes. */
typedef struct {
    int width, height, channels, depth;
    float *values;
    size_t room;
} StirryTensor;

typedef struct {
    enum {
        STIRRY_CONVOLVE,
        STIRRY_FILTER, /* convolves each channel by itself */
        STIRRY_ADD,
        STIRRY_SCALE,   /* by the one cell of `with` */
        STIRRY_AVERAGE, /* to one cell */
        STIRRY_POOL,    /* the greatest of each 2 × 2 */
        STIRRY_ENLARGE, /* to twice the size */
    } operation;
    enum { STIRRY_LINEAR, STIRRY_RECTIFY, STIRRY_SWISH, STIRRY_LOGISTIC } activation;
    int from, with, to; /* slots */
    int channels, side, stride;
    int first_weight; /* a cell of biases, then one for each tap, or each channel of each tap */
} StirryNetworkStep;

typedef struct {
    const StirryNetworkStep *steps;
    int count;
    const float *weights;
    int results[2]; /* slots */
} StirryNetwork;

extern const StirryNetwork stirry_face_network, stirry_figure_network;

/* Begins as zeros. A network's input is slot 0. */
typedef struct {
    StirryTensor slots[STIRRY_NETWORK_SLOTS];
} StirryTensors;

void stirry_tensors_clear(StirryTensors *tensors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StirryTensors, stirry_tensors_clear)

/* Leaves the values undefined. */
void stirry_tensor_reshape(StirryTensor *tensor, int width, int height, int channels);

static inline float *stirry_tensor_cell(const StirryTensor *tensor, int x, int y)
{
    return tensor->values + ((size_t)y * tensor->width + x) * tensor->depth;
}

/* The input's width and height must be multiples of 32. */
void stirry_network_run(const StirryNetwork *network, StirryTensors *tensors, const StirryJob *job);
