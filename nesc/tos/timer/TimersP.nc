#include "Timer.h"

/** Any number of timers on one alarm (TEP 102). */
generic module TimersP(typedef precision_tag, int count) {
  provides interface Timer<precision_tag>[uint8_t id];
  uses interface TimerDeadline as Deadline;
}
implementation {
  /* A longer wait goes in legs, so that the search for the soonest timer needs only 16 bits. */
  enum { LONGEST_ALARM = UINT16_MAX };

  typedef struct {
    uint32_t t0, dt;
    bool running, oneShot;
  } countdown_t;

  countdown_t timers[count];
  /* It ends no later than any timer. One that is stopped may leave it early, which is harmless.
     Each use is atomic, since programs do start timers in interrupts, and TinyOS bears that. */
  countdown_t alarm;
  bool firing;

  /* dt - (now - t0), held to 0 and LONGEST_ALARM. In assembly, since clang takes twice as long. */
  uint16_t timeLeft(const countdown_t *timer, uint32_t now) {
    uint16_t low = timer->dt, high = timer->dt >> 16, elapsedLow = now, elapsedHigh = now >> 16;
    __asm__("sub @%4, %2\n subc 2(%4), %3\n sub %2, %0\n subc %3, %1\n"
            "jc 1f\n clr %0\n jmp 2f\n 1: jeq 2f\n mov #-1, %0\n 2:"
            : "+&r"(low), "+&r"(high), "+&r"(elapsedLow), "+&r"(elapsedHigh)
            : "r"(timer)
            : "r2", "memory");
    return low;
  }

  void setAlarm(uint32_t now, uint16_t left) {
    alarm.t0 = now;
    alarm.dt = left;
  }

  /* The first timer from that one on to have ended. Those before it bring the alarm forward. */
  countdown_t *nextEnded(countdown_t *timer, uint32_t now) __attribute__((noinline)) {
    uint16_t soonest = LONGEST_ALARM, left;
    for (; timer != timers + count; timer++) {
      if (!timer->running) continue;
      if (!(left = timeLeft(timer, now))) break;
      if (left < soonest) soonest = left;
    }
    atomic if (soonest < timeLeft(&alarm, now)) setAlarm(now, soonest);
    return timer;
  }

  task void fireAndRearm();

  /* While timers fire, the deadline lags behind the alarm. But a handler may wait for a timer. */
  void include(countdown_t *timer, uint32_t now, bool rearms) __attribute__((noinline)) {
    uint16_t left = timeLeft(timer, now);
    timer->running = TRUE;
    atomic {
      uint16_t soonest = timeLeft(&alarm, now);
      if (!left || !soonest) {
        post fireAndRearm();
      } else if (left < soonest || firing) {
        setAlarm(now, left < soonest ? left : soonest);
        if (rearms) call Deadline.set(now + alarm.dt);
      }
    }
  }

  task void fireAndRearm() __attribute__((noinline)) {
    uint32_t now = call Deadline.now();
    countdown_t *timer = timers;
    atomic setAlarm(now, LONGEST_ALARM);
    while ((timer = nextEnded(timer, now)) != timers + count) {
      firing = TRUE;
      timer->running = FALSE;
      if (!timer->oneShot) {
        timer->t0 += timer->dt;
        include(timer, now, FALSE);
      }
      signal Timer.fired[timer++ - timers]();
      /* The handler may have started a timer, whose t0 must not lie after `now`. */
      now = call Deadline.now();
    }
    firing = FALSE;
    atomic call Deadline.set(alarm.t0 + alarm.dt);
  }

  async event void Deadline.reached() { post fireAndRearm(); }

  void startAt(countdown_t *timer, uint32_t t0, uint32_t dt) __attribute__((noinline)) {
    timer->t0 = t0;
    timer->dt = dt;
    include(timer, call Deadline.now(), TRUE);
  }

  void start(countdown_t *timer, uint32_t dt) __attribute__((noinline)) {
    timer->dt = dt;
    include(timer, timer->t0 = call Deadline.now(), TRUE);
  }

  countdown_t *timerOf(uint8_t id, bool oneShot) {
    timers[id].oneShot = oneShot;
    return &timers[id];
  }

  command void Timer.startPeriodicAt[uint8_t id](uint32_t t0, uint32_t dt) {
    startAt(timerOf(id, FALSE), t0, dt);
  }

  command void Timer.startOneShotAt[uint8_t id](uint32_t t0, uint32_t dt) {
    startAt(timerOf(id, TRUE), t0, dt);
  }

  command void Timer.startPeriodic[uint8_t id](uint32_t dt) { start(timerOf(id, FALSE), dt); }
  command void Timer.startOneShot[uint8_t id](uint32_t dt) { start(timerOf(id, TRUE), dt); }
  command void Timer.stop[uint8_t id]() { timers[id].running = FALSE; }
  command bool Timer.isRunning[uint8_t id]() { return timers[id].running; }
  command bool Timer.isOneShot[uint8_t id]() { return timers[id].oneShot; }
  command uint32_t Timer.getNow[uint8_t id]() { return call Deadline.now(); }
  command uint32_t Timer.gett0[uint8_t id]() { return timers[id].t0; }
  command uint32_t Timer.getdt[uint8_t id]() { return timers[id].dt; }

  default event void Timer.fired[uint8_t id]() {}
}
