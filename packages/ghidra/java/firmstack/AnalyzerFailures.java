package firmstack;

import ghidra.app.services.Analyzer;
import ghidra.util.DefaultErrorLogger;
import ghidra.util.Msg;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Records analyzer crashes from its construction until `close`. Ghidra logs their exceptions and continues, so its
 * error log is the only evidence that an analysis is incomplete.
 */
final class AnalyzerFailures extends DefaultErrorLogger implements AutoCloseable {

  record Failure(String analyzer, String error) {}

  /** AutoAnalysisManager's message for an exception that a task did not catch. The group is the task's name. */
  private static final Pattern TASK_ERROR_PATTERN = Pattern.compile("Analysis Task: (.*?) - ");
  private static final int MAX_ERROR_LENGTH = 500;

  private final Map<String, Failure> firstFailureByAnalyzer = new TreeMap<>();

  AnalyzerFailures() {
    Msg.setErrorLogger(this);
  }

  @Override
  public synchronized void error(Object originator, Object message, Throwable throwable) {
    super.error(originator, message, throwable);
    Throwable cause = findUncheckedCause(throwable);
    if (cause == null) return;
    Matcher taskError = TASK_ERROR_PATTERN.matcher(String.valueOf(message));
    if (taskError.lookingAt()) addFailure(taskError.group(1), cause);
    // Parallel analyzers catch and log the exceptions of their worker threads themselves.
    else if (originator instanceof Analyzer analyzer) addFailure(analyzer.getName(), cause);
  }

  /** Returns the first exception of each analyzer, sorted by analyzer name. */
  synchronized List<Failure> toList() {
    return List.copyOf(firstFailureByAnalyzer.values());
  }

  @Override
  public void close() {
    Msg.setErrorLogger(new DefaultErrorLogger());
  }

  private void addFailure(String analyzer, Throwable cause) {
    String error = cause.toString();
    firstFailureByAnalyzer.putIfAbsent(
      analyzer,
      new Failure(analyzer, error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH)))
    );
  }

  /** Analyzers report malformed input with checked exceptions, which are not crashes. */
  private static Throwable findUncheckedCause(Throwable throwable) {
    for (Throwable cause = throwable; cause != null; cause = cause.getCause()) {
      if (cause instanceof RuntimeException || cause instanceof Error) return cause;
    }
    return null;
  }
}
