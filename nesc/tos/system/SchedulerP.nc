/** Tasks run in the order of their posting. Each waits at most once, so the ring cannot fill. */
module SchedulerP {
  provides interface Scheduler;
  provides interface TaskBasic[uint8_t id];
  uses interface McuSleep;
}
implementation {
  enum {
    TASKS = uniqueCount("TinySchedulerC.TaskBasic"),
    SLOTS = TASKS < 16 ? 16 : TASKS < 32 ? 32 : TASKS < 64 ? 64 : 256,
  };

  bool waiting[TASKS];
  uint8_t ring[SLOTS];
  uint16_t first, free;

  command void Scheduler.init() {}

  async command error_t TaskBasic.postTask[uint8_t id]() __attribute__((noinline)) {
    atomic {
      if (waiting[id]) return EBUSY;
      waiting[id] = TRUE;
      ring[free] = id;
      free = (free + 1) % SLOTS;
    }
    return SUCCESS;
  }

  /* By this name in a backtrace, the host tells that a mote is in the middle of a task. */
  void runTask(uint8_t id) { signal TaskBasic.runTask[id](); }

  /* The tasks are inlined here, so this saves many registers: once, and not for each task. */
  bool run(bool forever) __attribute__((noinline)) {
    do {
      uint8_t id;
      atomic {
        while (first == free) {
          if (!forever) return FALSE;
          call McuSleep.sleep();
        }
        id = ring[first];
        first = (first + 1) % SLOTS;
        waiting[id] = FALSE;
      }
      runTask(id);
    } while (forever);
    return TRUE;
  }

  command bool Scheduler.runNextTask() { return run(FALSE); }
  command void Scheduler.taskLoop() { run(TRUE); }

  default event void TaskBasic.runTask[uint8_t id]() {}
}
