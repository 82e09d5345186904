import { escapeControlCharacters } from '@firmstack/model/text';
import { Anchor } from '@mantine/core';
import { Link, type LinkProps } from 'react-router';

/** An inline router link. `mono` selects the monospace font. Control characters in a string child are escaped. */
export function TextLink({
  mono,
  children,
  ...props
}: Pick<LinkProps, 'to' | 'title' | 'children'> & { mono?: boolean }) {
  return (
    <Anchor
      component={Link}
      className={mono ? 'mono wrap-anywhere' : 'wrap-anywhere'}
      fz={mono ? 12 : 'inherit'}
      {...props}
    >
      {typeof children === 'string' ? escapeControlCharacters(children) : children}
    </Anchor>
  );
}
