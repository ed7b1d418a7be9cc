configuration RestartsAppC {}
implementation {
  components RestartsP as App, MainC, TinySchedulerC, new Alarm32khz16C();
  components new TimerMilliC() as Other, new TimerMilliC() as Short, new TimerMilliC() as Pace;
  App.Boot -> MainC;
  App.Scheduler -> TinySchedulerC;
  App.Alarm -> Alarm32khz16C;
  App.Short -> Short;
  App.Pace -> Pace;
  App.Other -> Other;
}
