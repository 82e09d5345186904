package firmstack;

import generic.concurrent.GThreadPool;
import ghidra.app.plugin.core.analysis.AutoAnalysisManager;
import ghidra.app.plugin.core.analysis.DefaultDataTypeManagerService;
import ghidra.program.model.listing.Program;
import java.lang.reflect.Field;

/** Performance settings for which Ghidra has no public API. They do not affect the results of an analysis. */
final class PerformanceSettings {

  /** The C library type archives are read-only and slow to open, so they stay open between programs. */
  private static final DefaultDataTypeManagerService TYPE_ARCHIVES = new DefaultDataTypeManagerService() {
    @Override
    public void dispose() {}
  };

  static void apply(Program program, int threadCount) throws ReflectiveOperationException {
    getManagerField("service").set(AutoAnalysisManager.getAnalysisManager(program), TYPE_ARCHIVES);

    // The thread pools read the property only once, so existing pools are resized directly.
    System.setProperty("cpu.core.override", Integer.toString(threadCount));
    getManagerField("analysisSharedThreadPoolSize").set(null, threadCount);
    GThreadPool.getSharedThreadPool("Parallel Decompiler").setMaxThreadCount(threadCount);
  }

  private static Field getManagerField(String name) throws NoSuchFieldException {
    Field field = AutoAnalysisManager.class.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
