import { escapeControlCharacters } from '@firmstack/model';

/** Returns the fields of a JSON log record. Returns `{ msg: line }` if `line` is not one. */
function parseLogLine(line: string): Record<string, unknown> {
  try {
    return line.startsWith('{') ? JSON.parse(line) : { msg: line };
  } catch {
    return { msg: line };
  }
}

const formatField = ([key, value]: [string, unknown]) =>
  `${key}=${typeof value === 'string' && /^[^\s"=]+$/.test(value) ? value : JSON.stringify(value)}`;

/** Formats a line of a service's output for a terminal. The result has no line breaks or escape sequences. */
export function formatLogLine(serviceName: string, line: string): string {
  const { time, level = '', msg = '', service: _service, pid: _pid, ...fields } = parseLogLine(line);
  const timeOfDay = new Date(typeof time === 'string' ? time : Date.now()).toTimeString().slice(0, 8);
  const columns = [timeOfDay, serviceName.padEnd(11), String(level).padEnd(5), msg];
  return escapeControlCharacters([...columns, ...Object.entries(fields).map(formatField)].join(' '));
}
