#include "solver/sight/network.h"

#include "solver/base/maths.h"

enum { LANES = STIRRY_NETWORK_LANES, BLOCK = 4 };

typedef struct {
    StirryNetworkStep step;
    StirryTensor from, with, to;
    const float *biases, *weights;
    const float *blank; /* the cell that lies beyond the edges */
} Stepping;

void stirry_tensors_clear(StirryTensors *tensors)
{
    for (int i = 0; i < STIRRY_NETWORK_SLOTS; i++)
        g_aligned_free(tensors->slots[i].values);
}

void stirry_tensor_reshape(StirryTensor *tensor, int width, int height, int channels)
{
    const int depth = (channels + LANES - 1) / LANES * LANES;
    const size_t count = (size_t)width * height * depth;
    if (count > tensor->room) {
        g_aligned_free(tensor->values);
        tensor->values = g_aligned_alloc(count, sizeof(float), LANES * sizeof(float));
        tensor->room = count;
    }
    *tensor = (StirryTensor){width, height, channels, depth, tensor->values, tensor->room};
}

/* Finds the cells that make one of the result. As in TensorFlow, odd padding goes at the end. */
static inline void find_taps(const Stepping *work, int x, int y, const float **taps)
{
    const int side = work->step.side, stride = work->step.stride;
    const int left = x * stride - (side - stride) / 2, top = y * stride - (side - stride) / 2;
    for (int j = top; j < top + side; j++)
        for (int i = left; i < left + side; i++)
            *taps++ = i >= 0 && j >= 0 && i < work->from.width && j < work->from.height
                          ? stirry_tensor_cell(&work->from, i, j)
                          : work->blank;
}

/* Works on several cells at once, so that each weight is fetched less often and no sum waits. */
static inline void convolve(const Stepping *work, int first, int end)
{
    enum { MOST_TAPS = 25 };
    const int depth = work->to.depth, tap_count = work->step.side * work->step.side;
    const float *taps[BLOCK][MOST_TAPS];
    float *cells[BLOCK];
    for (int k = 0; k < BLOCK; k++) {
        const int cell = MIN(first + k, end - 1);
        find_taps(work, cell % work->to.width, cell / work->to.width, taps[k]);
        cells[k] = work->to.values + (size_t)cell * depth;
    }
    for (int lane = 0; lane < depth; lane += LANES) {
        float sums[BLOCK][LANES];
        const float *weights = work->weights + lane;
        for (int k = 0; k < BLOCK; k++)
            memcpy(sums[k], work->biases + lane, sizeof sums[k]);
        for (int tap = 0; tap < tap_count; tap++)
            if (work->step.operation == STIRRY_FILTER) {
#pragma omp simd
                for (int i = 0; i < LANES; i++)
                    for (int k = 0; k < BLOCK; k++)
                        sums[k][i] += taps[k][tap][lane + i] * weights[i];
                weights += depth;
            } else {
                for (int channel = 0; channel < work->from.channels; channel++, weights += depth)
#pragma omp simd
                    for (int i = 0; i < LANES; i++)
                        for (int k = 0; k < BLOCK; k++)
                            sums[k][i] += taps[k][tap][channel] * weights[i];
            }
        for (int k = 0; k < BLOCK; k++)
            memcpy(cells[k] + lane, sums[k], sizeof sums[k]);
    }
}

static inline void add_share(float *restrict cell, const float *other, int depth, float share)
{
#pragma omp simd
    for (int i = 0; i < depth; i++)
        cell[i] += share * other[i];
}

static inline void enlarge(const StirryTensor *from, int x, int y, float *restrict cell)
{
    const int near_x = x / 2, far_x = CLAMP(near_x + x % 2 * 2 - 1, 0, from->width - 1);
    const int near_y = y / 2, far_y = CLAMP(near_y + y % 2 * 2 - 1, 0, from->height - 1);
    add_share(cell, stirry_tensor_cell(from, near_x, near_y), from->depth, 9 / 16.f);
    add_share(cell, stirry_tensor_cell(from, far_x, near_y), from->depth, 3 / 16.f);
    add_share(cell, stirry_tensor_cell(from, near_x, far_y), from->depth, 3 / 16.f);
    add_share(cell, stirry_tensor_cell(from, far_x, far_y), from->depth, 1 / 16.f);
}

