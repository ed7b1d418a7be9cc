#include "Timer.h"

/** All timekeeping, from Timer_B on the 32,768 Hz crystal, which runs in LPM3. */
module TimerBP {
  provides interface CrystalClock;
  provides interface LocalTime<TMilli> as MilliTime;
  provides interface LocalTime<T32khz> as TickTime;
  provides interface TimerDeadline as Deadline;
  provides interface TickAlarm as RadioAlarm;

  /** The interrupts of the channels that are not in use here, and the wrap as channel 7. */
  provides interface Msp430TimerEvent as Channel[uint8_t n];
}
implementation {
  enum { MILLIS_PER_WRAP = 2048, TICKS_PER_MILLI = 32, TBIV_CCR2 = 4, TBIV_WRAP = 14 };
  enum { CHANNELS_ARE_LENT = uniqueCount(UQ_TIMER_B_CHANNELS) > 0 };

  /* A multiple of MILLIS_PER_WRAP. It starts from flash, so that a test can set it near its wrap. */
  uint32_t millisAtWrap __attribute__((section(".data.millisAtWrap")));
  uint32_t alarmDue;
  bool alarmIsSet;
  norace bool radioHasChannel;

  /* A wrap whose interrupt is still to come counts, if it came before `ticks` was read. */
  bool wrapIsPending(uint16_t ticks) { return (TBCTL & TBIFG) && ticks < 0x8000; }

  async command uint32_t MilliTime.get() __attribute__((noinline)) {
    atomic {
      uint16_t ticks = crystalTicks();
      uint32_t millis = millisAtWrap | ticks / TICKS_PER_MILLI;
      if (__builtin_expect(wrapIsPending(ticks), FALSE)) millis += MILLIS_PER_WRAP;
      return millis;
    }
  }

  async command uint32_t TickTime.get() __attribute__((noinline)) {
    atomic {
      uint16_t ticks = crystalTicks();
      uint16_t wraps = (millisAtWrap * TICKS_PER_MILLI >> 16) + wrapIsPending(ticks);
      return (uint32_t)wraps << 16 | ticks;
    }
  }

  /* The compare register is set first and the time read after, so no match can slip between. */
  void arm() __attribute__((noinline)) {
    int32_t remaining;
    TBCCR0 = (uint16_t)alarmDue * TICKS_PER_MILLI;
    TBCCTL0 = CCIE;
    remaining = alarmDue - call MilliTime.get();
    if (remaining <= 0) TBCCTL0 = CCIE | CCIFG;
    else if (remaining >= MILLIS_PER_WRAP) TBCCTL0 = 0; /* until a later wrap */
  }

  command uint32_t Deadline.now() { return call MilliTime.get(); }

  command void Deadline.set(uint32_t due) {
    atomic {
      alarmDue = due;
      alarmIsSet = TRUE;
      arm();
    }
  }

  TOSH_SIGNAL(TIMERB0_VECTOR) {
    if (CHANNELS_ARE_LENT && !alarmIsSet) {
      signal Channel.fired[0]();
      return;
    }
    alarmIsSet = FALSE;
    TBCCTL0 = 0;
    signal Deadline.reached();
  }

  /* Two ticks or more, since the timer may advance while this runs. */
  async command void RadioAlarm.start(uint16_t ticks) {
    atomic {
      TBCCR2 = crystalTicks() + ticks;
      TBCCTL2 = CCIE;
      if (CHANNELS_ARE_LENT) radioHasChannel = TRUE;
    }
  }

  async command void RadioAlarm.stop() { TBCCTL2 = 0; }

  TOSH_INTERRUPT(TIMERB1_VECTOR) {
    uint16_t cause = TBIV;
    if (cause == TBIV_CCR2 && (!CHANNELS_ARE_LENT || radioHasChannel)) {
      call RadioAlarm.stop();
      signal RadioAlarm.fired();
    } else if (cause == TBIV_WRAP) {
      atomic {
        millisAtWrap += MILLIS_PER_WRAP;
        if (alarmIsSet && (int32_t)(alarmDue - millisAtWrap) < 2 * MILLIS_PER_WRAP) arm();
      }
      signal CrystalClock.wrapped();
      signal Channel.fired[TBIV_WRAP / 2]();
    } else if (cause) {
      signal Channel.fired[cause / 2]();
    }
  }

  default async event void Deadline.reached() {}
  default async event void Channel.fired[uint8_t n]() {}
  default async event void RadioAlarm.fired() {}
}
