import { TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { useState } from 'react';
import { useQueryParams } from '../use-query-params.ts';

const DEBOUNCE_MS = 200;

/** A text input that is bound to the query parameter `param`. Updates to the URL are debounced. */
export function FilterInput({ param = 'q', placeholder, ...props }: TextInputProps & { param?: string }) {
  const [{ [param]: urlValue = '' }, setQueryParams] = useQueryParams();
  const [draftValue, setDraftValue] = useState<string>();
  const updateUrl = useDebouncedCallback(
    (text: string) => setQueryParams({ [param]: text || null }, { replace: true }),
    DEBOUNCE_MS,
  );
  // Discard the draft once the URL matches it, so that the browser's Back button also updates the input.
  if (draftValue === urlValue) setDraftValue(undefined);
  return (
    <TextInput
      type="search"
      aria-label={placeholder}
      placeholder={placeholder}
      leftSection={<Search size={14} />}
      spellCheck={false}
      value={draftValue ?? urlValue}
      onChange={({ target }) => {
        setDraftValue(target.value);
        updateUrl(target.value);
      }}
      {...props}
    />
  );
}
