/* Part of DetectorP: the alarm, and the entries that it adds for faults the bank does not know. */

enum { RADIUS = 24 };

/* Turns the window's errors into sixteenths of the largest, and finds or adds an entry like them. */
OUT_OF_LINE uint8_t newEntry() {
  int16_t *error, *const end = kept.errors + DETECTOR_WINDOW, *entry = kept.entries[0];
  int16_t peak = 1, height = 1, nearest = -1, shortest = RADIUS + 1, number;

  for (error = kept.errors; error != end; error++)
    if (size(*error) > height)
      height = size(peak = *error);
  for (error = kept.errors; error != end; error++) {
    int16_t part = (uint16_t)size(*error) / (uint16_t)((height >> 4) + 1);
    *error = (*error ^ peak) < 0 ? -part : part;
  }
  for (number = 0; number < least(kept.added, DETECTOR_NEW_ENTRIES); number++) {
    int16_t distance = 0;
    for (error = kept.errors; error != end; error++)
      distance += size(*error - *entry++);
    if (distance < shortest) {
      shortest = distance;
      nearest = number;
    }
  }
  if (nearest < 0) {
    nearest = kept.added & (DETECTOR_NEW_ENTRIES - 1);
    if (++kept.added == 2 * DETECTOR_NEW_ENTRIES)
      kept.added = DETECTOR_NEW_ENTRIES;
    memcpy(kept.entries[nearest], kept.errors, sizeof kept.errors);
  }
  return FAULT_TYPE_FIRST_NEW + nearest;
}

/* Where the air has moved enough, the error's growth tells a gain from an offset. */
uint8_t nameOfFault() {
  int16_t fit = lg((uint16_t)size(signals[FIT]) / MARGIN + 1) - lg(kept.threshold);

  if (likeliestFault == NAME_UNKNOWN)
    return newEntry();
  if ((likeliestFault == FAULT_TYPE_OFFSET || likeliestFault == FAULT_TYPE_GAIN) &&
      fit > kept.means[PEAK_MISS].part.whole)
    return inputs[FIT] > 0 ? FAULT_TYPE_GAIN : FAULT_TYPE_OFFSET;
  return likeliestFault;
}

/* Gives the change. */
OUT_OF_LINE uint8_t advanceAlarm(bool faulty, bool failed) {
  uint8_t change = CHANGE_NONE;

  if (kept.health == HEALTH_TRUSTED) {
    if (!faulty)
      return CHANGE_NONE;
    kept.health = HEALTH_SUSPECT;
    kept.count = kept.silent = 0;
    change = CHANGE_RAISED;
  }
  if (kept.health == HEALTH_BROKEN) {
    kept.count = faulty ? 0 : kept.count + 1;
    if (kept.count < DETECTOR_WINDOW)
      return CHANGE_NONE;
    kept.health = HEALTH_TRUSTED;
    return CHANGE_CLEARED;
  }
  kept.silent |= failed;
  kept.errors[kept.count++] = failed ? 0 : signals[QUICK];
  if (!faulty && !kept.silent && (atEvent || likelierNone)) {
    kept.health = HEALTH_TRUSTED;
    return CHANGE_WITHDRAWN;
  }
  if (kept.count < DETECTOR_WINDOW)
    return change;
  kept.faultType = kept.silent ? FAULT_TYPE_DROPOUT : nameOfFault();
  kept.health = HEALTH_BROKEN;
  kept.count = 0;
  return CHANGE_CONFIRMED;
}
