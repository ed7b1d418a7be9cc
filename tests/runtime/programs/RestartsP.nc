/** Starts a timer from places that TinyOS's timers allow for, though TEP 102 does not say so. */
module RestartsP {
  uses interface Boot;
  uses interface Scheduler;
  uses interface Alarm<T32khz, uint16_t>;
  uses interface Timer<TMilli> as Short;
  uses interface Timer<TMilli> as Pace;
  uses interface Timer<TMilli> as Other;
}
implementation {
  norace volatile uint16_t started, fired, late;

  event void Boot.booted() {
    call Pace.startPeriodic(16);
    if (!FROM_INTERRUPT) call Other.startPeriodic(7);
  }

  event void Other.fired() {}

  event void Short.fired() {
    fired++;
    late += call Short.getNow() - call Short.gett0() > 5;
  }

  void startShort() {
    started++;
    call Short.startOneShot(3);
  }

  async event void Alarm.fired() { startShort(); }

  /* The wait moves the interrupt over each instruction of what follows it. */
  event void Pace.fired() {
    uint16_t loops = started % 500 + 1;
    if (!FROM_INTERRUPT) {
      startShort();
      while (call Short.isRunning()) call Scheduler.runNextTask();
      return;
    }
    call Alarm.start(14);
    __asm__ volatile("1: dec %0\n jnz 1b" : "+r"(loops));
    call Other.startOneShot(12);
  }
}
