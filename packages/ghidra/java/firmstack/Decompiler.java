package firmstack;

import ghidra.app.decompiler.DecompInterface;
import ghidra.app.decompiler.DecompileOptions;
import ghidra.app.decompiler.DecompileResults;
import ghidra.app.decompiler.DecompiledFunction;
import ghidra.program.model.listing.Function;
import ghidra.program.model.listing.Program;
import ghidra.util.task.TaskMonitor;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** A native decompiler process for use by one thread. Ghidra restarts it after a timeout or a crash. */
final class Decompiler implements AutoCloseable {

  /** Has either an `error`, or `code` and `signature`, the C prototype that the decompiler inferred. */
  record Outcome(String status, String signature, String code, String error) {
    static Outcome withoutCode(String status, String error) {
      return new Outcome(status, null, null, error);
    }
  }

  private final DecompInterface process = new DecompInterface();
  private final int timeoutSeconds;

  Decompiler(Program program, int timeoutSeconds) throws IOException {
    this.timeoutSeconds = timeoutSeconds;
    DecompileOptions options = new DecompileOptions();
    options.grabFromProgram(program);
    process.setOptions(options);
    process.toggleSyntaxTree(false);
    if (!process.openProgram(program)) {
      throw new IOException("The decompiler did not start: " + process.getLastMessage());
    }
  }

  Outcome decompile(Function function) {
    long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
    try {
      DecompileResults results = process.decompileFunction(function, timeoutSeconds, TaskMonitor.DUMMY);
      if (results.decompileCompleted()) {
        DecompiledFunction decompiled = results.getDecompiledFunction();
        String signature = decompiled.getSignature() == null ? null : decompiled.getSignature().replaceAll(";$", "");
        return new Outcome(
          "ok",
          signature == null ? null : signature.strip().replaceAll("\\s+", " "),
          decompiled.getC(),
          null
        );
      }
      // Ghidra kills the process before it records the timeout, so `isTimedOut` is often false after one.
      if (System.nanoTime() - deadlineNanos >= 0) {
        return Outcome.withoutCode("timed_out", "Decompiling took over " + timeoutSeconds + " s (function_timeout).");
      }
      return Outcome.withoutCode("failed", String.valueOf(results.getErrorMessage()).strip());
    } catch (RuntimeException | StackOverflowError error) {
      return Outcome.withoutCode("failed", error.toString());
    }
  }

  @Override
  public void close() {
    process.closeProgram();
    process.dispose();
  }
}
