package firmstack;

import ghidra.app.cmd.disassemble.ArmDisassembleCommand;
import ghidra.app.plugin.core.analysis.AutoAnalysisManager;
import ghidra.app.script.GhidraScriptUtil;
import ghidra.app.util.opinion.BinaryLoader;
import ghidra.app.util.opinion.PeLoader;
import ghidra.program.model.address.Address;
import ghidra.program.model.listing.Program;
import ghidra.program.model.mem.MemoryBlock;
import ghidra.program.util.GhidraProgramUtilities;
import ghidra.util.task.TaskMonitor;
import java.io.PrintWriter;

/** Runs Ghidra's auto-analysis with the default options of every analyzer. */
final class AutoAnalysis {

  private static boolean isScriptHostStarted;

  static void run(Program program, int threadCount, ProgressReporter progress) throws Exception {
    // The script host is slow to start, and only the Windows resource analyzer needs it.
    if (!isScriptHostStarted && PeLoader.PE_NAME.equals(program.getExecutableFormat())) {
      startScriptHost();
      isScriptHostStarted = true;
    }
    int transactionId = program.startTransaction("Analysis");
    try (var _ = progress.reportPeriodically(program.getFunctionManager()::getFunctionCount, 0)) {
      PerformanceSettings.apply(program, threadCount);
      AutoAnalysisManager manager = AutoAnalysisManager.getAnalysisManager(program);
      manager.initializeOptions();
      manager.reAnalyzeAll(null);
      manager.startAnalysis(TaskMonitor.DUMMY);
      // A raw image has no entry point. If analysis found no function, assume one at its first byte.
      if (
        BinaryLoader.BINARY_NAME.equals(program.getExecutableFormat()) &&
        !program.getFunctionManager().getFunctions(true).hasNext()
      ) {
        Address firstAddress = program.getMemory().getLoadedAndInitializedAddressSet().getMinAddress();
        manager.disassemble(firstAddress);
        manager.createFunction(firstAddress, false);
        manager.startAnalysis(TaskMonitor.DUMMY);
      }
      addThumbFunctionsFromGot(program, manager);
      GhidraProgramUtilities.markProgramAnalyzed(program);
    } finally {
      program.endTransaction(transactionId, true);
    }
  }

  /**
   * Starts the script host and loads the analyzer's script, because the analyzer would only log a failure to load it.
   */
  private static void startScriptHost() throws Exception {
    GhidraScriptUtil.acquireBundleHostReference();
    var script = GhidraScriptUtil.findScriptByName("WindowsResourceReference.java");
    GhidraScriptUtil.getProvider(script).getScriptInstance(script, new PrintWriter(System.err));
  }

  /** Ghidra misses a Thumb function that only the GOT points to, such as `main` in a position-independent program. */
  private static void addThumbFunctionsFromGot(Program program, AutoAnalysisManager manager) {
    Image image = new Image(program);
    MemoryBlock got = program.getMemory().getBlock(".got");
    if (!image.isArm || got == null) return;
    byte[] gotBytes = image.readBytes(got.getStart().getOffset(), got.getSize());
    for (int offset = 0; offset + image.pointerSize <= gotBytes.length; offset += image.pointerSize) {
      long pointer = image.decodeWord(gotBytes, offset, image.pointerSize);
      MemoryBlock targetBlock = image.getBlockAt(pointer);
      if ((pointer & 1) == 0 || targetBlock == null || !targetBlock.getName().equals(".text")) continue;
      Address entryPoint = image.toAddress(pointer - 1);
      if (program.getFunctionManager().isInFunction(entryPoint)) continue;
      new ArmDisassembleCommand(entryPoint, null, true).applyTo(program, TaskMonitor.DUMMY);
      if (program.getListing().getInstructionAt(entryPoint) != null) manager.createFunction(entryPoint, false);
    }
    manager.startAnalysis(TaskMonitor.DUMMY);
  }
}
