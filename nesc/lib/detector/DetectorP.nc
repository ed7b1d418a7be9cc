#include <string.h>
#include "Detector.h"
#include "DetectorState.h"

/* motehil's build makes a header from the weights that it is given. Another build has these. */
#ifndef DETECTOR_WEIGHTS
#define DETECTOR_WEIGHTS "shipped.weights"
#endif

/**
 * Does the arithmetic of docs/reference/detector-arithmetic.md in stages, one task each, so that none holds
 * up the radio. The parts share one block of state, which the host can read, and so are included.
 */
module DetectorP {
  provides interface Detector;
  uses interface DetectorMarker as Marker;
}
implementation {
  enum { STATE_WORDS = sizeof(detector_state_t) / sizeof(uint16_t) };
  enum { MARK_BYTES = 8, START_RATE = 0, START_OUTPUT, START_NOW, START_EARLIER, START_BANK };

  const int8_t WEIGHTS[] = {
#include DETECTOR_WEIGHTS
  };

  detector_state_t kept;
  int16_t own; /* negative if it is absent or failed */
  bool inLearning;

#define OUT_OF_LINE __attribute__((noinline))
#define START (WEIGHTS + MARK_BYTES)

#include "DetectorMath.h"
#include "DetectorNeighbours.h"
#include "DetectorPredictor.h"
#include "DetectorBank.h"
#include "DetectorHistory.h"
#include "DetectorVerdict.h"
#include "DetectorAlarm.h"

  enum { IDLE, HEAR, SURVEY, PREDICT, MEASURE, DESCRIBE, THINK, DECIDE, LEARN_CHANGE, LEARN_LEVEL, LEARN };
  enum { ROWS_IN_A_TASK = 8, MAX_THRESHOLD = 2000 };

  const observation_t *observed;
  judgement_t result;
  uint8_t stage = IDLE, restarts;
  uint16_t row, even;
  bool faulty;

  void begin() {
    inLearning = kept.learning > 0;
    kept.learning -= inLearning;
    if (kept.previous < 0 && own >= 0) {
      kept.previous = kept.accepted = kept.track = kept.base = own;
      kept.lowest.part.whole = kept.highest.part.whole = own;
    }
    if (kept.health == HEALTH_TRUSTED)
      kept.faultType = FAULT_TYPE_NONE;
    faulty = named = atEvent = FALSE;
    result.verdict = VERDICT_NONE;
    result.change = CHANGE_NONE;
    hearAll(observed);
  }

  uint8_t predict() {
    int16_t change = predictChange();
    uint16_t prediction = READING_ABSENT;

    if (kept.previous >= 0) {
      kept.track = onScale(kept.track + change);
      if (!inLearning)
        prediction = kept.faulty ? estimates.middle : kept.track;
    }
    result.prediction = prediction;
    if (own >= 0)
      return MEASURE;
    countUp(&kept.missed);
    if (own != (int16_t)READING_ABSENT) {
      result.verdict = VERDICT_FAULTY;
      result.change = advanceAlarm(TRUE, TRUE);
    }
    return IDLE;
  }

  uint8_t think() {
    do {
      if (row < UNITS)
        findUnit(row);
      else
        updateMemory(row - UNITS);
      if (++row == UNITS + DETECTOR_MEMORIES)
        return DECIDE;
    } while (row % ROWS_IN_A_TASK);
    return THINK;
  }

  void decide() {
    bool leapt;

    if (!inLearning) {
      faulty = isFaulty();
      result.verdict = faulty ? VERDICT_FAULTY : VERDICT_GOOD;
    }
    leapt = isPastThreshold(signals[MISS]) && !(faulty && kept.faulty);
    if (isRepaid())
      kept.owed = 0;
    else if (leapt && faulty)
      kept.owed = signals[MISS];
    if (kept.health == HEALTH_TRUSTED || (kept.health != HEALTH_SUSPECT && leapt)) {
      kept.jump = signals[MISS];
      kept.base = estimates.middle;
      kept.age = 0;
    } else {
      countUp(&kept.age);
    }
    result.change = advanceAlarm(faulty, FALSE);
  }

  /* Does the work of one stage, and returns the next. */
  uint8_t advance() {
    switch (stage) {
    case HEAR:
      begin();
      return SURVEY;
    case SURVEY:
      survey();
      return PREDICT;
    case PREDICT:
      return predict();
    case MEASURE:
      poll();
      measure(predictLevel());
      return DESCRIBE;
    case DESCRIBE:
      describe();
      beginBank();
      row = 0;
      return inLearning ? DECIDE : THINK;
    case THINK:
      return think();
    case DECIDE:
      decide();
      return LEARN_CHANGE;
    case LEARN_CHANGE:
      even = evenRate(kept.samples);
      followMeans(faulty ? ALWAYS : DETECTOR_MEANS, even);
      if (!(faulty | named | kept.faulty | kept.missed))
        learnChange(step);
      kept.previous = kept.track = own;
      kept.faulty = faulty;
      kept.missed = 0;
      return faulty ? IDLE : LEARN_LEVEL;
    case LEARN_LEVEL:
      even = slowRate(even, kept.samples);
      if (voters && !named)
        learnLevel(signals[RESIDUAL], even);
      accept(even);
      return LEARN;
    default:
      learnNeighbours(step);
      return IDLE;
    }
  }

  task void work() {
    uint8_t finished = stage, next, restartsBefore = restarts;
    if (finished == IDLE)
      return;
    call Marker.begin(finished >= LEARN_CHANGE);
    next = advance();
    call Marker.end();
    if (finished < LEARN_CHANGE && (next == IDLE || next == LEARN_CHANGE)) {
      result.health = kept.health;
      result.fault_type = kept.faultType;
      signal Detector.judged(&result);
      if (restarts != restartsBefore)
        return;
    }
    stage = next;
    if (stage == IDLE)
      signal Detector.done();
    else
      post work();
  }

  command void Detector.restart(uint16_t learning, uint16_t threshold) {
    uint16_t slot;

    memset(&kept, 0, sizeof kept);
    for (slot = 0; slot < DETECTOR_MAX_HEARD; slot++)
      giveSlot(slot, 0xFFFF);
    kept.changeWeights[2 * DETECTOR_MAX_HEARD].part.whole = 4 * START[START_OUTPUT];
    kept.learning = learning;
    kept.threshold = narrowed(threshold, 1, MAX_THRESHOLD);
    kept.previous = kept.accepted = kept.track = READING_ABSENT;
    stage = IDLE;
    restarts++;
  }

  command error_t Detector.judge(const observation_t *observation) {
    uint16_t reading = observation->reading;

    if (stage != IDLE)
      return EBUSY;
    observed = observation;
    own = reading <= DETECTOR_FULL_SCALE || reading == READING_ABSENT ? reading : READING_FAILED;
    stage = HEAR;
    post work();
    return SUCCESS;
  }

  command const uint16_t *Detector.state() { return (const uint16_t *)&kept; }

  command uint16_t Detector.stateWords() { return STATE_WORDS; }

  command uint16_t Detector.checksum() {
    const uint16_t *word = call Detector.state();
    uint16_t left = STATE_WORDS, total = 0;
    while (left--) {
      asm("rla %0\n adc %0" : "+r"(total)); /* a rotation, for which clang takes 11 instructions */
      total += *word++;
    }
    return total;
  }

#undef OUT_OF_LINE
#undef START
#undef FOR_EACH_NEIGHBOUR
}
