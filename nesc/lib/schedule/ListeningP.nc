#include "Schedule.h"

/* Turns the radio on for the neighbours' turns, for the common time, and for others' wishes. */
module ListeningP {
  provides interface SplitControl;
  provides interface Listening;
  provides interface Awake[uint8_t user];
  uses interface SplitControl as Radio;
  uses interface CC2420Config as Config;
  uses interface RootControl;
  uses interface SamplerPhase as Phase;
  uses interface Round;
  uses interface Timer<TMilli>;
  uses interface Get<bool> as IsProbing;
}
implementation {
  enum { SETTLING = uniqueCount(UQ_AWAKE), WISHES };
  /* Long enough to hear a round of the default period, if the mote has come into a running network. */
  enum { SETTLING_TIME = 36 * 1024u };
  enum { START_UP = 2, LATENESS = 2 };
  /* Each frame from a neighbour earns its turn so many more rounds of listening. */
  enum { CREDIT = 4, MOST_CREDIT = 16, UNHEARD = 0x80 };

  uint32_t wishes[WISHES]; /* when each ends, or 0 for none */
  uint8_t turns[TURNS];
  uint8_t *turnsEnd = turns; /* no turn from here on is listened to */
  uint8_t silentRounds, starts;
  bool enabled, isOn, isChanging, settling, acknowledged, surveyNext;

  task void decide();

  command bool Listening.isOn() { return isOn && !isChanging; }

  command bool Listening.isConstant() __attribute__((noinline)) {
    return settling || !call Round.isScheduled() || call RootControl.isRoot();
  }

  /* An old wish is dropped, or it would lie in the future once the clock had wrapped. */
  uint16_t longestWish(uint32_t now) {
    uint16_t longest = 0;
    uint32_t *wish;

    for (wish = wishes; wish != wishes + WISHES; wish++) {
      uint32_t left;

      if (!*wish)
        continue;
      left = *wish - now;
      if (left - 1 >= UINT16_MAX)
        *wish = 0;
      else if ((uint16_t)left > longest)
        longest = left;
    }
    return longest;
  }

  /* The time until the next window opens, or the negative of the time until this one closes. */
  int32_t nextWindow() {
    uint32_t period = call Round.period();
    int32_t left = call Round.untilForwarding();
    uint16_t guard = driftOver(period);
    int16_t begins = FORWARDING_BEGINS, ends = -COMMON_TIME, passed;
    uint8_t wanted = UNHEARD, *turn;

    if (silentRounds <= LOST_AFTER)
      guard *= silentRounds ?: 1;
    if (left <= ends) {
      left += period;
      wanted = ~UNHEARD;
    }
    /* Times count down to the start of forwarding. */
    passed = (left < 0x2000 ? (int16_t)left : 0x2000) + TURN_TIME + LATENESS + guard;
    for (turn = turns; turn != turnsEnd && !((*turn & wanted) && begins < passed); turn++)
      begins -= TURN_TIME;
    if (turn == turnsEnd)
      begins = 0, guard /= 2;
    else
      ends = begins - TURN_TIME - LATENESS - guard;
    begins += guard + START_UP - 1 + isOn;
    return left > begins ? left - begins : ends - left;
  }

  task void decide() {
    uint32_t now = call Timer.getNow();
    int32_t wait = -(int32_t)longestWish(now);
    bool wanted = enabled;

    settling &= wishes[SETTLING] != 0;
    if (!wait && !call Listening.isConstant())
      wait = nextWindow();
    if (wait)
      call Timer.startOneShotAt(now, wait < 0 ? -wait : wait);
    if (wait > 0)
      wanted = FALSE;
    if (isChanging || call IsProbing.get())
      return;
    if (!isOn)
      signal Listening.slept(enabled && !wanted ? wait : 0);
    if (wanted != isOn)
      isChanging = (wanted ? call Radio.start() : call Radio.stop()) == SUCCESS;
  }

  event void Timer.fired() { post decide(); }

  void changed(bool on) {
    isOn = on;
    isChanging = FALSE;
    if (on)
      signal Listening.woke();
    post decide();
  }

  event void Radio.startDone(error_t result) { changed(result == SUCCESS); }
  event void Radio.stopDone(error_t result) { changed(FALSE); }

  command void Awake.keep[uint8_t user](uint16_t milliseconds) __attribute__((noinline)) {
    wishes[user] = call Timer.getNow() + milliseconds ?: 1;
    post decide();
  }

  command void Awake.extend[uint8_t user](uint16_t milliseconds) __attribute__((noinline)) {
    if (!wishes[user] || wishes[user] - call Timer.getNow() - milliseconds > UINT16_MAX)
      call Awake.keep[user](milliseconds);
  }

  command void Listening.heard(am_addr_t source) __attribute__((noinline)) {
    uint8_t *turn = &turns[turnOf(source)], credit = *turn & ~UNHEARD;

    *turn = credit < MOST_CREDIT ? credit + CREDIT : credit;
    if (turn >= turnsEnd)
      turnsEnd = turn + 1;
    silentRounds = 0;
    if (!call Listening.isConstant())
      post decide();
  }

  event void Round.began() {
    uint8_t *turn;

    if (surveyNext)
      turnsEnd = turns + TURNS;
    for (turn = turns; turn != turnsEnd; turn++) {
      uint8_t credit = *turn & ~UNHEARD;

      *turn = credit ? (credit - 1) | UNHEARD : surveyNext ? UNHEARD : 0;
    }
    while (turnsEnd != turns && !turnsEnd[-1])
      turnsEnd--;
    surveyNext = acknowledged = FALSE;
    post decide();
  }

  command void Listening.acknowledged() { acknowledged = TRUE; }

  event void Round.forwardingBegan() {
    if (silentRounds <= LOST_AFTER)
      silentRounds++;
    if (acknowledged && settling && starts > 1)
      call Awake.keep[SETTLING](FORWARDING_TIME);
  }

  /* After boot it listens for all of that time, since the first motes that answer may be new too. */
  event void Phase.restarted() {
    starts += starts < 2;
    settling = TRUE;
    call Awake.keep[SETTLING](SETTLING_TIME);
  }

  /* Its neighbours in that other time may be new ones. */
  event void Phase.moved(uint32_t by, uint32_t oldDue) {
    surveyNext |= !settling && by > COMMON_TIME + 2 * driftOver(call Round.period());
    post decide();
  }

  task void report() {
    if (enabled)
      signal SplitControl.startDone(SUCCESS);
    else
      signal SplitControl.stopDone(SUCCESS);
  }

  error_t enable(bool wanted) __attribute__((noinline)) {
    if (wanted == enabled)
      return EALREADY;
    enabled = wanted;
    post decide();
    return post report();
  }

  /* Motes keep in step by frames that are addressed to others. */
  command error_t SplitControl.start() {
    call Config.setAddressRecognition(FALSE, FALSE);
    return enable(TRUE);
  }

  command error_t SplitControl.stop() { return enable(FALSE); }

  event void Config.syncDone(error_t result) {}
  event void Round.turnBegan(bool hasReading) {}
  default event void SplitControl.startDone(error_t result) {}
  default event void SplitControl.stopDone(error_t result) {}
}
