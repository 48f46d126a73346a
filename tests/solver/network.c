/* The network's operations, against TensorFlow's definitions worked by hand. */
#include "solver/sight/network.h"

enum { SIDE = 32, LANES = STIRRY_NETWORK_LANES };

/* Runs steps on two channels, which hold each cell's column and row. Returns slot 1. */
static const StirryTensor *run(StirryTensors *tensors, const StirryNetworkStep *steps, int count,
                               const float *weights)
{
    const StirryJob job = stirry_job_default(0);
    stirry_tensor_reshape(tensors->slots, SIDE, SIDE, 2);
    memset(tensors->slots->values, 0, sizeof(float) * SIDE * SIDE * LANES);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            stirry_tensor_cell(tensors->slots, x, y)[0] = (float)x;
            stirry_tensor_cell(tensors->slots, x, y)[1] = (float)y;
        }
    stirry_network_run(&(StirryNetwork){steps, count, weights}, tensors, &job);
    return &tensors->slots[1];
}

static void a_stride_of_two_is_padded_at_the_end(void)
{
    float weights[1 + 9][LANES] = {{0.5f}};
    for (int tap = 1; tap <= 9; tap++)
        weights[tap][0] = 1;
    g_auto(StirryTensors) tensors = {0};
    const StirryNetworkStep step = {STIRRY_FILTER, STIRRY_LINEAR, 0, 0, 1, 2, 3, 2};
    const StirryTensor *sums = run(&tensors, &step, 1, *weights);
    g_assert_cmpint(sums->width, ==, SIDE / 2);
    g_assert_cmpfloat(*stirry_tensor_cell(sums, 0, 0), ==, 0.5f + 3 * (0 + 1 + 2));
    g_assert_cmpfloat(*stirry_tensor_cell(sums, 15, 15), ==, 0.5f + 2 * (30 + 31));
}

static void a_convolution_mixes_channels(void)
{
    const float weights[][LANES] = {{1}, {2}, {-3}};
    g_auto(StirryTensors) tensors = {0};
    const StirryNetworkStep step = {STIRRY_CONVOLVE, STIRRY_RECTIFY, 0, 0, 1, 1, 1, 1};
    const StirryTensor *mixed = run(&tensors, &step, 1, *weights);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            g_assert_cmpfloat(*stirry_tensor_cell(mixed, x, y), ==, MAX(1 + 2 * x - 3 * y, 0));
}

static void pooling_and_enlarging_keep_a_ramp(void)
{
    const StirryNetworkStep steps[] = {{STIRRY_POOL, STIRRY_LINEAR, 0, 0, 2, 2, 1, 2},
                                       {STIRRY_ENLARGE, STIRRY_LINEAR, 2, 2, 1, 2, 1, 1}};
    g_auto(StirryTensors) tensors = {0};
    const StirryTensor *ramp = run(&tensors, steps, 2, (float[LANES]){0});
    for (int x = 0; x < SIDE; x++)
        g_assert_cmpfloat(*stirry_tensor_cell(ramp, x, 7), ==, CLAMP(x + 0.5, 1, 31));
}

static void a_channel_is_scaled_by_its_mean(void)
{
    const StirryNetworkStep steps[] = {{STIRRY_AVERAGE, STIRRY_LINEAR, 0, 0, 2, 2, 1, 1},
                                       {STIRRY_SCALE, STIRRY_LINEAR, 0, 2, 3, 2, 1, 1},
                                       {STIRRY_ADD, STIRRY_LINEAR, 3, 0, 1, 2, 1, 1}};
    g_auto(StirryTensors) tensors = {0};
    const StirryTensor *scaled = run(&tensors, steps, 3, (float[LANES]){0});
    g_assert_cmpfloat(stirry_tensor_cell(scaled, 3, 20)[1], ==, 20 * 15.5 + 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/network/a-stride-of-two-is-padded-at-the-end",
                    a_stride_of_two_is_padded_at_the_end);
    g_test_add_func("/network/a-convolution-mixes-channels", a_convolution_mixes_channels);
    g_test_add_func("/network/pooling-and-enlarging-keep-a-ramp",
                    pooling_and_enlarging_keep_a_ramp);
    g_test_add_func("/network/a-channel-is-scaled-by-its-mean", a_channel_is_scaled_by_its_mean);
    return g_test_run();
}
