/* Part of DetectorP: what a mote remembers of its own sensor, and the bank's inputs made from it. */

/* Places among the bank's inputs. Those before SIGNED keep their signs. */
enum { MISS, RESIDUAL, OUTSIDE, LATELY = 6, GROWTH = 10, FIT, SIGNED = 19, SIZED = 27, RUN = SIZED };
enum { SIZE_MISS = SIGNED, SIZE_RESIDUAL, QUICK, UNPAID, MOTION, DISCORD };
enum { FIRST_INPUT_MEAN = 4, HIGH_RESIDUAL = 16, LOW_RESIDUAL, FREEZING = 3960 };

int16_t signals[SIZED], step;

OUT_OF_LINE int16_t outside(int16_t value) {
  return value - clamp(value, kept.lowest.part.whole, kept.highest.part.whole);
}

/* The distances from a ranking's near end, and from its far one. */
OUT_OF_LINE void fromEnds(int16_t *ends, int16_t value, const ranking_t *ranking) {
  ends[kept.mirrored] = value - ranking->low;
  ends[1 - kept.mirrored] = value - ranking->high;
}

/* How much better the error's growth since the jump fits a wrong gain than a fixed offset. */
OUT_OF_LINE int16_t gainFit() {
  int16_t warmth = kept.base - FREEZING, warming = estimates.middle - kept.base, growth, scaled;

  if (warmth <= 0)
    return 0;
  scaled = narrowed((uint32_t)times(size(kept.jump), size(warming)) / (uint16_t)warmth, 0, 8191);
  growth = clamp(signals[GROWTH], -8191, 8191);
  return size(growth) - size((kept.jump ^ warming) < 0 ? growth + scaled : growth - scaled);
}

OUT_OF_LINE void measure(int16_t expected) {
  step = own - kept.previous;
  if (step == 0) {
    countUp(&kept.run);
  } else {
    if (!kept.faulty)
      kept.longest = most(kept.longest, kept.run);
    kept.run = 0;
  }
  signals[SIZE_MISS] = signals[MISS] = own - kept.track;
  signals[SIZE_RESIDUAL] = signals[RESIDUAL] = own - expected;
  signals[QUICK] = own - estimates.middle;
  if (!kept.faulty && kept.health != HEALTH_SUSPECT)
    kept.mirrored = signals[RESIDUAL] + signals[QUICK] < 0;
  signals[OUTSIDE] = outside(own);
  fromEnds(signals + 4, own, &estimates); /* of which only the far end stays */
  fromEnds(signals + 3, own, &votes);
  signals[LATELY] = signals[RESIDUAL] - kept.means[3].part.whole;
  signals[7] = outside(expected);
  signals[8] = air - kept.means[0].part.whole;
  signals[9] = kept.owed;
  signals[GROWTH] = signals[QUICK] - kept.jump;
  signals[FIT] = (kept.mirrored ? -MARGIN : MARGIN) * gainFit();
  signals[12 + kept.mirrored] = kept.means[HIGH_RESIDUAL].part.whole;
  signals[13 - kept.mirrored] = kept.means[LOW_RESIDUAL].part.whole;
  fromEnds(signals + 14, step, &changes);
  signals[16] = signals[RESIDUAL] - kept.owed;
  signals[17] = expected - air;
  signals[18] = kept.jump;
  signals[UNPAID] = signals[MISS] + kept.owed;
  signals[MOTION] = motion;
  signals[DISCORD] = discord;
  signals[25] = kept.highest.part.whole - kept.lowest.part.whole;
  signals[26] = step;
}

const int16_t *const COUNTS[] = {
  &kept.run, &kept.longest, &kept.age, &kept.samples, &kept.missed, &voters, &distrusted,
};

void describe() {
  uint16_t knee = small() + 1, i;
  int16_t atKnee = lg(knee), atThreshold = lg(kept.threshold), *input = inputs;

  for (i = 0; i < SIGNED; i++) {
    int16_t found = lg(size(signals[i]) + knee) - atKnee;
    *input++ = (signals[i] < 0) == kept.mirrored ? found : -found;
  }
  for (; i < SIZED; i++)
    *input++ = lg(size(signals[i]) + 1) - atThreshold;
  for (i = 0; i < sizeof COUNTS / sizeof *COUNTS; i++)
    *input++ = lg(*COUNTS[i] + 1);
  *input++ = kept.faultType == FAULT_TYPE_NOISE ? UNITY : 0;
  for (i = FIRST_INPUT_MEAN; i < HIGH_RESIDUAL; i++)
    *input++ = kept.means[i].part.whole;
}

enum { ALWAYS = 7 };                        /* the means that follow faulty readings too */
enum { PEAK = 32, RISES = 1, FALLS = 2 }; /* the last two stand for a rate */

const struct {
  const int16_t *source;
  uint16_t leastRate;
} MEANS[DETECTOR_MEANS] = {
  {&air, SMOOTH},
  {&air, SLOW},
  {&air, 0},
  {&signals[RESIDUAL], SLOW},
  {&inputs[SIZE_MISS], FAST},
  {&inputs[MOTION], SMOOTH},
  {&inputs[MOTION], FAST},
  {&inputs[RUN], 0},
  {&inputs[SIZE_MISS], 0},
  {&inputs[SIZE_MISS], RISES},
  {&inputs[SIZE_RESIDUAL], 0},
  {&inputs[SIZE_RESIDUAL], RISES},
  {&inputs[QUICK], RISES},
  {&inputs[MOTION], 0},
  {&inputs[DISCORD], 0},
  {&inputs[RUN], RISES},
  {&signals[RESIDUAL], RISES},
  {&signals[RESIDUAL], FALLS},
};

OUT_OF_LINE void followMeans(uint16_t count, uint16_t even) {
  uint16_t i;
  for (i = 0; i < count; i++) {
    int16_t value = *MEANS[i].source;
    uint16_t rate = MEANS[i].leastRate;
    if (rate == (value > kept.means[i].part.whole ? RISES : FALLS))
      rate = even > FAST / PEAK ? FAST : PEAK * even;
    follow(&kept.means[i], value, faster(rate, even));
  }
}

void accept(uint16_t slow) {
  uint16_t rate = inLearning || kept.samples < DETECTOR_SETTLING ? FAST : slow;
  if (own < kept.lowest.part.whole)
    follow(&kept.lowest, own, rate);
  if (own > kept.highest.part.whole)
    follow(&kept.highest, own, rate);
  kept.accepted = own;
  countUp(&kept.samples);
}
