/* A boosted cascade of local binary patterns (Liao and others, 2007) for upright, frontal faces. */
#pragma once

#include <stdint.h>

enum { STIRRY_FACE_WINDOW = 45 }; /* pixels; it spans a face from brows to chin */

/* Compares eight boxes with the one that they surround, clockwise from the top left, for a byte. */
typedef struct {
    uint8_t x, y, width, height; /* of the top left box */
    float if_listed, if_not;
    uint32_t listed[8]; /* a bit for each value of the byte */
} StirryFaceTest;

/* A window goes on if the votes of the stage's tests, which follow the last stage's, reach `pass`.
 */
typedef struct {
    int tests; /* 0 after the last stage */
    float pass;
} StirryFaceStage;

extern const StirryFaceStage stirry_face_stages[];
extern const StirryFaceTest stirry_face_tests[];
