package firmstack;

import ghidra.GhidraApplicationLayout;
import ghidra.GhidraJarApplicationLayout;
import ghidra.app.cmd.disassemble.DisassembleCommand;
import ghidra.app.cmd.function.CreateFunctionCmd;
import ghidra.app.util.demangler.gnu.GnuDemanglerNativeProcess;
import ghidra.app.util.importer.LibrarySearchPathManager;
import ghidra.framework.Application;
import ghidra.framework.HeadlessGhidraApplicationConfiguration;
import ghidra.program.database.ProgramDB;
import ghidra.program.model.address.Address;
import ghidra.program.model.lang.Language;
import ghidra.program.model.lang.LanguageID;
import ghidra.program.model.listing.Program;
import ghidra.program.util.DefaultLanguageService;
import ghidra.util.task.TaskMonitor;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;

/** Starts Ghidra as a library. */
final class Startup {

  static void initializeGhidra() throws Exception {
    var configuration = new HeadlessGhidraApplicationConfiguration();
    configuration.setInitializeLogging(false);
    Application.initializeApplication(createLayout(System.getProperty("firmstack.installDir")), configuration);
    // With the default search paths, import resolution would depend on the host's libraries.
    LibrarySearchPathManager.setLibraryPaths(new String[0]);
  }

  private static GhidraApplicationLayout createLayout(String installDir) throws IOException {
    if (installDir == null) {
      return new GhidraJarApplicationLayout() {
        {
          modules = NativeLaunchers.wrapNativeExecutables(modules, applicationRootDirs);
        }
      };
    }
    return new GhidraApplicationLayout(new File(installDir)) {
      {
        modules = NativeLaunchers.wrapNativeExecutables(modules, applicationRootDirs);
      }
    };
  }

  /**
   * Runs the native demangler and decompiler on fixed inputs and returns their output for the driver to check. Ghidra
   * itself reports success even if they do not work.
   */
  static Map<String, String> runSelfTest() throws Exception {
    String demangled = GnuDemanglerNativeProcess.getDemanglerNativeProcess().demangle("_ZN4self4testEi");
    // LDA #42, STA $1234, RTS. The test uses the 6502 because its language definition loads quickly.
    byte[] code = HexFormat.of().parseHex("a92a8d341260");
    Language language = DefaultLanguageService.getLanguageService().getLanguage(new LanguageID("6502:LE:16:default"));
    Object consumer = new Object();
    Program program = new ProgramDB("test", language, language.getDefaultCompilerSpec(), consumer);
    try {
      Address entryPoint = language.getDefaultSpace().getAddress(0x8000);
      int transactionId = program.startTransaction("Self-test");
      program
        .getMemory()
        .createInitializedBlock(
          "code",
          entryPoint,
          new ByteArrayInputStream(code),
          code.length,
          TaskMonitor.DUMMY,
          false
        );
      new DisassembleCommand(entryPoint, null, true).applyTo(program);
      new CreateFunctionCmd(entryPoint).applyTo(program);
      program.endTransaction(transactionId, true);
      try (Decompiler decompiler = new Decompiler(program, 60)) {
        var outcome = decompiler.decompile(program.getFunctionManager().getFunctionAt(entryPoint));
        return Map.of("demangled", demangled, "decompiled", outcome.code() == null ? outcome.error() : outcome.code());
      }
    } finally {
      program.release(consumer);
    }
  }
}
