#ifndef DETECTOR_STATE_H
#define DETECTOR_STATE_H

/* The names and the order are those of docs/reference/detector-arithmetic.md. */

enum {
  DETECTOR_FULL_SCALE = 16383,
  DETECTOR_SETTLING = 32,
  DETECTOR_MEMORY = 4095,
  DETECTOR_WINDOW = 8,
  DETECTOR_NEW_ENTRIES = 4,
  DETECTOR_CHANGE_INPUTS = 2 * DETECTOR_MAX_HEARD + 2,
  DETECTOR_LEVEL_INPUTS = DETECTOR_MAX_HEARD + 3,
  DETECTOR_MEANS = 18,
  DETECTOR_MEMORIES = 8,
};

/* A number in 65536ths. The MSP430 is little-endian, so its whole part needs no shift. */
typedef union detector_fine {
  int32_t all;
  struct {
    uint16_t fraction;
    int16_t whole;
  } part;
} detector_fine_t;

typedef struct detector_neighbour {
  uint16_t id;
  int16_t reading, health, silence, shared;
  detector_fine_t link, mismatch, gap, offset, spread;
} detector_neighbour_t;

/* All that outlasts a sample. Every field is one word or two, so there is no padding. */
typedef struct detector_state {
  detector_neighbour_t neighbours[DETECTOR_MAX_HEARD];

  detector_fine_t changeWeights[DETECTOR_CHANGE_INPUTS], levelWeights[DETECTOR_LEVEL_INPUTS];
  int16_t shares[DETECTOR_MAX_HEARD], output, error;

  uint16_t learning;
  int16_t threshold, samples, missed, run, longest, age;
  int16_t previous, accepted, track, jump, owed, base, faulty, mirrored;
  detector_fine_t lowest, highest, means[DETECTOR_MEANS];

  int16_t memories[DETECTOR_MEMORIES];

  int16_t before, stir, hold;

  int16_t health, faultType, count, added, silent;
  int16_t errors[DETECTOR_WINDOW], entries[DETECTOR_NEW_ENTRIES][DETECTOR_WINDOW];
} detector_state_t;

#endif
