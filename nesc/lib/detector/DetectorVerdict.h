/* Part of DetectorP: the bank's verdict, and the few rules that bound it whatever its weights are. */

enum { RECENT_MISS = 4, USUAL_RUN = 7, USUAL_MISS, PEAK_MISS, PEAK_RESIDUAL = 11, USUAL_MOTION = 13 };
enum { SUDDEN = 896 };

#define SURE 98304L
#define MEAN(which) (kept.means[which].part.whole)

bool atEvent;

OUT_OF_LINE bool isPastThreshold(int16_t error) { return size(error) > kept.threshold; }

/* Whether the reading has come back by about the leap that its fault began with. */
OUT_OF_LINE bool isRepaid() { return size(signals[UNPAID]) < (uint16_t)size(kept.owed) / MARGIN; }

bool isSmooth() { return MEAN(PEAK_MISS) < -SUDDEN; }

/* Where honest differences are wide, an error that came very slowly may be the neighbours' own. */
bool hasCrept() {
  return !isPastThreshold(signals[LATELY]) && !isPastThreshold(signals[OUTSIDE]) &&
         bounded(signals[RESIDUAL]) == signals[RESIDUAL] && MEAN(PEAK_RESIDUAL) > -SUDDEN / MARGIN;
}

/* The verdict after a good reading. */
OUT_OF_LINE bool faultBegins(bool scored, bool sure) {
  int16_t span = size(signals[MISS]), allowance, unrest;
  bool young = kept.samples < DETECTOR_SETTLING, turns = (signals[MISS] ^ kept.jump) < 0, leaps, slight;

  if (kept.health == HEALTH_TRUSTED && span > small() && !turns)
    span += size(kept.jump);
  allowance = MARGIN * most(sizeUpTo(changes.middle, MAX_STEP) - small(), 0);
  allowance += least(kept.missed, DETECTOR_SETTLING) * small();
  leaps = span > kept.threshold + allowance;
  if (young || !(voters | distrusted) || hasCrept())
    slight = !leaps;
  else
    slight = !(isPastThreshold(span) || isPastThreshold(signals[RESIDUAL]) ||
               isPastThreshold(signals[QUICK]) || isPastThreshold(own - votes.middle));
  if (!leaps && kept.faultType != FAULT_TYPE_NOISE) {
    bool split = step && discord > small() && isSmooth();
    if (!sure && (split || (slight && kept.run < DETECTOR_SETTLING + DETECTOR_WINDOW)))
      scored = FALSE;
    if (slight && step && MEAN(USUAL_RUN) > SUDDEN) /* a coarse sensor, which flickers */
      scored = FALSE;
  }
  if (scored && slight) {
    if (kept.health != HEALTH_SUSPECT)
      findName();
    scored = step ? likeliestFault == FAULT_TYPE_NOISE && turns : likeliestFault == FAULT_TYPE_STUCK;
  }
  unrest = young ? MEAN(USUAL_MISS) + SUDDEN / MARGIN : most(MEAN(RECENT_MISS), MEAN(PEAK_MISS)) + SUDDEN;
  kept.hold = 0;
  return scored || (leaps && !kept.missed && inputs[SIZE_MISS] > unrest);
}

/* The verdict after a faulty reading. An offset is held where honest differences could hide it. */
OUT_OF_LINE bool faultLasts(bool scored, bool sure) {
  if ((kept.faultType != FAULT_TYPE_OFFSET && kept.faultType != FAULT_TYPE_GAIN) || !kept.owed ||
      isRepaid() || !voters || MEAN(PEAK_RESIDUAL) <= -SUDDEN)
    kept.hold = 0;
  else if (scored)
    kept.hold = least(kept.hold + PATIENCE * (sure || isSmooth()), DETECTOR_MEMORY);
  else if (kept.hold) {
    kept.hold--;
    return TRUE;
  }
  return scored;
}

/* Whether the neighbours have lately made a sharp move, and it accounts for most of this mote's. */
bool isEvent() {
  int16_t change;

  if (kept.stir)
    kept.stir--;
  else if (kept.health == HEALTH_TRUSTED)
    kept.before = kept.accepted;
  if (motion > 4 * small() && inputs[MOTION] > MEAN(USUAL_MOTION) + SUDDEN)
    kept.stir = DETECTOR_WINDOW;
  change = size(own - kept.before);
  return kept.stir && kept.health != HEALTH_BROKEN && change > kept.threshold &&
         change > 2 * size(signals[QUICK]);
}

/* Whether the reading has come to an end of the range as no air does. Real air does reach the bottom. */
bool isPinned() {
  int16_t excess = 0;

  if (own > DETECTOR_FULL_SCALE - MAX_STEP)
    excess = own - kept.highest.part.whole;
  if (own < MAX_STEP / MARGIN)
    excess = kept.accepted - own;
  return excess > most(kept.threshold, MAX_STEP);
}

bool isFaulty() {
  int32_t score = nextRow(units, OUTPUT_BLOCKS);
  bool found = score > (kept.faultType == FAULT_TYPE_NOISE ? -SURE : 0), sure = score > SURE;

  if (kept.health == HEALTH_SUSPECT)
    findName();
  found = kept.faulty ? faultLasts(found, sure) : faultBegins(found, sure);
  atEvent = isEvent();
  return (found && !atEvent) || isPinned();
}

#undef MEAN
#undef SURE
