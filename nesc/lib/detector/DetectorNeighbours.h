/* Part of DetectorP: the neighbour table, and what it says of this mote's reading. */

enum { STALE = 3, SENSITIVITY = 56, STRONG = 32, NEVER_HEARD = 255 };

/* What one sample makes of a neighbour. `closeness` is 0 unless it votes. */
typedef struct {
  int16_t change, strength, vote, doubt;
  uint8_t moved, closeness;
  int16_t confidence;
} news_t;

news_t news[DETECTOR_MAX_HEARD];
ranking_t changes, estimates, votes;
int16_t motion, voters, distrusted, air, discord;

#define FOR_EACH_NEIGHBOUR(n, now) \
  for (n = kept.neighbours, now = news; now != news + DETECTOR_MAX_HEARD; n++, now++)

OUT_OF_LINE void giveSlot(uint16_t slot, uint16_t id) {
  detector_neighbour_t *n = &kept.neighbours[slot];
  memset(n, 0, sizeof *n);
  n->id = id;
  n->silence = NEVER_HEARD;
  kept.changeWeights[slot].all = 262144L * START[START_NOW];
  kept.changeWeights[DETECTOR_MAX_HEARD + slot].all = 262144L * START[START_EARLIER];
  kept.levelWeights[slot].all = kept.shares[slot] = 0;
}

OUT_OF_LINE void hear(const heard_t *heard) {
  detector_neighbour_t *n = kept.neighbours;
  uint16_t id = heard->id, reading = heard->reading;
  int16_t slot, spare = -1, longest = DETECTOR_SETTLING - 1;
  news_t *now;

  if (reading > DETECTOR_FULL_SCALE)
    return;
  for (slot = 0; slot < DETECTOR_MAX_HEARD && n->id != id; slot++, n++) {
    if (n->silence > longest) {
      longest = n->silence;
      spare = slot;
    }
  }
  if (slot == DETECTOR_MAX_HEARD) {
    if (spare < 0)
      return;
    giveSlot(slot = spare, id);
    n = &kept.neighbours[slot];
  }
  if (n->silence == 0)
    return;
  now = &news[slot];
  now->moved = n->silence == 1 && (n->health | heard->health) <= HEALTH_SUSPECT;
  now->change = reading - n->reading;
  now->strength = 4 * clamp(heard->rssi + SENSITIVITY, 0, STRONG);
  n->reading = reading;
  n->health = heard->health;
  n->silence = 0;
}

void hearAll(const observation_t *observation) {
  const heard_t *heard = observation->heard;
  int16_t left = least(observation->count, DETECTOR_MAX_HEARD);
  detector_neighbour_t *n;
  news_t *now;

  FOR_EACH_NEIGHBOUR(n, now) {
    n->silence = least(n->silence + 1, NEVER_HEARD);
    now->moved = now->strength = now->closeness = now->confidence = 0;
  }
  while (left--)
    hear(heard++);
}

int16_t leastDoubt, leastMismatch;

void survey() {
  uint16_t movers = 0, travel = 0;
  detector_neighbour_t *n;
  news_t *now;

  voters = distrusted = 0;
  leastDoubt = leastMismatch = 32767;
  rank(&changes, 0);
  FOR_EACH_NEIGHBOUR(n, now) {
    follow(&n->link, now->strength, SMOOTH);
    if (now->moved) {
      movers++;
      travel += quarters(now->change);
      if (n->health == HEALTH_TRUSTED) {
        rank(&changes, now->change);
        leastMismatch = least(leastMismatch, n->mismatch.part.whole);
        now->confidence = 1;
      }
    }
    if (n->silence > STALE || n->shared == 0)
      continue;
    if (n->health <= HEALTH_SUSPECT)
      rank(&estimates, onScale(n->reading + n->gap.part.whole));
    if (n->health != HEALTH_TRUSTED) {
      distrusted++;
      continue;
    }
    voters++;
    now->closeness = 1;
    now->doubt = n->spread.part.whole + 4 * most(DETECTOR_SETTLING - n->shared, 0);
    leastDoubt = least(leastDoubt, now->doubt);
    rank(&votes, now->vote = onScale(n->reading + n->offset.part.whole));
  }
  motion = movers ? travel / movers : 0;
  closeRanking(&changes, 0);
  closeRanking(&estimates, kept.accepted);
  closeRanking(&votes, kept.accepted);
}

/* The mean distance of the votes from `level`, in which closer neighbours count for more. */
OUT_OF_LINE int16_t distanceFrom(int16_t level) {
  uint32_t sum = 0;
  uint16_t total = 0;
  news_t *now;

  for (now = news; now != news + DETECTOR_MAX_HEARD; now++) {
    uint16_t weight = now->closeness * now->closeness;
    total += weight;
    sum += times(weight, size(now->vote - level));
  }
  return sum / total;
}

void poll() {
  news_t *now;

  air = kept.accepted;
  discord = 0;
  if (voters == 0)
    return;
  for (now = news; now != news + DETECTOR_MAX_HEARD; now++)
    if (now->closeness)
      now->closeness = most(likeness(leastDoubt, now->doubt), 1);
  air = distanceFrom(0);
  discord = distanceFrom(air);
}

OUT_OF_LINE void learnNeighbours(int16_t step) {
  detector_neighbour_t *n;
  news_t *now;

  FOR_EACH_NEIGHBOUR(n, now) {
    int16_t difference = own - n->reading;
    uint16_t even;
    if (n->silence | n->health)
      continue;
    if (n->shared)
      difference = n->gap.part.whole + bounded(difference - n->gap.part.whole);
    even = evenRate(n->shared);
    follow(&n->gap, difference, faster(even, FAST));
    follow(&n->offset, difference, slowRate(even, n->shared));
    follow(&n->spread, quarters(difference - n->offset.part.whole), even);
    if (now->moved)
      follow(&n->mismatch, quarters(step - now->change), SMOOTH);
    countUp(&n->shared);
  }
}
