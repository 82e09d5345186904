import { Button, Center, Code, PasswordInput, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { client, formatError, hasHttpStatus, queryClient } from '../api/client.ts';
import { PageTitle } from '../components/page-title.tsx';
import { Logo } from './logo.tsx';

/** The sign-in form. It is rendered instead of the requested view, without a redirect, so the URL is preserved. */
export function SignIn() {
  const [token, setToken] = useState('');
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => client.call('signIn', { token: token.trim() }),
    onSuccess: () => queryClient.resetQueries(),
  });
  return (
    <Center component="main" h="80dvh">
      <PageTitle>Sign in</PageTitle>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          mutate();
        }}
      >
        <Stack w={340}>
          <Logo sizePx={28} />
          <PasswordInput
            label="Token"
            autoFocus
            autoComplete="current-password"
            value={token}
            onChange={({ target }) => setToken(target.value)}
            error={error && (hasHttpStatus(error, 401) ? 'That token is not valid here.' : formatError(error))}
          />
          <Button type="submit" size="sm" loading={isPending}>
            Sign in
          </Button>
          <Text c="dimmed" size="xs">
            The token is the server's <Code>FS_TOKEN</Code> or <Code>FS_READ_TOKEN</Code>. If none was set, it is in the
            file <Code>token</Code> in the data directory.
          </Text>
        </Stack>
      </form>
    </Center>
  );
}
