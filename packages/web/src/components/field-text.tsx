import { escapeControlCharacters } from '@firmstack/model/text';

/** Shows the name or value of a header field or extended attribute. Control characters other than LF are escaped. */
export function FieldText({ text }: { text: string }) {
  return (
    <span className="mono field-text">
      {text
        .split('\n')
        .map((line) => escapeControlCharacters(line))
        .join('\n')}
    </span>
  );
}
