/* Part of DetectorP: the predictor's two units, which each mote trains for itself. */

enum { FLOOR = 16384, MAX_WEIGHT = 1024 };

typedef struct {
  detector_fine_t *weights;
  int16_t *inputs, *end;
} unit_t;

int16_t changeInputs[DETECTOR_CHANGE_INPUTS], levelInputs[DETECTOR_LEVEL_INPUTS];
const unit_t CHANGE_UNIT = {kept.changeWeights, changeInputs, changeInputs + DETECTOR_CHANGE_INPUTS};
const unit_t LEVEL_UNIT = {kept.levelWeights, levelInputs, levelInputs + DETECTOR_LEVEL_INPUTS};

OUT_OF_LINE int16_t outputOf(const unit_t *unit, int16_t low, int16_t high) {
  const detector_fine_t *weight = unit->weights;
  const int16_t *input;
  int32_t sum = 128;

  for (input = unit->inputs; input != unit->end; input++)
    sum += times(weight++->part.whole, *input);
  return narrowed(sum >> 8, low, high);
}

/* One step of normalised least mean squares. */
OUT_OF_LINE void adjustWeights(const unit_t *unit, int16_t error, uint16_t rate) {
  detector_fine_t *weight = unit->weights;
  const int16_t *input;
  int32_t power = FLOOR, gain;

  for (input = unit->inputs; input != unit->end; input++)
    power += times(*input, *input);
  gain = ((uint32_t)size(error) << 16) / power * rate >> 8;
  if (error < 0)
    gain = -gain;
  for (input = unit->inputs; input != unit->end; input++, weight++) {
    weight->all += gain * *input;
    weight->part.whole = clamp(weight->part.whole, -MAX_WEIGHT, MAX_WEIGHT);
  }
}

/* The change to expect in the reading. */
OUT_OF_LINE int16_t predictChange() {
  int16_t low = most(2 * clamp(changes.middle, -MAX_STEP, 0) - small(), -MAX_STEP);
  int16_t high = least(2 * clamp(changes.middle, 0, MAX_STEP) + small(), MAX_STEP);
  int16_t *input = changeInputs, *share = kept.shares;
  uint16_t total = 0;
  detector_neighbour_t *n;
  news_t *now;

  FOR_EACH_NEIGHBOUR(n, now) {
    if (now->confidence) {
      uint16_t agreement = likeness(leastMismatch, n->mismatch.part.whole);
      total += now->confidence = most(n->link.part.whole * agreement * agreement >> 8, 1);
    }
  }
  total = evenRate(total);
  for (now = news; now != news + DETECTOR_MAX_HEARD; now++, input++, share++) {
    input[DETECTOR_MAX_HEARD] = *share;
    *input = *share = times(clamp(now->change, low, high), now->confidence * total >> 8) >> 4;
  }
  changeInputs[2 * DETECTOR_MAX_HEARD] = kept.output;
  changeInputs[2 * DETECTOR_MAX_HEARD + 1] = kept.error;
  kept.output = outputOf(&CHANGE_UNIT, 16 * low, 16 * high);
  kept.error = 0;
  return (kept.output + 8) >> 4;
}

/* The reading to expect, from the neighbours' alone. */
OUT_OF_LINE int16_t predictLevel() {
  int16_t *input = levelInputs;
  news_t *now;

  if (voters == 0)
    return air;
  for (now = news; now != news + DETECTOR_MAX_HEARD; now++)
    *input++ = times(now->vote - air, now->closeness) >> 5;
  input[0] = (air - kept.means[0].part.whole) >> 2;
  input[1] = (air - kept.means[1].part.whole) >> 2;
  input[2] = (air - kept.means[2].part.whole) >> 2;
  return air + outputOf(&LEVEL_UNIT, -air, DETECTOR_FULL_SCALE - air);
}

void learnChange(int16_t step) {
  kept.error = bounded(16 * clamp(step, -MAX_STEP, MAX_STEP) - kept.output);
  adjustWeights(&CHANGE_UNIT, kept.error, SLOW * START[START_RATE]);
}

void learnLevel(int16_t residual, uint16_t slow) {
  adjustWeights(&LEVEL_UNIT, bounded(residual), START[START_RATE] * (slow < SLOW ? slow : SLOW));
}
