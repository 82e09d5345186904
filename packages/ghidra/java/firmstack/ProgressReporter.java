package firmstack;

import java.util.Timer;
import java.util.TimerTask;
import java.util.function.IntSupplier;

/** Receives function counts. `total` is 0 while it is unknown. */
interface ProgressReporter {
  void report(int done, int total);

  /** Reports the value of `done` once a second until the returned object is closed. */
  default AutoCloseable reportPeriodically(IntSupplier done, int total) {
    Timer timer = new Timer("progress", true);
    timer.schedule(
      new TimerTask() {
        @Override
        public void run() {
          report(done.getAsInt(), total);
        }
      },
      1000,
      1000
    );
    return timer::cancel;
  }
}
