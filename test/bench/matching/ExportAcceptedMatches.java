import ghidra.app.script.GhidraScript;
import ghidra.feature.vt.api.main.VTAssociation;
import ghidra.feature.vt.api.main.VTAssociationStatus;
import ghidra.feature.vt.api.main.VTAssociationType;
import ghidra.feature.vt.api.main.VTSession;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes the accepted function matches of a Version Tracking session, one pair of addresses per line. The arguments are
 * the session's path in the project and the output file.
 */
public class ExportAcceptedMatches extends GhidraScript {

  @Override
  public void run() throws Exception {
    end(true);
    var sessionFile = state.getProject().getProjectData().getFile(getScriptArgs()[0]);
    VTSession session = (VTSession) sessionFile.getDomainObject(this, false, false, monitor);
    StringBuilder lines = new StringBuilder();
    for (VTAssociation pair : session.getAssociationManager().getAssociations()) {
      if (pair.getType() != VTAssociationType.FUNCTION || pair.getStatus() != VTAssociationStatus.ACCEPTED) continue;
      lines.append(pair.getSourceAddress()).append(' ').append(pair.getDestinationAddress()).append('\n');
    }
    session.release(this);
    Files.writeString(Path.of(getScriptArgs()[1]), lines);
  }
}
