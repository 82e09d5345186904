package ghidra.app.plugin.core.analysis;

import ghidra.app.services.AbstractAnalyzer;
import ghidra.app.services.AnalyzerType;
import ghidra.app.util.importer.MessageLog;
import ghidra.program.model.address.AddressSetView;
import ghidra.program.model.listing.Program;
import ghidra.util.Msg;
import ghidra.util.task.TaskMonitor;
import java.io.IOException;
import java.util.concurrent.ExecutionException;

/** Shadows Ghidra's analyzer of the same name on the class path. A symbol in the program selects how it fails. */
public class EmbeddedMediaAnalyzer extends AbstractAnalyzer {

  private static boolean hasThrown;

  public EmbeddedMediaAnalyzer() {
    super("Faulty", "Fails on request", AnalyzerType.BYTE_ANALYZER);
    setDefaultEnablement(true);
  }

  @Override
  public boolean added(Program program, AddressSetView addresses, TaskMonitor monitor, MessageLog log) {
    if (hasSymbol(program, "throw_once") && !hasThrown) {
      hasThrown = true;
      throw new IllegalStateException("<b>index\0 7</b>");
    }
    if (hasSymbol(program, "log_crash")) {
      Msg.error(this, "Unexpected exception", new ExecutionException(new ArithmeticException("in a worker")));
    }
    if (hasSymbol(program, "log_bad_input")) Msg.error(this, "Malformed data", new IOException("bad header"));
    return true;
  }

  private static boolean hasSymbol(Program program, String name) {
    return program.getSymbolTable().getSymbols(name).hasNext();
  }
}
