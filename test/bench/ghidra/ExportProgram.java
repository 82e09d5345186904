import firmstack.StockExport;
import ghidra.app.script.GhidraScript;
import java.nio.file.Path;

/** The benchmark's analyzeHeadless post-script. Its only argument is the output directory. */
public class ExportProgram extends GhidraScript {

  @Override
  protected void run() throws Exception {
    // Ends the script's implicit transaction, because a program cannot be saved while one is open.
    end(true);
    StockExport.exportProgram(currentProgram, Path.of(getScriptArgs()[0], currentProgram.getName()), monitor);
  }
}
