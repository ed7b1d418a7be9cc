/* Part of DetectorP: integer helpers. Calls take less ROM than clang's copies of them. */

enum { FAST = 16384, SMOOTH = 4096, SLOW = 256, PATIENCE = 4, MAX_STEP = 1000, MARGIN = 4 };

int16_t least(int16_t a, int16_t b) { return a < b ? a : b; }

int16_t most(int16_t a, int16_t b) { return a > b ? a : b; }

OUT_OF_LINE int16_t size(int16_t value) {
  if (value >= 0)
    return value;
  asm volatile(""); /* or clang would avoid the branch, with 11 instructions */
  return -value;
}

OUT_OF_LINE int16_t sizeUpTo(int16_t value, int16_t limit) { return least(size(value), limit); }

OUT_OF_LINE int16_t clamp(int16_t value, int16_t low, int16_t high) {
  return least(most(value, low), high);
}

OUT_OF_LINE int16_t narrowed(int32_t value, int16_t low, int16_t high) {
  if (value != (int16_t)value)
    return value < 0 ? low : high;
  return clamp(value, low, high);
}

OUT_OF_LINE int16_t small() { return (uint16_t)kept.threshold / MARGIN; }

OUT_OF_LINE int16_t bounded(int16_t error) {
  return clamp(error, -MARGIN * kept.threshold, MARGIN * kept.threshold);
}

OUT_OF_LINE int16_t onScale(int16_t value) { return clamp(value, 0, DETECTOR_FULL_SCALE); }

OUT_OF_LINE void countUp(int16_t *count) {
  if (*count < DETECTOR_MEMORY)
    ++*count;
}

OUT_OF_LINE int32_t times(int16_t a, int16_t b) {
  detector_fine_t product;
  atomic {
    MPYS = a;
    OP2 = b;
    product.part.fraction = RESLO;
    product.part.whole = RESHI;
  }
  return product.all;
}

OUT_OF_LINE void follow(detector_fine_t *mean, int16_t value, uint16_t rate) {
  int16_t difference = value - mean->part.whole;
  if (difference < 0)
    mean->part.whole -= rate; /* the multiplier takes it as 65536 more than it is */
  atomic {
    RESLO = mean->part.fraction;
    RESHI = mean->part.whole;
    MAC = difference;
    OP2 = rate;
    mean->part.fraction = RESLO;
    mean->part.whole = RESHI;
  }
}

OUT_OF_LINE uint16_t evenRate(uint16_t count) { return 65535u / (count + 1); }

uint16_t faster(uint16_t a, uint16_t b) { return a > b ? a : b; }

OUT_OF_LINE uint16_t slowRate(uint16_t even, int16_t count) {
  if (inLearning || count < DETECTOR_SETTLING)
    return even;
  return faster(even / PATIENCE, 65535u / (DETECTOR_MEMORY + 1));
}

/* 256 for each doubling, and straight lines between. `value` is at least 1. */
OUT_OF_LINE int16_t lg(uint16_t value) {
  int16_t whole = 15 * 256;
  if (value < 256) {
    value <<= 8;
    whole = 7 * 256;
  }
  for (; (int16_t)value > 0; value <<= 1)
    whole -= 256;
  return whole + (value << 1 >> 8);
}

OUT_OF_LINE uint16_t likeness(uint16_t best, uint16_t own) { return 16 * (best + 4) / (own + 4); }

OUT_OF_LINE int16_t quarters(int16_t distance) { return 4 * sizeUpTo(distance, MAX_STEP); }

typedef struct {
  int16_t low, high, middle;
  int16_t count, values[DETECTOR_MAX_HEARD + 1];
} ranking_t;

OUT_OF_LINE void rank(ranking_t *ranking, int16_t value) {
  int16_t *place = ranking->values + ranking->count++;
  for (; place != ranking->values && place[-1] > value; place--)
    place[0] = place[-1];
  *place = value;
}

OUT_OF_LINE void closeRanking(ranking_t *ranking, int16_t towards) {
  uint16_t last;
  if (ranking->count == 0)
    rank(ranking, towards);
  last = ranking->count - 1;
  ranking->count = 0;
  ranking->low = ranking->values[0];
  ranking->high = ranking->values[last];
  ranking->middle = clamp(towards, ranking->values[last / 2], ranking->values[(last + 1) / 2]);
}
