import {
  ActionIcon,
  Anchor,
  Badge,
  Button,
  Group,
  Kbd,
  TextInput,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { LogOut, Moon, Search, Sun, Upload } from 'lucide-react';
import { useRef } from 'react';
import { Form, Link, NavLink, Outlet } from 'react-router';
import { hasHttpStatus } from '../api/client.ts';
import { useLiveUpdates } from '../api/live-updates.ts';
import { useApiMutation } from '../api/mutations.ts';
import { useActivity, useCanWrite, useServerInfo } from '../api/server-status.ts';
import { QueryBoundary } from '../components/query-boundary.tsx';
import { FullScreenDropzone } from '../upload/full-screen-dropzone.tsx';
import { ActivitySummary } from './activity-summary.tsx';
import { GhidraWarning } from './ghidra-warning.tsx';
import { Logo } from './logo.tsx';
import { SignIn } from './sign-in.tsx';

export function AppShell() {
  const serverInfoQuery = useServerInfo();
  if (hasHttpStatus(serverInfoQuery.error, 401)) return <SignIn />;
  return serverInfoQuery.data ? <AppLayout /> : <QueryBoundary query={serverInfoQuery}>{() => null}</QueryBoundary>;
}

function AppLayout() {
  const canWrite = useCanWrite();
  const activityQuery = useActivity();
  useLiveUpdates(activityQuery.isError || Boolean(activityQuery.data?.tasks.length));
  return (
    <div className="app-shell">
      <header>
        <Anchor href="#view" className="skip-link">
          Skip to the view
        </Anchor>
        <Anchor component={Link} to="/" c="inherit" underline="never" mr="xs">
          <Logo />
        </Anchor>
        <nav className="tabs" aria-label="Views">
          <NavLink to="/releases">Releases</NavLink>
          <NavLink to="/compare">Compare</NavLink>
          <NavLink to="/search">Search</NavLink>
          <NavLink to="/jobs">Jobs</NavLink>
        </nav>
        <Group gap="sm" wrap="nowrap" className="align-end">
          <ActivitySummary />
          <GhidraWarning />
          <QuickSearch />
          {canWrite ? (
            <Button component={Link} to="/upload" leftSection={<Upload size={14} />}>
              Upload
            </Button>
          ) : (
            <Badge color="gray">Read-only</Badge>
          )}
          <ColorSchemeToggle />
          <SignOutButton />
        </Group>
      </header>
      <main id="view" tabIndex={-1}>
        <Outlet />
      </main>
      {canWrite && <FullScreenDropzone />}
    </div>
  );
}

function QuickSearch() {
  const inputRef = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => inputRef.current?.select(), { usePhysicalKeys: false }]]);
  return (
    <Form action="/search" role="search">
      <TextInput
        ref={inputRef}
        name="q"
        aria-label="Search all releases"
        placeholder="Search all releases"
        w={220}
        visibleFrom="md"
        leftSection={<Search size={14} />}
        rightSection={<Kbd size="xs">/</Kbd>}
      />
    </Form>
  );
}

function HeaderButton({ label, Icon, onClick }: { label: string; Icon: typeof Sun; onClick(): void }) {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={onClick}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

function ColorSchemeToggle() {
  const { setColorScheme } = useMantineColorScheme();
  const nextScheme = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <HeaderButton
      label={`Use the ${nextScheme} theme`}
      Icon={nextScheme === 'dark' ? Moon : Sun}
      onClick={() => setColorScheme(nextScheme)}
    />
  );
}

function SignOutButton() {
  // Reloading the page clears the session's data from memory.
  const signOutMutation = useApiMutation('signOut', 'Signed out', () => location.reload());
  if (!useServerInfo().data?.token_required) return null;
  return <HeaderButton label="Sign out" Icon={LogOut} onClick={() => signOutMutation.mutate({})} />;
}