static inline void pool(const StirryTensor *from, int x, int y, float *restrict cell)
{
    const float *above = stirry_tensor_cell(from, 2 * x, 2 * y),
                *below = stirry_tensor_cell(from, 2 * x, 2 * y + 1);
    const int depth = from->depth;
#pragma omp simd
    for (int i = 0; i < depth; i++)
        cell[i] = stirry_max(stirry_max(above[i], above[depth + i]),
                             stirry_max(below[i], below[depth + i]));
}

/* The operations that have no weights. The cell begins as zeros. */
static inline void combine(const Stepping *work, int x, int y, float *restrict cell)
{
    const StirryTensor *from = &work->from;
    const int count = from->width * from->height, depth = from->depth;
    switch (work->step.operation) {
    case STIRRY_ADD:
        add_share(cell, stirry_tensor_cell(from, x, y), depth, 1);
        add_share(cell, stirry_tensor_cell(&work->with, x, y), work->with.depth, 1);
        break;
    case STIRRY_SCALE:
#pragma omp simd
        for (int i = 0; i < depth; i++)
            cell[i] = stirry_tensor_cell(from, x, y)[i] * work->with.values[i];
        break;
    case STIRRY_AVERAGE:
        for (int i = 0; i < count; i++)
            add_share(cell, stirry_tensor_cell(from, i, 0), depth, 1 / (float)count);
        break;
    case STIRRY_POOL:
        pool(from, x, y, cell);
        break;
    default:
        enlarge(from, x, y, cell);
    }
}

static inline void activate(const StirryNetworkStep *step, float *values, int count)
{
    if (step->activation == STIRRY_RECTIFY)
        for (int i = 0; i < count; i++)
            values[i] = stirry_max(values[i], 0);
    if (step->activation == STIRRY_SWISH)
        for (int i = 0; i < count; i++)
            values[i] *= stirry_unit(values[i] * (1 / 6.f) + 0.5f);
    /* Limited, so that nothing after it is slowed by subnormal numbers. */
    if (step->activation == STIRRY_LOGISTIC)
        for (int i = 0; i < count; i++)
            values[i] = 1 / (1 + stirry_exp(stirry_min(-values[i], 20)));
}

STIRRY_KERNEL(step_rows, Stepping)
{
    const int width = work->to.width, count = (end - begin) * width * work->to.depth;
    float *values = stirry_tensor_cell(&work->to, 0, begin);
    if (work->step.operation <= STIRRY_FILTER) {
        for (int cell = begin * width; cell < end * width; cell += BLOCK)
            convolve(work, cell, end * width);
    } else {
        memset(values, 0, count * sizeof *values);
        for (int y = begin; y < end; y++)
            for (int x = 0; x < width; x++)
                combine(work, x, y, stirry_tensor_cell(&work->to, x, y));
    }
    activate(&work->step, values, count);
}

static int side_after(const StirryNetworkStep *step, int side)
{
    if (step->operation == STIRRY_AVERAGE)
        return 1;
    return step->operation == STIRRY_ENLARGE ? 2 * side : side / step->stride;
}

void stirry_network_run(const StirryNetwork *network, StirryTensors *tensors, const StirryJob *job)
{
    for (const StirryNetworkStep *step = network->steps; step < network->steps + network->count;
         step++) {
        const StirryTensor *from = &tensors->slots[step->from];
        StirryTensor *to = &tensors->slots[step->to];
        stirry_tensor_reshape(to, side_after(step, from->width), side_after(step, from->height),
                              step->channels);
        g_autofree float *blank = g_new0(float, from->depth);
        const float *biases = network->weights + step->first_weight;
        const Stepping work = {
            *step, *from, tensors->slots[step->with], *to, biases, biases + to->depth, blank};
        const int products = to->width * to->depth * step->side * step->side *
                             (step->operation == STIRRY_CONVOLVE ? from->channels : 4);
        stirry_run(job, &step_rows, &work, to->height, stirry_cheap_rows(products / 6));
    }
}
