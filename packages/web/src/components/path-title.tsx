import { escapeControlCharacters } from '@firmstack/model/text';
import { Title } from '@mantine/core';

export function PathTitle({ path }: { path: string }) {
  return (
    <Title order={2} className="mono wrap-anywhere" fz={13}>
      {escapeControlCharacters(path) || 'The upload itself'}
    </Title>
  );
}
